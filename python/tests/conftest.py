"""The tests run on the installed package. BOUNDCHECK names the binary that Cargo built, to compare it with."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
Command = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)


@pytest.fixture
def command() -> Command:
    def run(line: str, *more: object) -> subprocess.CompletedProcess[str]:
        words = [os.environ.get("BOUNDCHECK", "boundcheck"), *line.split(), *map(str, more)]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    return run
