"""Theorems as tests. Each function raises AssertionError with the counterexample, so it needs no test runner."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from ._commands import prove, refute, verify
from ._errors import Error
from ._rows import Rows

if TYPE_CHECKING:
    from ._commands import ProveRow, RefuteRow, Theorem, VerifyRow

# pytest leaves this module's frames out of its tracebacks.
__tracebackhide__ = True

# The steps that are shown at each end of a run, and the entries of each iterate.
_ENDS = 3
_ENTRIES = 6


def _run(witness: Any) -> str:
    def line(step: int, point: Any) -> str:
        entries = [f"{entry:.6g}" for entry in point[:_ENTRIES]] + [".."] * (len(point) > _ENTRIES)
        return f"  x at k = {step}: [{', '.join(entries)}]"

    lines = [line(*moment) for moment in zip(witness.steps, witness.iterates, strict=True)]
    return "\n".join(lines if len(lines) <= 2 * _ENDS + 1 else [*lines[:_ENDS], "  ..", *lines[-_ENDS:]])


def _counterexample(row: Any) -> str:
    witness, check = row.witness, getattr(row, "check", None)
    parts = [f"Counterexample to {row.theorem}" + (f", in the check `{check}`:" if check else ":")]
    if witness.file:
        parts += ["  This file replays it:", textwrap.indent(witness.file.rstrip(), "    ")]
    else:
        parts.append("  " + ", ".join(f"{name} = {value}" for name, value in row.parameters.items()))
        if witness.problem:
            parts += ["  problem:", textwrap.indent(witness.problem.rstrip(), "    ")]
    if witness.iterates is not None:
        parts.append(_run(witness))
    return "\n".join(parts).rstrip()


def _asserted(command: Any, claim: str, theorems: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    if not theorems:
        raise Error("name the theorem to test")
    rows = command(*theorems, **keywords)
    if not isinstance(rows, Rows):
        raise Error("a shard has no verdict to test: test the rows that `merge` gives")
    violated = [row for row in rows if row.verdict == "violated"]
    # A file may expect its checks to be violated or not to apply. The exit code is then 0, and yet nothing holds.
    passing = {row.theorem for row in rows if row.verdict in ("holds", "not-refuted", "proved")}
    failing = [row for row in rows if row.verdict == "violated" or row.theorem not in passing]
    if rows.exit_code == 0 and not failing:
        return rows
    verdicts = dict.fromkeys(f"{row.theorem} is {row.verdict}" for row in violated or failing)
    lead = f"expected {claim}, but {', '.join(verdicts) or f'the exit code is {rows.exit_code}'}"
    raise AssertionError("\n\n".join([lead, str(rows), *(_counterexample(row) for row in violated if row.witness)]))


def assert_holds(*theorems: Theorem, **keywords: Any) -> Rows[VerifyRow]:
    """Runs `verify`, with its arguments, and gives its rows.

    It fails if a check is violated, if one has another verdict than its file expects, or if none of a theorem's holds.
    """
    rows: Rows[VerifyRow] = _asserted(verify, "every check to hold", theorems, keywords)
    return rows


def assert_not_refuted(*theorems: Theorem, **keywords: Any) -> Rows[RefuteRow]:
    """Runs `refute`, and fails on a counterexample or if nothing could be tested. `trials=N` makes it repeatable."""
    rows: Rows[RefuteRow] = _asserted(refute, "no counterexample", theorems, keywords)
    return rows


def assert_proved(*theorems: Theorem, **keywords: Any) -> Rows[ProveRow]:
    """Runs `prove`, and fails unless every row is proved. A row's `scope` says for which values."""
    rows: Rows[ProveRow] = _asserted(prove, "a proof", theorems, keywords)
    return rows
