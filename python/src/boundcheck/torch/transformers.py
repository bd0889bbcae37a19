"""The recorder as a callback for the `Trainer` of Hugging Face's transformers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any

import torch
from transformers import TrainerCallback

from ._callback import Recording
from ._recorder import count_examples

__all__ = ["RecorderCallback"]


def _own_loss(model: Any, batch: Any) -> torch.Tensor:
    outputs = model(**batch)
    loss = outputs.get("loss") if isinstance(outputs, dict) else outputs[0]
    if not isinstance(loss, torch.Tensor) or loss.numel() != 1:
        raise ValueError("the model gives no loss on these batches: add their labels, or pass loss_of")
    return loss


class RecorderCallback(Recording, TrainerCallback):  # type: ignore[misc]
    """Records a checkpoint at the start and after each epoch, and the smoothness across the optimizer's steps.

    Args:
        batches: The batches to measure on, as the collator gives them. Checkpoints use them all, and steps one each.
        folder: Receives the files, as from `Recorder`.
        loss_of: From the model and a batch to the mean loss. By default it is the loss that the model itself gives,
            so pass one if the trainer has a loss of its own.
        dump, every, size_of: As in `Recorder`.
    """

    def __init__(
        self,
        batches: Iterable[Any],
        folder: str | PathLike[str],
        loss_of: Callable[[Any, Any], torch.Tensor] = _own_loss,
        *,
        dump: bool = False,
        every: int = 1,
        size_of: Callable[[Any], int] = count_examples,
    ) -> None:
        super().__init__(batches, folder, loss_of, dump=dump, every=every, size_of=size_of)

    def on_train_begin(self, args: Any, state: Any, control: Any, *, model: Any, **_: Any) -> None:
        if args.label_smoothing_factor and self._loss_of is _own_loss:
            raise ValueError("with label smoothing the trainer's loss is not the model's own: pass loss_of")
        self._begin(model)
        self._checkpoint(model, math.floor(state.epoch or 0))

    def on_pre_optimizer_step(self, args: Any, state: Any, control: Any, *, optimizer: Any, **_: Any) -> None:
        self._before_step(optimizer)

    def on_optimizer_step(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._after_step()

    def on_epoch_end(self, args: Any, state: Any, control: Any, *, model: Any, **_: Any) -> None:
        # An epoch that had no step leaves the weights, and the count, where they were.
        if (epochs := math.ceil(state.epoch or 0)) > self._last:
            self._checkpoint(model, epochs)

    def _checkpoint(self, model: torch.nn.Module, epochs: int) -> None:
        """The trainer sets the model to train only as each step begins, and evaluation sets it back."""
        modes = [(module, module.training) for module in model.modules()]
        try:
            model.train()
            self._recorder.checkpoint(epochs)
        finally:
            for module, mode in modes:
                module.training = mode
        self._last = epochs
