"""One function for each command. Their keywords, and the help on those, come from the command line's definitions."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from . import _native, _running
from ._arguments import given
from ._errors import Error
from ._rows import Rows

Function = TypeVar("Function", bound=Callable[..., Any])

COMMANDS: dict[str, Any] = json.loads(_native.commands())

_SYMBOLS = """\
A theorem is a built-in id, a path, a dict, or the text of a theorem file. A keyword that is not listed below gives a
symbol its value. A float means its shortest decimal, and a Fraction or text is exact. A list is a sweep, and
[[1, 2]] is a vector. `values={..}` takes symbols whose names are also keywords."""


def _keyword_help(keyword: dict[str, Any]) -> str:
    choices = f" One of: {', '.join(keyword['choices'])}." if keyword["choices"] else ""
    default = f" By default {keyword['default']}." if keyword["default"] else ""
    line = f"{keyword['name']}: {keyword['help']}.{choices}{default}"
    return textwrap.fill(line, 112, initial_indent=" " * 4, subsequent_indent=" " * 8)


def _documented(function: Function) -> Function:
    command = COMMANDS[function.__name__]
    keywords = "\n".join(["Keyword Args:", *map(_keyword_help, command["keywords"])])
    parts = [f"{command['about']}.", function.__doc__, command["takes_symbols"] and _SYMBOLS, keywords]
    function.__doc__ = "\n\n".join(part for part in parts if part)
    function.__module__ = "boundcheck"
    return function


def _named(values: Mapping[str, Any], data: str | None = None) -> Any:
    return [(name, given(name, value, is_data=name == data)) for name, value in values.items() if value is not None]


def _call(command: str, positional: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    values = keywords.pop("values", None) or {}
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise Error("`values` takes a dict from the names of symbols to their values")
    words = [given("theorem", value) for value in positional]
    call = _native.Call(command, words, _named(keywords, "data"), _named(values))
    answer = _running.answer(command, call)
    return answer["text"] if answer["views"] is None else Rows(command, call, answer)


@_documented
def compute(*theorems: Any, **keywords: Any) -> Any:
    """Gives a row for each theorem and combination of values. `data` is (X, y), a frame or a path."""
    return _call("compute", theorems, keywords)


@_documented
def verify(*theorems: Any, **keywords: Any) -> Any:
    """Gives a row for each check. One that is violated has a `witness`. `data` is (X, y), a frame or a path."""
    return _call("verify", theorems, keywords)


@_documented
def refute(*theorems: Any, **keywords: Any) -> Any:
    """Gives a row for each search. Its `witness` has the `steps`, `iterates` and `gradients` of its run as arrays."""
    return _call("refute", theorems, keywords)


@_documented
def prove(*theorems: Any, **keywords: Any) -> Any:
    """Gives a row for each theorem and combination of values, with a `certificate` or a `witness` if it is settled."""
    return _call("prove", theorems, keywords)


@_documented
def estimate(**keywords: Any) -> Any:
    """Gives a row for each checkpoint. `data` may be (X, y) or a frame, `gradients` arrays, and `log` frames."""
    return _call("estimate", (), keywords)


@_documented
def merge(*parts: Any, **keywords: Any) -> Any:
    """Gives the rows of `verify` or of `refute`."""
    return _call("merge", parts, keywords)


@_documented
def show(theorem: Any, /, **keywords: Any) -> Any:
    """A notebook shows the result as typeset mathematics. With `yaml=True` it is the file's text."""
    return _call("show", (theorem,), keywords)


@_documented
def list(**keywords: Any) -> Any:
    """Gives a row for each."""
    return _call("list", (), keywords)


@_documented
def new(id: str, /, **keywords: Any) -> Any:
    """Gives the message that the command line prints."""
    return _call("new", (id,), keywords)


@_documented
def schema(**keywords: Any) -> Any:
    """Gives it as text."""
    return _call("schema", (), keywords)
