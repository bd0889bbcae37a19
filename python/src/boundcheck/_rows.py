"""The results of a command, and how a notebook shows them."""

from __future__ import annotations

import html
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from . import _native, _running
from ._errors import Error
from ._records import Record, parse

if TYPE_CHECKING:
    import pandas

Row = TypeVar("Row", bound=Record, covariant=True)


class Plot:
    """A picture, which a notebook shows.

    Attributes:
        svg: Its text.
    """

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as SVG, PNG or PDF, by the ending of the name."""
        if Path(path).suffix.lower() not in (".svg", ".png", ".pdf"):
            raise Error(f"{os.fspath(path)} must end in .svg, .png or .pdf")
        Path(path).write_bytes(_native.picture(self.svg, os.fspath(path)))

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<a plot: a notebook shows it, and .save(FILE.svg) writes it>"


class Rows(Sequence[Row]):
    """The rows of a command. What its JSON has beside them, such as `rates` or `conclusions`, are attributes.

    Printed, it is what the command line prints.

    Attributes:
        exit_code: The command line's: 0 if all is well, 1 if violated, 3 if not applicable and 4 if undecided.
    """

    def __init__(self, command: str, call: _native.Call | None, answer: _native.Answer) -> None:
        assert answer["views"] is not None
        self._command, self._call, self._answer = command, call, answer
        self._json, exact_json, self._markdown = answer["views"]
        self._document = parse(exact_json)
        self._rows: list[Row] = self._document["results"]
        self.exit_code: int = answer["exit_code"]
        if answer["evidence"]:
            for row, evidence in zip(self._rows, answer["evidence"], strict=True):
                _attach(row, evidence)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._document, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._document]

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (self._command, None, self._answer)

    def __repr__(self) -> str:
        return self._answer["text"].rstrip("\n")

    def _repr_html_(self) -> str:
        if self._answer["statements"] is not None:
            return self._answer["statements"]
        details = f"<details><summary>details</summary><pre>{html.escape(repr(self))}</pre></details>"
        # These classes keep MathJax from reading a `$` in users' text as the start of a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{_native.html(self._markdown)}{details}</div>'

    def to_json(self) -> str:
        """What `--format json` prints, which can serve as a baseline."""
        return self._json

    def to_pandas(self) -> pandas.DataFrame:
        """A frame with a column for each field. A symbol has its own name, and an inner field one like `tune.max`."""
        import pandas

        return pandas.DataFrame([dict(_columns(row.to_dict())) for row in self._rows])

    def plot(self) -> Plot:
        """The picture that `--plot` draws. For this, `compute` and `verify` do their work once more."""
        if self._answer["figure"] is None:
            if self._call is None:
                raise Error("these rows were pickled before their plot was drawn: call the command again")
            again = _running.answer(self._command, self._call, redraw=True)
            if again["views"] != self._answer["views"]:
                raise Error("an input has changed since these rows were made: call the command again")
            self._answer["figure"] = again["figure"] or ""
        if not self._answer["figure"]:
            raise Error(f"these rows of {self._command} give nothing to draw")
        return Plot(self._answer["figure"])


def _columns(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    def flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from flat(f"{name}.{key}", inner)
        else:
            yield name, value

    for field, value in row.items():
        if field not in ("parameters", "constants"):
            yield from flat(field, value)
            continue
        for symbol, own in value.items():
            name = f"{field}.{symbol}" if symbol in row else symbol
            for column, cell in flat(name, own):
                yield (name if column == f"{name}.value" else column), cell


def _numbers(entries: list[Any]) -> Any:
    try:
        import numpy
    except ImportError:
        return entries
    return numpy.array(entries)


def _attach(row: Record, evidence: _native.Evidence) -> None:
    """Gives a row what it rests on: a certificate, or a witness with its run."""
    row._further.update(certificate=evidence["certificate"], witness=None)
    run, texts = evidence["run"], {"file": evidence["file"], "problem": evidence["problem"]}
    if "witness" not in row and (run is not None or any(texts.values())):
        row._further["witness"] = Record(texts)
    if (witness := row._attribute("witness")) is not None:
        for place, name in enumerate(["steps", "iterates", "gradients"]):
            witness._further[name] = None if run is None else _numbers([moment[place] for moment in run])
