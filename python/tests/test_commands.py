"""Each function gives what its command gives: rows, text, exit codes, errors and files."""

import json
import math
import pickle
import subprocess
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import boundcheck as bc
from boundcheck import _commands
from conftest import Command

FALSE, DATA = "examples/missing-factor.yaml", "examples/wdbc.csv"
CLIP = {"L0": 1, "L1": 1, "c1": 0.9, "c2": 0.5, "Delta": 10, "eta": 1}
CLIP_WORDS = "L0=1 L1=1 c1=0.9 c2=0.5 Delta=10 eta=1"
LINEAR = {
    "id": "linear",
    "parameters": {"a": {"type": "real"}, "time": {"type": "real", "default": 0}},
    "claim": {"measure": "a + time", "bound": "a + time"},
}

CALLS: dict[str, Callable[[], Any]] = {
    f"compute 3.1 {CLIP_WORDS} T=100,1000": lambda: bc.compute("3.1", **CLIP, T=[100, 1000]),
    f"compute 3.1 {CLIP_WORDS} T=9 alpha=1 --digits 30": lambda: bc.compute("3.1", **CLIP, T=9, alpha=1, digits=30),
    f"compute 3.1 {CLIP_WORDS} --target 1/2": lambda: bc.compute("3.1", **CLIP, target=Fraction(1, 2)),
    "compute": bc.compute,
    f"verify {FALSE} --proof-points all": lambda: bc.verify(Path(FALSE), proof_points="all", run_anyway=False),
    "verify gd-convex T=3,6,12": lambda: bc.verify("gd-convex", T=(3, 6, 12)),
    f"verify 2.1 T=5 --data {DATA} --loss logistic --standardize --drop 1,2 --runs 64 --seed 3": lambda: bc.verify(
        "2.1", T=5, data=DATA, loss="logistic", standardize=True, drop=[1, 2], runs=64, seed=3, header=True, label=None
    ),
    "refute gd-any-step T=2 d=1 --trials 300 --trace": lambda: bc.refute(
        "gd-any-step", T=2, d=1, trials=300, trace=True
    ),
    "prove gd-convex L=1 R=1 T=1 h=0.5,1": lambda: bc.prove("gd-convex", L=1, R=1, T=1, h=[0.5, 1]),
    f"estimate --data {DATA} --loss logistic --epochs 1 --batch 8,32": lambda: bc.estimate(
        data=DATA, loss="logistic", epochs=1, batch=[8, 32]
    ),
    "show 3.1": lambda: bc.show("3.1"),
    "list": bc.list,
}


def in_floats(text: str) -> Any:
    """JSON has no word for a number that overflowed, so the command line writes it as text."""
    return json.loads(text.replace('"inf"', "Infinity").replace('"-inf"', "-Infinity"), parse_int=float)


@pytest.mark.parametrize("line", CALLS)
def test_rows_are_the_command_lines(line: str, command: Command) -> None:
    rows, printed = CALLS[line](), command(line, "--format=json")
    document = in_floats(printed.stdout)
    assert len(rows) > 0
    assert [row.to_dict() for row in rows] == document["results"]
    assert rows._document.to_dict() == document
    assert (rows.to_json(), rows.exit_code) == (printed.stdout, printed.returncode)
    assert f"{rows}\n" == command(line).stdout.rstrip("\n") + "\n"
    assert "<table" in rows._repr_html_() or line.startswith("show")
    assert len(rows.to_pandas()) == len(rows)


def test_every_command_is_a_function_with_help_on_every_flag(command: Command) -> None:
    listed = command("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = {line.split()[0] for line in listed.splitlines() if not line.startswith("   ")}
    assert names - {"help", "completions", "man"} == set(_commands.COMMANDS)
    for name in _commands.COMMANDS:
        lines = [line[:24].split() for line in command(name, "-h").stdout.splitlines() if line[:8].count("--")]
        flags = {next(word for word in words if word.startswith("--")) for words in lines} - {"--help"}
        assert "--seed" in flags
        for flag in flags:
            assert f"\n    {flag[2:].replace('-', '_')}" in getattr(bc, name).__doc__


def test_shards_merge_from_another_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, command: Command) -> None:
    whole = bc.verify(FALSE, runs=64)
    parts = [tmp_path / f"{index}.part" for index in (1, 2)]
    for part in parts:
        bc.verify(FALSE, runs=64, shard=f"{part.stem}/2", out=part)
    monkeypatch.chdir(tmp_path)
    merged = bc.merge(parts)
    assert merged.to_json() == whole.to_json() == command("merge --format=json", *parts).stdout
    assert Path.cwd() == tmp_path


def test_commands_without_rows_give_text(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, command: Command) -> None:
    assert bc.schema() == command("schema").stdout
    assert bc.show("3.1", yaml=True) == Path("theorems/clip-sgd.yaml").read_text(encoding="utf-8")
    assert f"{bc.show('3.1', format='latex')}\n" == command("show 3.1 --format latex").stdout
    monkeypatch.chdir(tmp_path)
    bc.new("mine")
    assert bc.show("mine.yaml")[0].theorem == "mine"


def test_names_of_the_user_are_keys_and_other_fields_are_attributes() -> None:
    theorem = {
        "id": "odd",
        "extends": "gd-convex",
        "parameters": {"odd_one": {"type": "positive", "default": 1}},
        "define": {"odd_two": "2*odd_one"},
        "proof": {"odd_three": "0 <= odd_one"},
        "checks": [{"problem": {"family": "separable", "shape": "huber", "x0": [1]}}],
    }

    def names_as_fields(value: Any) -> list[str]:
        own = [name for name in value if "odd_" in name] if isinstance(value, bc.Record) else []
        inner = [value[name] for name in value] if isinstance(value, (bc.Record, dict)) else value
        return own + [name for item in inner for name in names_as_fields(item)] if isinstance(inner, list) else own

    values = {"T": 1, "odd_one": [1, 2], "h": [0.05, 0.1]}
    computed = bc.compute(theorem, L=1, R=1, **values)
    for rows in (computed, bc.verify(theorem, **values), bc.prove(theorem, L=1, R=1, **values)):
        assert "odd_one" in rows.to_json()
        assert names_as_fields(rows._document) == []
    row = computed[0]
    assert (row.values, row.constants["L"].basis, row["tune"].name) == ({"odd_two": 2}, "declared", "h")
    with pytest.raises(AttributeError, match=r"no field `bonud`.*bound"):
        _ = row.bonud


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (0.1, Fraction(1, 10)),
        (np.float32(0.1), Fraction(1, 10)),
        (np.array(0.1), Fraction(1, 10)),
        (np.int64(-3), -3),
        (1e22, 10**22),
        (5e-324, Fraction(5, 10**324)),
        (Fraction(-1, 3), Fraction(-1, 3)),
        (Decimal("1E-400"), Fraction(1, 10**400)),
        ("1/7", Fraction(1, 7)),
        (10**30 + 1, 10**30 + 1),
    ],
)
def test_values_are_exact_both_ways(value: Any, exact: Fraction) -> None:
    number = bc.compute(LINEAR, a=value)[0].bound
    assert isinstance(number, float)
    assert number.exact == exact
    assert Fraction(number.text) >= exact
    assert bc.compute(LINEAR, a=number)[0].bound.exact == exact


def test_numbers_that_a_float_cannot_hold() -> None:
    root = bc.compute({**LINEAR, "claim": {"measure": "a", "bound": "sqrt(a)"}}, a=2, digits=40)[0].bound
    assert (root.exact, root) == (None, math.sqrt(2))
    assert 0 < Fraction(root.text) ** 2 - 2 < Fraction(1, 10**38)
    huge = bc.compute(LINEAR, a="1e400")[0].bound
    assert (huge, huge.exact) == (math.inf, 10**400)


def test_a_limit_given_back_is_admissible() -> None:
    limit = bc.compute("gd-convex", L=3)[0].tune.max
    assert limit.exact == Fraction(1, 3)
    assert bc.compute("gd-convex", L=3, R=1, T=1, h=limit)[0].bound.exact == Fraction(1, 2)


def test_sweeps_vectors_and_symbols_named_as_flags() -> None:
    for sweep in ([1, 2], (1, 2), range(1, 3), np.array([1.0, 2.0]), iter([1, 2]), "1,2"):
        assert [row.bound for row in bc.compute(LINEAR, a=sweep)] == [1, 2]
    assert bc.prove(LINEAR, a=1, values={"time": 2}, time=30)[0].bound == 3
    vector = {"id": "v", "parameters": {"v": {"type": "vector"}}, "claim": {"measure": "norm(v)", "bound": "norm(v)"}}
    assert bc.compute(vector, v=[[3, 4]])[0].bound == bc.compute(vector, v=[np.array([3, 4])])[0].bound == 5
    assert [*range(bc.compute("gd-convex", L=1, R=1, T=2)[0].parameters["T"])] == [0, 1]


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("compute 3.9", lambda: bc.compute("3.9")),
        ("compute 3.1 etta=1", lambda: bc.compute("3.1", etta=1)),
        ("compute 3.1 eta=nan", lambda: bc.compute("3.1", eta=math.nan)),
        ("verify 3.1 --runs 0", lambda: bc.verify("3.1", runs=0)),
        (f"verify 3.1 --data {DATA}", lambda: bc.verify("3.1", data=DATA)),
        ("verify README.md", lambda: bc.verify("README.md")),
        ("refute", bc.refute),
    ],
)
def test_errors_have_the_command_lines_message(line: str, call: Callable[[], Any], command: Command) -> None:
    with pytest.raises(bc.Error) as raised:
        call()
    assert len(str(raised.value)) > 20
    assert command(line).stderr.startswith(f"error: {raised.value}\n")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"T": []}, "empty list"),
        ({"T": True}, "must be a symbol's value"),
        ({"T": 1j}, "complex cannot be used"),
        ({"T": {1, 2}}, "set cannot be used"),
        ({"T": np.eye(2)}, "must be a symbol's value"),
        ({"runs": True}, "takes a value"),
        ({"runs": {"a": 1}}, "takes a number or text"),
        ({"run_anyway": "no"}, "True or False"),
        ({"values": 3}, "takes a dict"),
        ({"help": True}, "no flag"),
        ({"problem": {"family": object()}}, "object cannot stand"),
        ({"problem": {"family": "separable"}, "runs": 8, "shard": "1/2", "out": "a.part"}, "from memory"),
    ],
)
def test_what_has_no_meaning_is_refused(keywords: dict[str, Any], cause: str) -> None:
    with pytest.raises(bc.Error, match=cause):
        bc.verify("gd-convex", **keywords)


def test_a_mistyped_keyword_gets_a_suggestion() -> None:
    with pytest.raises(bc.Error, match="did you mean `epochs`"):
        bc.estimate(data=DATA, loss="logistic", epoch=1)


def test_theorems_and_problems_as_dicts_and_text() -> None:
    text = bc.show("gd-convex", yaml=True)
    assert bc.verify(text).to_json() == bc.verify("gd-convex").to_json()
    problem = {"family": "quadratic", "matrices": np.array([[[2.0]]]), "x0": [Fraction(1, 3)]}
    # One step of 1/4 halves x, and f is x^2.
    row = bc.verify({"id": "mine", "extends": "gd-convex"}, problem=problem, h=0.25, T=1)[0]
    assert (row.theorem, row.measured) == ("mine", pytest.approx(1 / 36, rel=1e-12))
    with pytest.raises(bc.Error, match=r"(?s)`RR`.*<theorem>"):
        bc.verify({"id": "mine", "extends": "gd-convex", "claim": {"bound": "RR"}})


def test_a_certificate_is_at_hand_and_can_be_checked() -> None:
    row = bc.prove("gd-convex", L=1, R=1, h=1, T=1)[0]
    assert (row.bound.exact, row.witness) == (Fraction(1, 6), None)
    for certificate in (row.certificate, json.loads(row.certificate)):
        assert bc.prove(check=certificate)[0].claim_verdict == "proved"


def test_every_kind_of_witness_has_its_iterates() -> None:
    # Clipped steps of 1/4 on a steep exponential.
    checked = bc.verify(FALSE)[0].witness
    assert checked.iterates.tolist() == [[10 - step / 4] for step in range(21)]
    assert checked.gradients[:, 0] == pytest.approx(np.exp(checked.iterates[:, 0]))
    assert "shape: exp" in checked.problem

    search = {"T": 2, "d": 1, "trials": 300}
    found = bc.refute("gd-any-step", trace=True, **search)[0]
    assert found.witness.iterates.tolist() == [moment.x for moment in found.trace]
    assert bc.refute("gd-any-step", **search)[0].witness.steps.tolist() == [0, 1, 2]

    halved = {"id": "halved", "extends": "gd-convex", "claim": {"bound": "L*R^2 / (8*T*L*h + 4)"}}
    worst = bc.prove(halved, L=1, R=1, h=0.5, T=2)[0].witness
    assert worst.iterates[1:] == pytest.approx((worst.iterates - 0.5 * worst.gradients)[:-1])
    assert len(worst.iterates) == 3
    assert bc.verify(worst.file)[0].verdict == "violated"


def test_iterates_follow_the_step_that_was_tuned_and_go_beyond_a_trace() -> None:
    theorem = {"id": "tight", "extends": "gd-convex", "claim": {"bound": "1/(1e9*h*T)"}}
    problem = {"family": "separable", "shape": "huber", "x0": [1000]}
    row = bc.verify(theorem, problem=problem, T=600)[0]
    assert row.witness.iterates[:, 0] == pytest.approx(1000 - row.parameters["h"] * np.arange(601))


def test_rows_survive_pickling() -> None:
    rows = bc.verify(FALSE)
    copy = pickle.loads(pickle.dumps(rows))
    assert (list(copy), copy.exit_code, copy[0].parameters["alpha"].exact) == (list(rows), 1, Fraction(1, 4))
    assert pickle.loads(pickle.dumps(rows[0])).bound.text == rows[0].bound.text
    assert isinstance(pickle.loads(pickle.dumps(bc.Error("cause"))), bc.Error)


def test_notes_go_to_pythons_stderr(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    baseline = json.loads(bc.verify("gd-convex").to_json())
    baseline["results"][0]["verdict"] = "undecided"
    (tmp_path / "baseline.json").write_text(json.dumps(baseline))
    assert bc.verify("gd-convex", baseline=tmp_path / "baseline.json").exit_code == 1
    assert capsys.readouterr().err.startswith("changed: gd-convex")


def test_the_packages_command_is_the_binarys(command: Command) -> None:
    for line in (f"verify {FALSE}", "compute 3.9", "--version", "verify --novel"):
        own = subprocess.run([sys.executable, "-m", "boundcheck", *line.split()], capture_output=True, text=True)
        other = command(line)
        assert (own.stdout, own.stderr, own.returncode) == (other.stdout, other.stderr, other.returncode)
    assert command("--version").stdout == f"boundcheck {bc.__version__}\n"
