"""What a notebook shows, the example notebook, and the examples in the manual."""

import doctest
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
import pytest
from nbclient import NotebookClient

import boundcheck as bc
from conftest import Command

FALSE = "examples/missing-factor.yaml"
PLOTS: dict[str, Callable[[], Any]] = {
    "compute gd-convex L=1 R=1 T=10": lambda: bc.compute("gd-convex", L=1, R=1, T=10),
    f"verify {FALSE}": lambda: bc.verify(FALSE),
    "refute gd-any-step T=2 d=1 --trials 300": lambda: bc.refute("gd-any-step", T=2, d=1, trials=300),
    "prove gd-convex L=1 R=1 h=1 T=1,2": lambda: bc.prove("gd-convex", L=1, R=1, h=1, T=[1, 2]),
    "estimate --data examples/wdbc.csv --loss logistic --epochs 1": lambda: bc.estimate(
        data="examples/wdbc.csv", loss="logistic", epochs=1
    ),
}


@pytest.mark.parametrize("line", PLOTS)
def test_plots_are_the_command_lines(line: str, tmp_path: Path, command: Command) -> None:
    command(line, "--plot", tmp_path / "theirs.svg")
    plot = PLOTS[line]().plot()
    plot.save(tmp_path / "ours.svg")
    assert plot._repr_svg_().encode() == (tmp_path / "ours.svg").read_bytes() == (tmp_path / "theirs.svg").read_bytes()


@pytest.mark.parametrize("ending", ["png", "pdf"])
def test_a_plot_is_saved_as_its_name_asks(ending: str, tmp_path: Path) -> None:
    ours, theirs = tmp_path / f"ours.{ending}", tmp_path / f"theirs.{ending}"
    plot = bc.verify(FALSE, plot=theirs).plot()
    plot.save(ours)
    # The entries of a dictionary in the PDF, one to a line, come in no fixed order.
    assert sorted(ours.read_bytes().splitlines()) == sorted(theirs.read_bytes().splitlines())
    assert ending.upper().encode() in ours.read_bytes()[:5]
    with pytest.raises(bc.Error, match="must end in"):
        plot.save(tmp_path / "figure.jpg")


def test_a_plot_writes_no_file_again_and_is_of_these_rows(tmp_path: Path) -> None:
    theorem, junit = tmp_path / "mine.yaml", tmp_path / "results.xml"
    shutil.copy(FALSE, theorem)
    first, second = bc.verify(theorem, junit=junit), bc.verify(theorem)
    junit.unlink()
    first.plot()
    assert not junit.exists()
    theorem.write_text(theorem.read_text().replace("T: 20", "T: 21"))
    with pytest.raises(bc.Error, match="has changed"):
        second.plot()
    with pytest.raises(bc.Error, match="nothing to draw"):
        bc.show("3.1").plot()


def test_users_text_stays_text() -> None:
    text = "<script>*a*</script> | [b](c) &amp;"
    check = {"name": text, "problem": {"family": "separable", "shape": "huber", "x0": [1]}, "parameters": {"T": 1}}
    theorem = {"id": "mine", "extends": "gd-convex", "title": text, "checks": [check]}
    escaped = "&lt;script&gt;*a*&lt;/script&gt; | [b](c) &amp;amp;"
    table, statement = bc.verify(theorem)._repr_html_(), bc.show(theorem)._repr_html_()
    assert f"<td>{escaped}</td>" in table
    assert escaped in statement
    assert "<mfrac>" in statement
    assert "<script" not in table + statement


def test_a_frame_has_a_column_for_each_symbol() -> None:
    frame = bc.compute("gd-convex", L=2, R=1, T=[1, 2]).to_pandas()
    assert frame[["T", "L", "tune.max", "bound"]].to_numpy().tolist() == [
        [1, 2, 0.5, pytest.approx(1 / 3)],
        [2, 2, 0.5, 0.2],
    ]
    assert frame["L.basis"].tolist() == ["declared"] * 2
    clash = {
        "id": "c",
        "parameters": {"missing": {"type": "real"}},
        "claim": {"measure": "missing", "bound": "missing"},
    }
    assert bc.compute(clash, missing=3).to_pandas()[["parameters.missing", "missing"]].values.tolist() == [[3, []]]


def test_the_example_notebook_runs() -> None:
    notebook = nbformat.read("examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": "examples"}}).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = "".join(output.get("text/html", "") for output in outputs)
    for shown in ("<math", "<td>proved</td>", "<td>violated</td>", "<td>holds"):
        assert shown in pages
    assert any("image/svg+xml" in output for output in outputs)


def test_the_manuals_examples_give_what_is_shown() -> None:
    # An example's output ends at an empty line, and not at a fence.
    page = Path("docs/python.md").read_text(encoding="utf-8").replace("```", "\n")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert (result.failed, result.attempted > 10) == (0, True)
