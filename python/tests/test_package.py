"""The files that are generated are current, and the installed package carries them."""

import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

import boundcheck as bc

INSTALLED = Path(bc.__file__).parent


@pytest.mark.parametrize(
    ("script", "file"), [("stubs", "python/src/boundcheck/_commands.pyi"), ("notices", "python/NOTICES.txt")]
)
def test_generated_files_are_current(script: str, file: str) -> None:
    is_current = subprocess.check_output([sys.executable, f"scripts/{script}.py"]) == Path(file).read_bytes()
    assert is_current, f"run `make {script}`"


def test_the_wheel_has_one_engine_its_stubs_and_its_notices() -> None:
    package = distribution("boundcheck")
    files = {file.name: file for file in package.files or []}
    assert package.requires is None
    assert "-abi3-" in (package.read_text("WHEEL") or "")
    assert [name for name, file in files.items() if (file.size or 0) > 1e6] == ["_native.abi3.so"]
    assert {"py.typed", "_commands.pyi", "_native.pyi", "LICENSE"} <= files.keys()
    notices = files["NOTICES.txt"].read_text()
    for needed in ("GMP", "MPFR", "\nrug ", "\npyo3 ", "GNU LESSER GENERAL PUBLIC", "GNU GENERAL PUBLIC LICENSE"):
        assert needed in notices
    assert "SIL OPEN FONT LICENSE" in notices


def test_the_packages_recorder_is_the_file_to_copy() -> None:
    assert (INSTALLED / "torch/_recorder.py").read_bytes() == Path("python/boundcheck_recorder.py").read_bytes()


def test_importing_brings_in_no_other_package() -> None:
    source = "import sys, boundcheck; print(*{'numpy', 'pandas', 'scipy', 'torch'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", source]).split() == []
