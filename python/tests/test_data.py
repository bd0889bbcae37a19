"""Data in memory gives what the same data gives from a file."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

import boundcheck as bc

RANDOM = np.random.default_rng(0)
# Eighths are the same numbers in every precision. The last column is empty, and counts all the same.
X = np.column_stack([RANDOM.integers(-9, 9, (12, 3)) * RANDOM.integers(2, size=(12, 3)) / 8, np.zeros(12)])
Y = np.array([0, 1, 1] * 4)
FRAME = pd.DataFrame(X, columns=[*"abcd"]).assign(y=Y)


def halves_out_of_order() -> sparse.coo_array:
    rows, columns = (np.tile(own[::-1], 2) for own in X.nonzero())
    return sparse.coo_array((X[rows, columns] / 2, (rows, columns)), shape=X.shape)


FORMS: dict[str, Callable[[], Any]] = {
    "arrays": lambda: (X, Y),
    "by columns": lambda: (np.asfortranarray(X), Y[:, None]),
    "strided": lambda: (np.repeat(X, 2, axis=1)[:, ::2], Y == 1),
    "big-endian singles": lambda: (X.astype(">f4"), 2 * Y - 1),
    "lists": lambda: [X.tolist(), ["no" if label == 0 else "yes" for label in Y]],
    "csr": lambda: (sparse.csr_matrix(X), Y),
    "csc": lambda: (sparse.csc_array(X), Y),
    "coo": lambda: (halves_out_of_order(), Y),
    "tensors": lambda: (torch.tensor(X, dtype=torch.bfloat16, requires_grad=True), torch.tensor(Y)),
    "frame and series": lambda: (FRAME[[*"abcd"]], FRAME["y"].map({0: "no", 1: "yes"}).astype("category")),
    "frame": lambda: FRAME.set_axis(range(100, 112)),
    "frame with numbers for names": lambda: FRAME.set_axis([0.5, 1.5, 7, 2, 1], axis=1),
}


def findings(data: Any) -> list[Any]:
    verified = bc.verify("gd-nonconvex", data=data, loss="logistic", eps=0.01)[0].to_dict()
    del verified["check"]
    return [verified, *bc.estimate(data=data, loss="logistic", epochs=1)]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_files_results(form: str, tmp_path: Path) -> None:
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    assert findings(FORMS[form]()) == findings(tmp_path / "data.csv")


def test_the_first_gradient_is_numpys() -> None:
    row = bc.estimate(data=(X, Y), loss="logistic", epochs=0)[0]
    assert row.grad_norm == pytest.approx(np.linalg.norm(X.T @ (2 * Y - 1)) / 24, rel=1e-14)


def test_a_frames_columns_can_be_named() -> None:
    shuffled = FRAME[[*"yabcd"]].assign(extra=RANDOM.normal(size=12))
    named = bc.estimate(data=shuffled, label="y", drop=["extra"], loss="logistic", epochs=0)
    assert list(named) == list(bc.estimate(data=(X, Y), loss="logistic", epochs=0))


def test_a_weight_counts_as_copies_of_its_row() -> None:
    weights = np.arange(12) % 4
    weighted = bc.estimate(data=(X, Y, weights), loss="logistic", epochs=0)
    copied = bc.estimate(data=(X.repeat(weights, axis=0), Y.repeat(weights)), loss="logistic", epochs=0)
    assert weighted[0].grad_norm == pytest.approx(copied[0].grad_norm, rel=1e-14)
    assert "Dropped 3 rows with the weight 0." in weighted.notes
    assert list(weighted) == list(bc.estimate(data=FRAME.assign(w=weights), weights="w", loss="logistic", epochs=0))


def test_a_column_that_varies_only_by_rounding_can_be_kept() -> None:
    def norm(**keywords: Any) -> float:
        features = [[1, 1], [1 + 2**-51, 1], [1, 2], [1 + 2**-51, 2]]
        return bc.estimate(data=(features, [0, 1, 0, 1]), **keywords)[0].grad_norm

    common = {"loss": "logistic", "standardize": True, "epochs": 0}
    assert (norm(**common), norm(keep=1, **common)) == pytest.approx((0, 0.5))
    with pytest.raises(bc.Error, match="from 1 to 2"):
        norm(keep=3, **common)


def test_the_callers_matrix_is_left_as_it_was() -> None:
    matrix = sparse.csr_array(([1.0, 2.0, 3.0], [1, 0, 0], [0, 2, 3]), shape=(2, 2))
    bc.estimate(data=(matrix, [0, 1]), loss="logistic", epochs=0)
    assert matrix.indices.tolist() == [1, 0, 0]


def test_calls_at_the_same_time_keep_their_own_data() -> None:
    def norm(scale: int) -> float:
        return bc.estimate(data=(scale * X, Y), loss="logistic", epochs=0)[0].grad_norm / scale

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(norm, range(1, 9))) == pytest.approx([norm(1)] * 8)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ((np.where(np.arange(4) == 2, np.nan, X), Y), r"X\[0, 2\] is NaN"),
        ((X, np.where(Y == 1, np.inf, 0)), r"y\[1\] is inf"),
        ((X, Y[:-1]), "12 rows of 4 columns, and y has 11 labels"),
        ((X, Y, Y[:3]), "with 3 weights"),
        ((X, Y, -Y), r"weights\[1\] is -1"),
        ((X, Y, 0 * Y), "every row has the weight 0"),
        ((X[:0], Y[:0]), "0 rows"),
        ((X[:, 0], Y), "needs a row for each example"),
        ((X, X), "one label for each example"),
        ((X * 1j, Y), "needs real numbers"),
        ((np.ma.masked_equal(X, 0), Y), "masked"),
        (([[1, 2], [3]], [0, 1]), "differ in length"),
        (([[1], [2]], ["a", None]), "none missing"),
        ((FRAME.assign(a="text"), FRAME["y"]), "text"),
        ((FRAME, FRAME["y"][::-1]), "different indices"),
        ((X, np.arange(12)), "exactly two labels"),
        (X, r"as \(X, y\)"),
    ],
)
def test_bad_data_is_refused_with_the_cause(data: Any, cause: str) -> None:
    with pytest.raises(bc.Error, match=cause):
        bc.estimate(data=data, loss="logistic")


def test_arrays_have_no_columns_to_name() -> None:
    with pytest.raises(bc.Error, match="no columns to name"):
        bc.estimate(data=(X, Y), loss="logistic", drop=1)


def test_logs_as_frames(tmp_path: Path) -> None:
    norms = np.linspace(1, 2, 40)
    log = pd.DataFrame({"grad_norm": norms, "smoothness": 3 + 2 * norms})
    log.to_csv(tmp_path / "log.csv", index=False)
    assert bc.estimate(log=log).fits == bc.estimate(log=tmp_path / "log.csv").fits != []


def test_gradients_as_arrays() -> None:
    dumps = [RANDOM.normal(size=(5, 7)), RANDOM.normal(size=(7, 5)).astype("f4").T]
    rows = bc.estimate(gradients=dumps)
    norms = [np.linalg.norm(dump.mean(axis=0, dtype="f8")) for dump in dumps]
    assert [row.grad_norm for row in rows] == pytest.approx(norms, rel=1e-12)
    assert bc.estimate(gradients=torch.tensor(dumps[0]))[0].grad_norm == rows[0].grad_norm
