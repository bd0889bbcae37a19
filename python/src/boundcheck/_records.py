"""The command line's JSON as Python objects."""

from __future__ import annotations

import json
from collections.abc import Iterator, KeysView
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ._native import KEYED_BY_NAME


class Number(float):
    """A float that also knows what it was rounded from. Given back as a value, it stands for that.

    Attributes:
        text: The decimal that the command line prints. It is rounded to the safe side, and has no limit on its range.
    """

    __slots__ = ("_fraction", "text")
    text: str
    _fraction: str | None

    def __new__(cls, text: str, fraction: str | None = None) -> Number:
        number = super().__new__(cls, text)
        number.text, number._fraction = text, fraction
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return Number, (self.text, self._fraction)

    @property
    def exact(self) -> Fraction | None:
        """The number before rounding. None if it is irrational, or was worked out only in floating point."""
        if self._fraction is None:
            return None
        numerator, _, denominator = self._fraction.partition("/")
        return Fraction(int(numerator, 16), int(denominator or "1", 16))

    def __index__(self) -> int:
        """Lets a count serve in `range` and as an index."""
        exact = self.exact
        if exact is None or exact.denominator != 1:
            raise TypeError(f"{self.text} is not known to be a whole number")
        return exact.numerator


class Record:
    """A row, or an object within one. Its attributes are the JSON's fields, which `record["name"]` gives too."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        # What Python has and the JSON has not, such as the iterates of a witness.
        self._further: dict[str, Any] = {}

    def _attribute(self, name: str) -> Any:
        if not name.startswith("_"):
            for known in (self._fields, self._further):
                if name in known:
                    return known[name]
            raise AttributeError(f"there is no field `{name}` here, only {', '.join([*self._fields, *self._further])}")
        raise AttributeError(name)

    # A type checker is to know only the fields that the stubs list.
    if not TYPE_CHECKING:
        __getattr__ = _attribute

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields, *self._further]

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def keys(self) -> KeysView[str]:
        """The names of the JSON's fields."""
        return self._fields.keys()

    def __eq__(self, other: object) -> bool:
        return self._fields == other._fields if isinstance(other, Record) else NotImplemented

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{name}={value!r}' for name, value in self._fields.items())})"

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain dicts, lists and floats."""
        return {name: _plain(value) for name, value in self._fields.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, (Record, dict)):
        return {name: _plain(value[name]) for name in value}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return float(value) if isinstance(value, Number) else value


def _converted(value: Any, field: str) -> Any:
    if isinstance(value, list):
        return [_converted(item, "") for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"$decimal", "$fraction"}:
        return Number(value["$decimal"], value["$fraction"])
    if field in KEYED_BY_NAME:
        return {name: _converted(item, "") for name, item in value.items()}
    return Record({name: _converted(item, name) for name, item in value.items()})


def parse(exact_json: str) -> Record:
    """The whole document, from the JSON that has exact values."""
    document = json.loads(exact_json, parse_float=Number, parse_int=lambda text: Number(text, f"{int(text):x}"))
    record: Record = _converted(document, "")
    return record
