"""Prints `_commands.pyi`: keywords from the command line's definitions, and fields from what the commands give.

`make stubs` runs this on the installed package, and a test fails while the stored file differs.
"""

from __future__ import annotations

import keyword
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import boundcheck as bc
from boundcheck import _commands

EXAMPLES = Path(__file__).parent.parent / "examples"

HEAD = """\
# Written by scripts/stubs.py: run `make stubs` after a change to a flag or to a JSON field.
# `T | Any` is a field that may be None.

import builtins
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, SupportsFloat, TypeAlias, overload, type_check_only

from ._records import Number, Record
from ._rows import Rows

Theorem: TypeAlias = str | PathLike[str] | Mapping[str, Any] | Iterable[Theorem]
Value: TypeAlias = str | SupportsFloat | Iterable[Value]
# A path or several, or what the file would hold: a dict, a frame, arrays.
File: TypeAlias = str | PathLike[str] | Iterable[Any]

COMMANDS: dict[str, Any]
"""

# What stands before a function's keywords, where that is not any number of theorems.
POSITIONAL = {
    "estimate": ["*"],
    "list": ["*"],
    "merge": ["*parts: File"],
    "new": ["id: str", "/", "*"],
    "schema": ["*"],
    "show": ["theorem: Theorem", "/", "*"],
}


def samples() -> dict[str, list[Any]]:
    """Rows that between them fill every field."""
    false = EXAMPLES / "missing-factor.yaml"
    line = {"id": "line", "extends": "gd-convex", "proof": {"false": "f(x) <= next(f(x))"}}
    problem = {"family": "separable", "shape": "huber", "x0": [1]}
    halved = {"id": "halved", "extends": "gd-convex", "claim": {"bound": "L*R^2 / (8*T*L*h + 4)"}}
    calls: dict[str, Any] = {
        "compute": [bc.compute("3.1", L1=1, c1=0.9, eta=1), bc.compute("gd-convex", L=1, R=1, T=1)],
        "verify": [bc.verify(false), bc.verify(line, problem=problem, h=1, T=3)],
        "refute": [bc.refute(line, L=1, R=1, h=1, T=2, d=1, trials=100, trace=True)],
        "prove": [bc.prove(theorem, L=1, R=1, h=1, T=1) for theorem in ("gd-convex", halved)],
        "estimate": [bc.estimate(data=EXAMPLES / "wdbc.csv", loss="logistic", epochs=0)],
        "show": [bc.show("gd-convex")],
        "list": [bc.list()],
    }
    return {command: [row for rows in results for row in rows] for command, results in calls.items()}


def type_of(values: list[Any], name: str, classes: list[str]) -> str:
    """The type that covers these values. The class of an object among them is added to `classes`."""
    records = [value for value in values if isinstance(value, bc.Record)]
    lists = [value for value in values if isinstance(value, list)]
    maps = [value for value in values if isinstance(value, dict)]
    kinds = [kind.__name__ for kind in (bool, str, bc.Number) if any(isinstance(value, kind) for value in values)]
    if records:
        kinds.append(record_class(records, name, classes))
    if lists:
        kinds.append(f"builtins.list[{type_of([item for own in lists for item in own], name, classes)}]")
    if maps:
        kinds.append(f"dict[str, {type_of([item for own in maps for item in own.values()], name, classes)}]")
    is_open = any(not isinstance(value, (bool, str, bc.Number, bc.Record, list, dict)) for value in values)
    return " | ".join(kinds + ["Any"] * (is_open or not kinds))


def record_class(records: list[bc.Record], name: str, classes: list[str]) -> str:
    fields = [{**record._further, **record._fields} for record in records]
    lines = []
    for field in sorted({field for own in fields for field in own if not keyword.iskeyword(field)}):
        inner = name.removesuffix("Row") + field.title().replace("_", "")
        # The keys of a problem depend on its family.
        kind = "Any" if field == "problem" else type_of([own.get(field) for own in fields], inner, classes)
        lines.append(f"    {field}: {kind}\n")
    classes.append(f"@type_check_only\nclass {name}(Record):\n{''.join(lines)}")
    return name


def keyword_type(own: dict[str, Any]) -> str:
    if own["kind"] == "switch":
        return "bool"
    if own["choices"]:
        return "bool | str" if "yes" in own["choices"] else "str"
    return "File" if own["kind"] == "file" else "Value"


def function(name: str, arguments: Iterable[str], result: str) -> str:
    lines = "".join(f"    {argument},\n" for argument in arguments)
    text = getattr(bc, name).__doc__.replace("\\", "\\\\").replace("\n", "\n    ").replace("\n    \n", "\n\n")
    return f'def {name}(\n{lines}) -> {result}:\n    """{text}\n    """\n'


def stubs() -> str:
    classes: list[str] = []
    rows = {name: record_class(own, f"{name.title()}Row", classes) for name, own in samples().items()}
    results = {name: f"Rows[{row}]" for name, row in rows.items()} | {"merge": "Rows[Any]"}
    functions = []
    for name, command in _commands.COMMANDS.items():
        arguments = POSITIONAL.get(name, ["*theorems: Theorem"])
        arguments = arguments + [f"{own['name']}: {keyword_type(own)} | None = ..." for own in command["keywords"]]
        if command["takes_symbols"]:
            arguments += ["values: Mapping[str, Value | None] | None = ...", "**symbols: Value | None"]
        if name == "show":
            for switch, result in [("Literal[True]", "str"), ("Literal[False] = ...", results[name])]:
                own = [f"yaml: {switch}" if argument.startswith("yaml:") else argument for argument in arguments]
                functions.append("@overload\n" + function(name, own, result))
        else:
            functions.append(function(name, arguments, results.get(name, "str")))
    return "\n".join([HEAD, *classes, *functions])


if __name__ == "__main__":
    print(stubs(), end="")
