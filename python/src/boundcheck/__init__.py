"""Compute, verify, refute and prove convergence theorems for optimizers.

Each command of the command line is a function, whose keywords are its flags and the theorem's symbols::

    import boundcheck as bc

    rows = bc.compute("3.1", L0=1, L1=1, c1=0.9, c2=0.5, Delta=10, eta=1, T=[100, 1000])
    rows[0].bound, rows[0].tune.max, rows.to_pandas()

`assert_holds` tests a theorem under pytest, and `boundcheck.torch` records a training run.
"""

from . import _native
from ._assertions import assert_holds, assert_not_refuted, assert_proved
from ._commands import compute, estimate, merge, new, prove, refute, schema, show, verify

# It is left out of `__all__`, so that `import *` does not hide Python's own `list`.
from ._commands import list as list
from ._errors import Error
from ._records import Number, Record
from ._rows import Plot, Rows

__version__: str = _native.VERSION

__all__ = [
    "Error",
    "Number",
    "Plot",
    "Record",
    "Rows",
    "assert_holds",
    "assert_not_refuted",
    "assert_proved",
    "compute",
    "estimate",
    "merge",
    "new",
    "prove",
    "refute",
    "schema",
    "show",
    "verify",
]
