"""Waiting for native work: with its notes and its progress on stderr, and with an ear for Ctrl-C."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Answer, Call

# In seconds: how often Python gets to handle signals, when progress starts to show, and how long stopping may take.
_TICK = 0.1
_PATIENCE = 0.5
_GRACE = 1.0


class _Status:
    """One line on stderr, which is written over."""

    def __init__(self) -> None:
        self._shown = ""
        self._is_watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)

    def show(self, line: str) -> None:
        if self._is_watched and line != self._shown:
            sys.stderr.write(f"\r{line:{len(self._shown)}}" + ("" if line else "\r"))
            sys.stderr.flush()
            self._shown = line

    def say(self, messages: list[str]) -> None:
        for message in messages:
            self.show("")
            print(message, file=sys.stderr)


def answer(command: str, call: Call, *, redraw: bool = False) -> Answer:
    """Whatever a signal's handler raises, such as KeyboardInterrupt, stops the work."""
    status, began = _Status(), time.monotonic()
    run = call.start(redraw)
    try:
        while (found := run.wait(_TICK)) is None:
            status.say(run.messages())
            if (elapsed := time.monotonic() - began) > _PATIENCE:
                status.show(f"{command}: {run.progress() or f'{elapsed:.0f} s'}")
    except BaseException:
        run.stop(_GRACE)
        raise
    finally:
        status.show("")
        status.say(run.messages())
    return found
