"""For mypy alone: the stubs allow right uses. It fails on an `ignore` that is not needed, so they refuse wrong ones."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from typing_extensions import assert_type

import boundcheck as bc

rows = bc.compute("3.1", L0=1, c1=0.9, eta=Fraction(1, 3), T=[100, 1000], alpha=np.logspace(-3, -1, 3), digits=9)
assert_type(rows[0].theorem, str)
assert_type(rows[0].constants["L0"].value.exact, Fraction | None)
assert_type(rows.plot(), bc.Plot)
assert_type(bc.show({"id": "mine"}, yaml=True), str)
assert_type(bc.assert_holds(Path("mine.yaml"))[0].verdict, str)
bc.verify("2.1", data=(np.eye(2), [0, 1]), loss="logistic", values={"seed": 1})

print(rows[0].bonud)  # type: ignore[attr-defined]
bc.estimate(epoch=1)  # type: ignore[call-arg]
bc.refute("3.1", trace="yes")  # type: ignore[arg-type]
