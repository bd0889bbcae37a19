"""A recorder that is driven by a trainer's events, whichever library they come from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from os import PathLike
from typing import Any

import torch

from ._recorder import Recorder, count_examples, moved


class Recording:
    """Takes the arguments of `Recorder`, but for the model, which is known only when training begins."""

    def __init__(
        self,
        batches: Iterable[Any],
        folder: str | PathLike[str],
        loss_of: Callable[[Any, Any], torch.Tensor],
        *,
        dump: bool = False,
        every: int = 1,
        size_of: Callable[[Any], int] = count_examples,
    ) -> None:
        self._batches, self._folder, self._loss_of = batches, folder, loss_of
        self._dump, self._every, self._size_of = dump, every, size_of
        self._step: ExitStack | None = None

    def _begin(self, model: torch.nn.Module) -> None:
        def loss_of(batch: Any) -> torch.Tensor:
            return self._loss_of(model, moved(batch, next(model.parameters()).device))

        self._recorder = Recorder(
            model, loss_of, self._batches, self._folder, dump=self._dump, every=self._every, size_of=self._size_of
        )
        # An iterator cannot be read again for a second `fit`.
        self._batches = self._recorder.batches
        self._steps, self._step = 0, None

    def _before_step(self, optimizer: torch.optim.Optimizer | None) -> None:
        """Several calls before one `_after_step`, as from several optimizers, make one step."""
        if self._step is None:
            # A step may rest on many batches, or on those of many processes. So ours take turns to measure it.
            batches = self._recorder.batches
            batch = batches[self._steps // self._every % len(batches)]
            self._steps, self._step = self._steps + 1, ExitStack()
            self._step.enter_context(self._recorder.step(batch, optimizer))

    def _after_step(self) -> None:
        step, self._step = self._step, None
        if step is not None:
            step.close()
