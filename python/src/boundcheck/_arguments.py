"""Python's values in the few forms that the native module takes. What they mean is decided there.

NumPy, SciPy, pandas and PyTorch are never imported for this: a value of theirs is known by its attributes.
"""

from __future__ import annotations

import io
import json
import numbers
import os
from array import array
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from ._errors import Error
from ._records import Number, Record


class Contents:
    """What a file would hold."""

    def __init__(self, contents: bytes) -> None:
        self.contents = contents


class Table:
    """A frame, which the reader of CSV files takes by the rules that it has for them."""

    def __init__(self, frame: Any) -> None:
        self.csv: bytes = frame.to_csv(index=False).encode()


class Arrays:
    """Features as doubles, dense or in compressed rows, with their labels and perhaps weights."""

    def __init__(self, features: Any, labels: Any, weights: Any = None) -> None:
        self.pattern: tuple[bytes, bytes] | None = None
        if hasattr(features, "tocsr"):
            # This copy is sorted and summed in place.
            matrix = features.tocsr(copy=True)
            matrix.check_format()
            matrix.sum_duplicates()
            self.shape, self.entries = matrix.shape, _doubles(matrix.data)
            self.pattern = matrix.indptr.astype("u8").tobytes(), matrix.indices.astype("u8").tobytes()
        elif hasattr(features, "__array__"):
            matrix = _array(features)
            self.shape, self.entries = matrix.shape, _doubles(matrix)
        else:
            rows = [array("d", row) for row in features]
            if len({len(row) for row in rows}) > 1:
                raise ValueError("the rows of X differ in length")
            self.shape, self.entries = (len(rows), len(rows[0]) if rows else 0), b"".join(rows)
        if len(self.shape) != 2:
            raise ValueError(f"X has the shape {self.shape}, and needs a row for each example")
        indices = [part.index for part in (features, labels, weights) if hasattr(part, "iloc")]
        if not all(index.equals(indices[0]) for index in indices):
            raise ValueError("the parts have different indices, so their rows may not belong together")
        self.labels = _labels(labels)
        self.weights = None if weights is None else [float(weight) for weight in weights]


Given: TypeAlias = "bool | str | Contents | Table | Arrays | list[Given]"


def _is_frame(value: Any) -> bool:
    return hasattr(value, "to_csv") and hasattr(value, "columns")


def _array(value: Any) -> Any:
    import numpy

    if hasattr(value, "detach"):
        value = value.detach().cpu().to_dense()
        # NumPy has no bfloat16.
        value = value.float() if str(value.dtype) == "torch.bfloat16" else value
    if hasattr(value, "filled") and value.mask.any():
        raise ValueError("some entries are masked: fill them in, or drop their rows")
    return numpy.asarray(value)


def _doubles(entries: Any) -> bytes:
    if entries.dtype.kind not in "biufO":
        raise ValueError(f"X holds {entries.dtype}, and needs real numbers")
    doubles: bytes = entries.astype("f8", copy=False).tobytes()
    return doubles


def _labels(labels: Any) -> list[float] | list[str]:
    if hasattr(labels, "__array__"):
        column = _array(labels)
        if column.shape[1:] not in [(), (1,)]:
            raise ValueError(f"y has the shape {column.shape}, and needs one label for each example")
        labels = column.ravel().tolist()
    labels = list(labels)
    if labels and all(isinstance(label, str) for label in labels):
        return [str(label) for label in labels]
    if any(isinstance(label, (str, bytes)) for label in labels):
        raise ValueError("y must be all numbers or all words, with none missing")
    return [float(label) for label in labels]


def _whole(value: int) -> str:
    """Unlike `str`, this has no limit on the digits."""
    return str(Decimal(value))


def _number(value: Any) -> str | None:
    """A float is its shortest decimal, in its own precision."""
    if isinstance(value, Number):
        return value.text if value.exact is None else _number(value.exact)
    if isinstance(value, numbers.Rational):
        fraction = Fraction(int(value.numerator), int(value.denominator))
        return _whole(fraction.numerator) + (f"/{_whole(fraction.denominator)}" if fraction.denominator > 1 else "")
    if isinstance(value, (numbers.Real, Decimal)):
        # A flag such as `seed` takes 3, and not 3.0.
        return str(value).removesuffix(".0")
    return None


def _yaml(value: Any) -> Any:
    """What `json` can write, since JSON is YAML. The loader reads each number from its text."""
    if value is None or isinstance(value, str) or type(value) in (bool, int, float):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, (Mapping, Record)):
        return {str(key): _yaml(value[key]) for key in value}
    if (number := _number(value)) is not None:
        return number
    if hasattr(value, "__array__"):
        value = _array(value)[()]
        return [_yaml(item) for item in value] if value.ndim else _yaml(_scalar(value))
    if isinstance(value, (list, tuple, range)):
        return [_yaml(item) for item in value]
    raise TypeError(f"a {type(value).__name__} cannot stand in a theorem or a problem")


def _scalar(value: Any) -> Any:
    """A NumPy scalar as one of Python's, unless it is a number."""
    return value if isinstance(value, numbers.Real) else value.item()


def _given(value: Any) -> Given:
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return Contents(value.encode()) if "\n" in value else value
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    if (number := _number(value)) is not None:
        return number
    if isinstance(value, (Mapping, Record)):
        return Contents(json.dumps(_yaml(value), indent=2, ensure_ascii=False).encode())
    if _is_frame(value):
        return Table(value)
    if hasattr(value, "__array__"):
        import numpy

        value = _array(value)
        if value.ndim < 2:
            return [_given(item) for item in value] if value.ndim else _given(_scalar(value[()]))
        saved = io.BytesIO()
        numpy.save(saved, value, allow_pickle=False)
        return Contents(saved.getvalue())
    if isinstance(value, Iterable) and not isinstance(value, (set, frozenset)) and not hasattr(value, "tocsr"):
        return [_given(item) for item in value]
    raise TypeError(f"a {type(value).__name__} cannot be used here")


def _data(value: Any) -> Given:
    if isinstance(value, (tuple, list)) and len(value) in (2, 3):
        return Arrays(*value)
    if isinstance(value, (str, os.PathLike)) or _is_frame(value):
        return _given(value)
    raise TypeError("give the features and the labels as (X, y), or a frame, or a path")


def given(name: str, value: Any, *, is_data: bool = False) -> Given:
    """The value of the argument of this name."""
    try:
        return _data(value) if is_data else _given(value)
    except (TypeError, ValueError, OverflowError) as cause:
        raise Error(f"`{name}`: {cause}") from cause
