"""Theorems as tests: what fails, and what the failure shows."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import boundcheck as bc

FALSE = "examples/missing-factor.yaml"


def test_true_theorems_pass() -> None:
    assert len(bc.assert_holds("gd-convex", T=5)) == 3
    assert bc.assert_not_refuted("gd-convex", L=1, R=1, T=2, trials=100)[0].trials > 0
    assert bc.assert_proved("gd-convex", L=1, R=1, h=1, T=1)[0].scope == "given"


def test_pytest_shows_the_counterexample(tmp_path: Path) -> None:
    source = f"import boundcheck as bc\ndef test_paper(): bc.assert_holds({str(Path(FALSE).resolve())!r})\n"
    (tmp_path / "test_paper.py").write_text(source)
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    for shown in ("missing-factor is violated", "4717", "shape: exp", "alpha = 0.25", "x at k = 20: [5]"):
        assert shown in done.stdout
    assert "_assertions.py" not in done.stdout


def test_the_file_in_a_failure_replays_it() -> None:
    with pytest.raises(AssertionError) as raised:
        bc.assert_not_refuted("gd-any-step", T=2, d=1, trials=300)
    file = textwrap.dedent(str(raised.value).split("This file replays it:\n")[1].split("\n  x at")[0])
    replayed = bc.verify(file)
    assert (replayed[0].verdict, replayed.exit_code) == ("violated", 0)
    # That its file expects the violation does not make it hold.
    with pytest.raises(AssertionError, match="is violated"):
        bc.assert_holds(file)


def test_a_false_theorem_has_no_proof() -> None:
    halved = {"id": "halved", "extends": "gd-convex", "claim": {"bound": "L*R^2 / (8*T*L*h + 4)"}}
    with pytest.raises(AssertionError, match=r"(?s)halved is violated.*x at k = 1"):
        bc.assert_proved(halved, L=1, R=1, h=1, T=1)


def test_a_theorem_that_was_not_tested_does_not_pass() -> None:
    with pytest.raises(AssertionError, match="gd-convex is not-applicable"):
        bc.assert_holds("gd-convex", h=100)
    check = {"problem": {"family": "separable", "shape": "huber", "x0": [1]}, "parameters": {"h": 9, "T": 1}}
    excused = {"id": "excused", "extends": "gd-convex", "checks": [{**check, "expect": "not-applicable"}]}
    with pytest.raises(AssertionError, match="excused is not-applicable"):
        bc.assert_holds("gd-convex", excused)
    with pytest.raises(bc.Error, match="name the theorem"):
        bc.assert_holds()
