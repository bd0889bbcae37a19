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

@type_check_only
class ComputeConditions(Record):
    holds: bool | Any
    skipped: bool
    text: str

@type_check_only
class ComputeConstants(Record):
    basis: str
    value: Number

@type_check_only
class ComputeTuneStretches(Record):
    max: Number
    min: Any

@type_check_only
class ComputeTune(Record):
    best: Number | Any
    best_fraction: Any
    feasible: bool
    max: Number
    min: Any
    name: str
    stretches: builtins.list[ComputeTuneStretches]

@type_check_only
class ComputeRow(Record):
    admissible: bool
    bites_from: Any
    bound: Number | Any
    bound_formula: str
    conditions: builtins.list[ComputeConditions]
    constants: dict[str, ComputeConstants]
    example: bool
    formulas: dict[str, Any]
    missed: Any
    missing: builtins.list[str]
    notes: builtins.list[Any]
    overridden: dict[str, Any]
    parameters: dict[str, Number]
    start: Any
    swept: builtins.list[Any]
    theorem: str
    tune: ComputeTune
    vacuous: bool
    values: dict[str, Any]

@type_check_only
class VerifyAssumptions(Record):
    name: str
    points: Number
    ratio: Number | Any
    reason: Any
    verdict: str
    witness: Any

@type_check_only
class VerifyConditions(Record):
    holds: bool
    skipped: bool
    text: str

@type_check_only
class VerifyConstants(Record):
    basis: str
    value: Number

@type_check_only
class VerifyProgress(Record):
    f_end: Number
    f_start: Number

@type_check_only
class VerifyProofWitness(Record):
    component: Any
    left: Number
    right: Number
    run: Number
    step: Number
    x: builtins.list[Number]

@type_check_only
class VerifyProof(Record):
    name: str
    points: Number
    ratio: Number | Any
    reason: str | Any
    verdict: str
    witness: VerifyProofWitness | Any

@type_check_only
class VerifyTuneStretches(Record):
    max: Number
    min: Any

@type_check_only
class VerifyTune(Record):
    best: Number
    best_fraction: Any
    feasible: bool
    max: Number
    min: Any
    name: str
    stretches: builtins.list[VerifyTuneStretches]

@type_check_only
class VerifyWitness(Record):
    file: Any
    gradients: Any
    iterates: Any
    problem: Any
    steps: Any

@type_check_only
class VerifyRow(Record):
    admissible: bool
    assumptions: builtins.list[VerifyAssumptions]
    bound: Number
    bound_depends_on_run: bool
    certificate: Any
    check: str
    claim_verdict: str
    conditions: builtins.list[VerifyConditions]
    constants: dict[str, VerifyConstants]
    expected: str
    formulas: dict[str, Any]
    interval: builtins.list[Number]
    least_constant: Any
    mean: Number
    measured: Number
    needed: Any
    parameters: dict[str, Number]
    progress: VerifyProgress
    proof: builtins.list[VerifyProof]
    ratio: Number
    reason: str
    rests_on: builtins.list[Any]
    runs: Number
    seed: Number
    slack: Number
    steps: Any
    swept: builtins.list[Any]
    theorem: str
    tune: VerifyTune
    vacuous: bool
    verdict: str
    warnings: builtins.list[Any]
    witness: VerifyWitness

@type_check_only
class RefuteConstants(Record):
    basis: str
    value: Number

@type_check_only
class RefuteProofWitness(Record):
    file: str
    indices: builtins.list[Any]
    left: Number
    line: str
    problem: Any
    ratio: Number
    reason: str
    right: Number

@type_check_only
class RefuteProof(Record):
    name: str
    ratio: Number
    verdict: str
    witness: RefuteProofWitness | Any

@type_check_only
class RefuteTerms(Record):
    needed: Number
    text: str

@type_check_only
class RefuteTrace(Record):
    gradient: builtins.list[Number]
    sides: builtins.list[Number]
    step: Number
    x: builtins.list[Number]

@type_check_only
class RefuteWitness(Record):
    file: str
    gradients: Any
    indices: builtins.list[Any]
    iterates: Any
    left: Number
    line: str
    problem: Any
    ratio: Number
    reason: str
    right: Number
    steps: Any

@type_check_only
class RefuteRow(Record):
    certificate: Any
    constants: dict[str, RefuteConstants]
    growth: Any
    long_run: Any
    notes: builtins.list[Any]
    parameters: dict[str, Number]
    proof: builtins.list[RefuteProof]
    ratio: Number
    terms: builtins.list[RefuteTerms]
    theorem: str
    trace: builtins.list[RefuteTrace]
    trials: Number
    verdict: str
    witness: RefuteWitness

@type_check_only
class ProveConstants(Record):
    basis: str
    value: Number

@type_check_only
class ProveProof(Record):
    name: str
    reason: str
    scope: str
    verdict: str

@type_check_only
class ProveWitness(Record):
    file: str
    gradients: Any
    iterates: Any
    problem: Any
    steps: Any

@type_check_only
class ProveWorstCase(Record):
    lower: Number
    upper: Number

@type_check_only
class ProveRow(Record):
    axioms: builtins.list[str]
    bound: Number
    certificate: str | Any
    check: Any
    claim: str
    claim_scope: str
    claim_verdict: str
    constant: Any
    constants: dict[str, ProveConstants]
    given: str
    parameters: dict[str, Number]
    proof: builtins.list[ProveProof]
    ratio: Number
    reason: str
    scope: str
    theorem: str
    values: dict[str, str]
    verdict: str
    witness: ProveWitness | Any
    worst_case: ProveWorstCase

@type_check_only
class EstimateConstants(Record):
    basis: str
    value: Number

@type_check_only
class EstimateRow(Record):
    batch: Number
    c2: Number
    constants: dict[str, EstimateConstants]
    cos_quantiles: builtins.list[Number]
    descent: Number
    grad_norm: Number
    label: str
    loo_mean_cos: Number
    loo_min_cos: Number
    loo_negative: Number
    loss: Number
    m: Number
    max_cos: Number
    max_norm: Number
    max_ratio: Number
    mean_cos: Number
    mean_ratio: Number
    min_cos: Number
    min_norm: Number
    min_ratio: Number
    negative: Number
    noise_cos: Number
    parameters: dict[str, Number]
    ratio_quantiles: builtins.list[Number]
    sigma: Number
    zero: Number

@type_check_only
class ShowStatement(Record):
    name: str
    part: str
    text: str

@type_check_only
class ShowRow(Record):
    statement: builtins.list[ShowStatement]
    theorem: str
    title: str

@type_check_only
class ListRow(Record):
    aliases: builtins.list[str]
    assume: builtins.list[str]
    checks: Number
    claim: str
    kind: str
    proved: str | Any
    proved_at: str | Any
    source: str
    theorem: str
    title: str

def list(
    *,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> Rows[ListRow]:
    """List the built-in theorems, lemmas and known-false claims.

    Gives a row for each.

    Keyword Args:
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

@overload
def show(
    theorem: Theorem,
    /,
    *,
    yaml: Literal[True],
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> str:
    """Print a theorem's statement, its symbols and its source.

    A notebook shows the result as typeset mathematics. With `yaml=True` it is the file's text.

    Keyword Args:
        yaml: Print the theorem's file.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

@overload
def show(
    theorem: Theorem,
    /,
    *,
    yaml: Literal[False] = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> Rows[ShowRow]:
    """Print a theorem's statement, its symbols and its source.

    A notebook shows the result as typeset mathematics. With `yaml=True` it is the file's text.

    Keyword Args:
        yaml: Print the theorem's file.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def compute(
    *theorems: Theorem,
    digits: Value | None = ...,
    target: Value | None = ...,
    constants: File | None = ...,
    plot: File | None = ...,
    report: File | None = ...,
    problem: File | None = ...,
    data: File | None = ...,
    loss: str | None = ...,
    label: Value | None = ...,
    drop: Value | None = ...,
    keep: Value | None = ...,
    weights: Value | None = ...,
    keep_labels: bool | None = ...,
    standardize: bool | None = ...,
    batch: Value | None = ...,
    l1: Value | None = ...,
    ridge: Value | None = ...,
    header: bool | str | None = ...,
    decimal: str | None = ...,
    keep_totals: bool | None = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
    values: Mapping[str, Value | None] | None = ...,
    **symbols: Value | None,
) -> Rows[ComputeRow]:
    """Work out a theorem's admissible step sizes, its best step and its bound, exactly.

    Gives a row for each theorem and combination of values. `data` is (X, y), a frame or a path.

    A theorem is a built-in id, a path, a dict, or the text of a theorem file. A keyword that is not listed below gives a
    symbol its value. A float means its shortest decimal, and a Fraction or text is exact. A list is a sweep, and
    [[1, 2]] is a vector. `values={..}` takes symbols whose names are also keywords.

    Keyword Args:
        digits: The significant digits to print: by default 6 in a table, and 17 in JSON and CSV.
        target: Find the least T whose bound is at most this. Several theorems are then ranked.
        constants: Constants that `estimate --out` saved. May be repeated.
        plot: Draw the results, at the width of a paper's column: as FILE.svg, FILE.png or FILE.pdf.
        report: Write the statement, the results and the plots as one page for a referee.
        problem: A problem file.
        data: A data set, as LIBSVM, ARFF or delimited text.
        loss: The loss on each row of the data. One of: logistic, least-squares, sigmoid, cauchy, poisson.
        label: The name or number of the label's column, by default one named label or target, or else the last.
        drop: Columns to leave out, by name or number.
        keep: Columns to use, though they look like row numbers or vary only by rounding.
        weights: A column of sample weights, by which the rows' losses are averaged.
        keep_labels: In regression, do not turn exactly two labels into -1 and +1.
        standardize: Give each column mean 0 and standard deviation 1.
        batch: The rows in one component, by default 1.
        l1: The regularizer W*sum(abs(x)).
        ridge: Add W*norm(x)^2/2 to every component.
        header: Whether the first row is a header. One of: yes, no.
        decimal: The decimal mark. One of: point, comma.
        keep_totals: Read rows that look like totals as data.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def verify(
    *theorems: Theorem,
    runs: Value | None = ...,
    error_level: Value | None = ...,
    proof_points: Value | None = ...,
    run_anyway: bool | None = ...,
    shard: Value | None = ...,
    out: File | None = ...,
    baseline: File | None = ...,
    save_baseline: File | None = ...,
    tolerance: Value | None = ...,
    junit: File | None = ...,
    plot: File | None = ...,
    report: File | None = ...,
    problem: File | None = ...,
    data: File | None = ...,
    loss: str | None = ...,
    label: Value | None = ...,
    drop: Value | None = ...,
    keep: Value | None = ...,
    weights: Value | None = ...,
    keep_labels: bool | None = ...,
    standardize: bool | None = ...,
    batch: Value | None = ...,
    l1: Value | None = ...,
    ridge: Value | None = ...,
    header: bool | str | None = ...,
    decimal: str | None = ...,
    keep_totals: bool | None = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
    values: Mapping[str, Value | None] | None = ...,
    **symbols: Value | None,
) -> Rows[VerifyRow]:
    """Run a theorem's checks over many seeds, and give each a verdict.

    Gives a row for each check. One that is violated has a `witness`. `data` is (X, y), a frame or a path.

    A theorem is a built-in id, a path, a dict, or the text of a theorem file. A keyword that is not listed below gives a
    symbol its value. A float means its shortest decimal, and a Fraction or text is exact. A list is a sweep, and
    [[1, 2]] is a vector. `values={..}` takes symbols whose names are also keywords.

    Keyword Args:
        runs: A fixed number of runs. By default they double from 2048 until the verdict is settled, up to 65536.
        error_level: The chance allowed of a false `violated`, over the whole command [default: 1e-6].
        proof_points: The iterates at which to check each proof line. By default, all in a small check and a sample
            in a long one.
        run_anyway: Run the method even where an assumption or a condition fails. The verdict stays not-applicable.
        shard: Make only the I-th of K shares of the runs, and leave the verdicts to `merge`.
        out: Where a shard writes its part.
        baseline: Compare with a saved baseline or an earlier `--format json`, and exit with 1 if a statement or a
            result has changed.
        save_baseline: Write a baseline: the statements, and those parts of the results that --baseline compares.
        tolerance: The share by which a result may move from the baseline, besides any sampling error [default:
            1e-6].
        junit: Write the verdicts, and any changes from the baseline, as JUnit XML.
        plot: Draw the results, at the width of a paper's column: as FILE.svg, FILE.png or FILE.pdf.
        report: Write the statement, the results and the plots as one page for a referee.
        problem: A problem file.
        data: A data set, as LIBSVM, ARFF or delimited text.
        loss: The loss on each row of the data. One of: logistic, least-squares, sigmoid, cauchy, poisson.
        label: The name or number of the label's column, by default one named label or target, or else the last.
        drop: Columns to leave out, by name or number.
        keep: Columns to use, though they look like row numbers or vary only by rounding.
        weights: A column of sample weights, by which the rows' losses are averaged.
        keep_labels: In regression, do not turn exactly two labels into -1 and +1.
        standardize: Give each column mean 0 and standard deviation 1.
        batch: The rows in one component, by default 1.
        l1: The regularizer W*sum(abs(x)).
        ridge: Add W*norm(x)^2/2 to every component.
        header: Whether the first row is a header. One of: yes, no.
        decimal: The decimal mark. One of: point, comma.
        keep_totals: Read rows that look like totals as data.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def refute(
    *theorems: Theorem,
    trials: Value | None = ...,
    time: Value | None = ...,
    shard: Value | None = ...,
    out: File | None = ...,
    trace: bool | None = ...,
    plot: File | None = ...,
    report: File | None = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
    values: Mapping[str, Value | None] | None = ...,
    **symbols: Value | None,
) -> Rows[RefuteRow]:
    """Search for a counterexample, from the statement alone.

    Gives a row for each search. Its `witness` has the `steps`, `iterates` and `gradients` of its run as arrays.

    A theorem is a built-in id, a path, a dict, or the text of a theorem file. A keyword that is not listed below gives a
    symbol its value. A float means its shortest decimal, and a Fraction or text is exact. A list is a sweep, and
    [[1, 2]] is a vector. `values={..}` takes symbols whose names are also keywords.

    Keyword Args:
        trials: Stop after at most this many candidates, with no time limit unless --time is given.
        time: Stop after this long for each theorem [default: 10].
        shard: Make only the I-th of K shares of the trials, and leave the result to `merge`.
        out: Write the counterexample as a theorem file, which `verify` replays; or with --shard, the part.
        trace: Print the iterates, the gradients and both sides, step by step.
        plot: Draw the results, at the width of a paper's column: as FILE.svg, FILE.png or FILE.pdf.
        report: Write the statement, the results and the plots as one page for a referee.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def prove(
    *theorems: Theorem,
    time: Value | None = ...,
    out: File | None = ...,
    check: File | None = ...,
    baseline: File | None = ...,
    save_baseline: File | None = ...,
    tolerance: Value | None = ...,
    junit: File | None = ...,
    plot: File | None = ...,
    report: File | None = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
    values: Mapping[str, Value | None] | None = ...,
    **symbols: Value | None,
) -> Rows[ProveRow]:
    """Search for a proof, and check it in exact arithmetic.

    Gives a row for each theorem and combination of values, with a `certificate` or a `witness` if it is settled.

    A theorem is a built-in id, a path, a dict, or the text of a theorem file. A keyword that is not listed below gives a
    symbol its value. A float means its shortest decimal, and a Fraction or text is exact. A list is a sweep, and
    [[1, 2]] is a vector. `values={..}` takes symbols whose names are also keywords.

    Keyword Args:
        time: Give up after about this long for each row [default: 60].
        out: Write the certificate; or if the theorem is violated, the counterexample as a theorem file.
        check: Check a certificate, with no search.
        baseline: Compare with a saved baseline or an earlier `--format json`, and exit with 1 if a statement or a
            result has changed.
        save_baseline: Write a baseline: the statements, and those parts of the results that --baseline compares.
        tolerance: The share by which a result may move from the baseline, besides any sampling error [default:
            1e-6].
        junit: Write the verdicts, and any changes from the baseline, as JUnit XML.
        plot: Draw the results, at the width of a paper's column: as FILE.svg, FILE.png or FILE.pdf.
        report: Write the statement, the results and the plots as one page for a referee.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def estimate(
    *,
    data: File | None = ...,
    gradients: File | None = ...,
    log: File | None = ...,
    batch: Value | None = ...,
    eta: Value | None = ...,
    out: File | None = ...,
    plot: File | None = ...,
    loss: str | None = ...,
    label: Value | None = ...,
    drop: Value | None = ...,
    keep: Value | None = ...,
    weights: Value | None = ...,
    keep_labels: bool | None = ...,
    standardize: bool | None = ...,
    alpha: Value | None = ...,
    epochs: Value | None = ...,
    tensor: Value | None = ...,
    grad_norm_column: Value | None = ...,
    smoothness_column: Value | None = ...,
    lr_column: Value | None = ...,
    header: bool | str | None = ...,
    decimal: str | None = ...,
    keep_totals: bool | None = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> Rows[EstimateRow]:
    """Measure constants and assumptions on a data set or on a recorded training run.

    Gives a row for each checkpoint. `data` may be (X, y) or a frame, `gradients` arrays, and `log` frames.

    Keyword Args:
        data: Train on this data set with clipped SGD, and measure at each epoch.
        gradients: Dumps with a row for each batch's gradient, one a checkpoint: .npy, .npz or .safetensors.
        log: Logs in CSV or JSON: scalars for each batch, or gradient norm and smoothness for each step.
        batch: The rows of the data or of a dump in one batch, by default 1.
        eta: The clipping threshold, at which descent is judged; with --data by default 0.25.
        out: Save the constants, at the first batch size, for `compute --constants`.
        plot: Draw the cosines, the norms and the envelope: as FILE.svg, FILE.png or FILE.pdf.
        loss: The loss on each row of the data. One of: logistic, least-squares, sigmoid, cauchy, poisson.
        label: The name or number of the label's column, by default one named label or target, or else the last.
        drop: Columns to leave out, by name or number.
        keep: Columns to use, though they look like row numbers or vary only by rounding.
        weights: A column of sample weights, by which the rows' losses are averaged.
        keep_labels: In regression, do not turn exactly two labels into -1 and +1.
        standardize: Give each column mean 0 and standard deviation 1.
        alpha: The step size, by default one over the mean squared norm of a row.
        epochs: The epochs to train for; 0 measures the start alone. By default 10.
        tensor: The array of gradients in a dump that has several, or those of its layers as A,B or PREFIX*.
        grad_norm_column: The name or number of the log's column of gradient norms, if not grad_norm.
        smoothness_column: The same for local smoothness, if not smoothness.
        lr_column: The same for the learning rate, if not lr.
        header: Whether the first row is a header. One of: yes, no.
        decimal: The decimal mark. One of: point, comma.
        keep_totals: Read rows that look like totals as data.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def merge(
    *parts: File,
    out: File | None = ...,
    trace: bool | None = ...,
    baseline: File | None = ...,
    save_baseline: File | None = ...,
    tolerance: Value | None = ...,
    junit: File | None = ...,
    plot: File | None = ...,
    report: File | None = ...,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> Rows[Any]:
    """Join the parts of a sharded verify or refute, and give what the single command would have.

    Gives the rows of `verify` or of `refute`.

    Keyword Args:
        out: Of refute: write the counterexample as a theorem file.
        trace: Of refute: print the iterates, the gradients and both sides.
        baseline: Compare with a saved baseline or an earlier `--format json`, and exit with 1 if a statement or a
            result has changed.
        save_baseline: Write a baseline: the statements, and those parts of the results that --baseline compares.
        tolerance: The share by which a result may move from the baseline, besides any sampling error [default:
            1e-6].
        junit: Write the verdicts, and any changes from the baseline, as JUnit XML.
        plot: Draw the results, at the width of a paper's column: as FILE.svg, FILE.png or FILE.pdf.
        report: Write the statement, the results and the plots as one page for a referee.
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def new(
    id: str,
    /,
    *,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> str:
    """Write ID.yaml, a commented theorem file that verifies as it stands.

    Gives the message that the command line prints.

    Keyword Args:
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """

def schema(
    *,
    format: str | None = ...,
    verbose: bool | None = ...,
    seed: Value | None = ...,
    threads: Value | None = ...,
) -> str:
    """Print the JSON Schema of theorem files, for editors.

    Gives it as text.

    Keyword Args:
        format: How to print the results. One of: table, json, csv, markdown, latex. By default table.
        verbose: Give every row of a table its detail, and not only those that failed.
        seed: The seed of all randomness. By default 0.
        threads: The threads to use, by default one for each core. The results do not depend on it.
    """
