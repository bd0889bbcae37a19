"""The recorder as a callback for Lightning's `Trainer`."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from typing import Any

from ._callback import Recording

# Lightning comes under two names, and a trainer takes only the callbacks of its own.
if find_spec("lightning") is None or ("pytorch_lightning" in sys.modules and "lightning" not in sys.modules):
    from pytorch_lightning import Callback
else:
    from lightning.pytorch import Callback

__all__ = ["RecorderCallback"]


class RecorderCallback(Recording, Callback):  # type: ignore[misc]
    """Records a checkpoint at the start and after each epoch, and the smoothness across the optimizer's steps.

    Args:
        batches: The batches to measure on. Checkpoints use them all, and steps one each, in turn.
        folder: Receives the files, as from `Recorder`.
        loss_of: From the module and a batch to the mean loss. It should not log or update metrics.
        dump, every, size_of: As in `Recorder`.
    """

    def on_train_start(self, trainer: Any, pl_module: Any) -> None:
        self._begin(pl_module)
        self._recorder.checkpoint(trainer.current_epoch)

    def on_before_optimizer_step(self, trainer: Any, pl_module: Any, optimizer: Any) -> None:
        self._before_step(optimizer)

    def on_train_batch_end(self, trainer: Any, pl_module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        self._after_step()

    def on_train_epoch_end(self, trainer: Any, pl_module: Any) -> None:
        self._recorder.checkpoint(trainer.current_epoch + 1)
