"""Long calls let other threads run, show progress, and stop on Ctrl-C. Each call here would take hours."""

import io
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import boundcheck as bc

FEATURES = np.random.default_rng(0).normal(size=(20_000, 10))
ENDLESS: dict[str, Callable[[Path], Any]] = {
    r"verify: \d+%": lambda plot: bc.verify("3.1", T=10**7, runs=10**5, plot=plot),
    r"refute: \d+ s, \d+ trials": lambda plot: bc.refute("gd-convex", L=1, R=1, T=2, d=1, time=10**4, plot=plot),
    r"prove: proving": lambda plot: bc.prove("gd-convex", L=1, R=1, h=1, T=range(10, 5000), plot=plot),
    r"estimate: \d+ s": lambda plot: bc.estimate(
        data=(FEATURES, FEATURES[:, 0] > 0), loss="logistic", epochs=10**4, batch=range(1, 200), plot=plot
    ),
}


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def native_threads() -> int:
    return len(list(Path("/proc/self/task").iterdir()))


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
@pytest.mark.parametrize("progress", ENDLESS)
def test_ctrl_c_ends_the_work(progress: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    terminal, threads = Terminal(), native_threads()
    monkeypatch.setattr(sys, "stderr", terminal)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt() -> None:
        wait_for(lambda: re.search(progress, terminal.getvalue()))
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ENDLESS[progress](tmp_path / "plot.svg")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert re.search(progress, terminal.getvalue())
    assert wait_for(lambda: native_threads() <= threads)
    assert not list(tmp_path.iterdir())
    assert bc.refute("gd-any-step", T=2, d=1, trials=300).exit_code == 1


def wait_for(condition: Callable[[], object]) -> bool:
    """The limit only keeps a broken build from hanging the tests."""
    for _ in range(6000):
        if condition():
            return True
        time.sleep(0.02)
    return False


def test_ctrl_c_ends_the_command() -> None:
    words = [sys.executable, "-m", "boundcheck", "verify", "3.1", "T=1e7", "--runs", "1e6"]
    # A shell that runs these tests in the background has them ignore the signal.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr and process.stderr.readline().startswith("warning: at their full length")
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == -signal.SIGINT
        finally:
            process.kill()
            signal.signal(signal.SIGINT, handler)
