"""Records what `boundcheck estimate` needs from a PyTorch training run.

Import `Recorder` from `boundcheck.torch`, or copy this one file next to your training script. Then add three lines::

    recorder = Recorder(model, loss_of, batches, "recording")
    for epoch in range(epochs):
        recorder.checkpoint(epoch)
        for batch in loader:
            ...
            with recorder.step(batch, optimizer):
                optimizer.step()

Then run `boundcheck estimate --log recording/scalars.csv recording/steps.csv`.

The recorder holds a few vectors of the model's size, however many batches there are. It leaves the
parameters, their `.grad`, the buffers (such as BatchNorm's statistics) and the random state as they were.
It measures in the parameters' own precision, whatever autocast and GradScaler do in training. Of several
processes, only the first records.
"""

from __future__ import annotations

import copy
import csv
import random
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
import torch.utils.checkpoint
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

__all__ = ["Recorder", "count_examples"]

Batch = TypeVar("Batch")

_SCALAR_COLUMNS = ("checkpoint", "batch", "n_examples", "grad_norm", "dot_full", "full_grad_norm", "loss")
_STEP_COLUMNS = ("step", "lr", "loss", "grad_norm", "step_norm", "smoothness")


def count_examples(batch: Any) -> int:
    """The length of the first tensor in a batch, which may be a tensor, a tuple, a list or a mapping."""
    if isinstance(batch, torch.Tensor):
        return len(batch)
    if isinstance(batch, Mapping):
        return count_examples(list(batch.values()))
    if isinstance(batch, (tuple, list)) and batch:
        return count_examples(next((part for part in batch if isinstance(part, torch.Tensor)), batch[0]))
    raise TypeError(f"cannot count the examples in a {type(batch).__name__}: pass size_of to the Recorder")


class Recorder(Generic[Batch]):
    """Writes batch gradients at checkpoints, and local smoothness at steps, into one folder.

    Args:
        model: Its parameters that require a gradient are recorded, in the mode (train or eval) it is in.
        loss_of: The model's mean loss on a batch.
        batches: The batches that checkpoints measure. They must be the same at each pass, so anything
            but a sequence (a DataLoader, for one) is read into a list once.
        folder: Receives `scalars.csv`, `steps.csv` and `gradients_LABEL.npy`, replacing earlier ones.
        dump: Whether checkpoints also save the gradients themselves, a row for each batch.
        every: `step` measures one step in this many, at the cost of two more gradients.
        size_of: The number of examples that a batch's loss is the mean of.

    Attributes:
        batches: Those that checkpoints measure.
    """

    def __init__(
        self,
        model: torch.nn.Module,
        loss_of: Callable[[Batch], torch.Tensor],
        batches: Iterable[Batch],
        folder: str | PathLike[str],
        *,
        dump: bool = False,
        every: int = 1,
        size_of: Callable[[Batch], int] = count_examples,
    ) -> None:
        if every < 1:
            raise ValueError(f"every must be at least 1, not {every}")
        _check_model(model)
        with _RandomState.now().replayed():
            self.batches: Sequence[Batch] = batches if isinstance(batches, Sequence) else _read(batches)
            self._sizes = [size_of(batch) for batch in self.batches]
        if min(self._sizes, default=0) < 1:
            raise ValueError("there must be at least one batch, and no empty one")
        self._model, self._loss_of = model, loss_of
        self._folder, self._dump, self._every = Path(folder), dump, every
        self._steps = 0
        self._labels: set[str] = set()
        self._started: set[str] = set()
        if _records_here():
            self._folder.mkdir(parents=True, exist_ok=True)

    def checkpoint(self, label: int | str) -> None:
        """Measures every batch at the present weights, in two passes."""
        if str(label) in self._labels:
            raise ValueError(f"checkpoint {label} is already recorded: give each a label of its own")
        if not _records_here():
            return
        # Both passes start from one random state, so each batch meets the same dropout masks in both.
        state = _RandomState.now()
        full = torch.zeros(sum(map(_size, self._parameters())), dtype=torch.float64)
        examples = sum(self._sizes)
        with self._dump_file(label, len(full)) as write_row, self._isolated(state):
            for batch, size in zip(self.batches, self._sizes, strict=True):
                gradient = self._gradient(batch)[1]
                full.add_(gradient, alpha=size / examples)
                # Weighted, the rows average to the full gradient even if the batches differ in size.
                write_row(gradient.mul_(size * len(self._sizes) / examples))
        full_norm = float(full.norm())
        rows = []
        with self._isolated(state):
            for index, (batch, size) in enumerate(zip(self.batches, self._sizes, strict=True)):
                loss, gradient = self._gradient(batch)
                rows.append((label, index, size, float(gradient.norm()), float(gradient @ full), full_norm, loss))
        self._append("scalars.csv", _SCALAR_COLUMNS, rows)
        self._labels.add(str(label))

    @contextmanager
    def step(self, batch: Batch, optimizer: torch.optim.Optimizer | None = None) -> Iterator[None]:
        """Wraps an optimizer's step, and measures how the gradient of `batch` changes across it.

        Both ends use the same batch and the same dropout masks. Otherwise noise would pass for curvature.
        With an `optimizer`, its learning rate is logged too. A step that moves nothing, such as one that
        GradScaler skips, has no smoothness.
        """
        number, self._steps = self._steps, self._steps + 1
        if number % self._every or not _records_here():
            yield
            return
        rate = float(optimizer.param_groups[0]["lr"]) if optimizer else ""
        state = _RandomState.now()
        with self._isolated(state):
            start = _flatten(self._parameters())
            loss, before = self._gradient(batch)
        yield
        with self._isolated(state):
            length = float(start.sub_(_flatten(self._parameters())).norm())
            smoothness = float(self._gradient(batch)[1].sub_(before).norm()) / length if length else ""
        self._append("steps.csv", _STEP_COLUMNS, [(number, rate, loss, float(before.norm()), length, smoothness)])

    def _parameters(self) -> list[torch.nn.Parameter]:
        return [parameter for parameter in self._model.parameters() if parameter.requires_grad]

    def _gradient(self, batch: Batch) -> tuple[float, torch.Tensor]:
        """The loss and its gradient. Unlike `backward`, this does not touch `.grad`."""
        with torch.enable_grad():
            loss = self._loss_of(batch)
            _check_graph(loss)
            parts = torch.autograd.grad(loss, self._parameters(), materialize_grads=True)
        return float(loss.detach()), _flatten(parts)

    @contextmanager
    def _isolated(self, state: _RandomState) -> Iterator[None]:
        """Makes the model a plain function of its weights, from the given random state, and then puts all back."""
        with ExitStack() as undo:
            undo.enter_context(torch.inference_mode(False))
            for module in self._model.modules():
                for name, buffer in list(module.named_buffers(recurse=False, remove_duplicate=False)):
                    _replace(undo, module, name, buffer.clone())
                if _has_max_norm(module):
                    _renormalize(undo, module)
            _leave_out_training_aids(undo, {parameter.device.type for parameter in self._model.parameters()})
            undo.enter_context(state.replayed())
            undo.enter_context(_unchanged(self._model))
            yield

    @contextmanager
    def _dump_file(self, label: int | str, width: int) -> Iterator[Callable[[torch.Tensor], object]]:
        """Gives a function that appends a row. The file gets its name only once it is whole."""
        if not self._dump:
            yield lambda _: None
            return
        doubles = any(parameter.dtype in (torch.float64, torch.complex128) for parameter in self._parameters())
        kind = "<f8" if doubles else "<f4"
        name = f"{label:03}" if isinstance(label, int) else label
        partial = self._folder / f"gradients_{name}.partial"
        try:
            with partial.open("wb") as file:
                header = {"descr": kind, "fortran_order": False, "shape": (len(self._sizes), width)}
                np.lib.format.write_array_header_1_0(file, header)
                yield lambda row: file.write(row.numpy().astype(kind, copy=False).data)
            partial.replace(partial.with_suffix(".npy"))
        finally:
            partial.unlink(missing_ok=True)

    def _append(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        started = name in self._started
        with (self._folder / name).open("a" if started else "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows if started else [columns, *rows])
        self._started.add(name)


def _size(tensor: torch.Tensor) -> int:
    return tensor.numel() * (2 if tensor.is_complex() else 1)


def _flatten(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    """A copy as one vector of doubles on the CPU, where sums of millions of terms keep their digits.

    A complex number is two entries: its real part, and then its imaginary part.
    """
    sizes = [_size(tensor) for tensor in tensors]
    vector = torch.empty(sum(sizes), dtype=torch.float64)
    for part, tensor in zip(vector.split(sizes), tensors, strict=True):
        dense = tensor.detach().to_dense().cpu()
        part.copy_((torch.view_as_real(dense.resolve_conj()) if dense.is_complex() else dense).reshape(-1))
    return vector


def moved(value: Any, device: torch.device | int) -> Any:
    """A batch with its tensors on this device."""
    if isinstance(value, dict):
        value = copy.copy(value)
        value.update({key: moved(part, device) for key, part in value.items()})
    elif isinstance(value, (tuple, list)) and not hasattr(value, "to"):
        parts = [moved(part, device) for part in value]
        value = type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
    elif hasattr(value, "to"):
        value = value.to(device)
    return value


def _processes() -> int:
    is_distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
    return torch.distributed.get_world_size() if is_distributed else 1


def _records_here() -> bool:
    """Every process of DistributedDataParallel has the same weights, so the first speaks for all."""
    return _processes() == 1 or torch.distributed.get_rank() == 0


def _has_max_norm(module: torch.nn.Module) -> bool:
    if not isinstance(module, (torch.nn.Embedding, torch.nn.EmbeddingBag)) or module.max_norm is None:
        return False
    # A weight that is worked out anew for each lookup can be shortened at no harm.
    return "weight" in dict(module.named_parameters(recurse=False))


def _check_model(model: torch.nn.Module) -> None:
    parameters = [parameter for _, parameter in model.named_parameters(remove_duplicate=False)]
    for name, module in model.named_modules():
        place = f"`{name}`" if name else "the model"
        if any(kind.__name__ in ("FullyShardedDataParallel", "FSDPModule") for kind in type(module).__mro__):
            raise ValueError(f"{place} is sharded by FSDP, and the recorder needs the whole model in one process")
        if isinstance(module, torch.nn.SyncBatchNorm) and _processes() > 1:
            raise ValueError(f"{place} is a SyncBatchNorm, so the loss of a batch depends on the other processes")
        if _has_max_norm(module) and sum(parameter is module.weight for parameter in parameters) > 1:
            raise ValueError(
                f"{place} has a max_norm and shares its weight, so the loss depends on which rows were looked up before"
            )
    if any(own.requires_grad and own.dtype in (torch.float16, torch.bfloat16) for own in parameters):
        warnings.warn("with 16-bit parameters, rounding can pass for curvature across a step", stacklevel=3)


def _check_graph(loss: torch.Tensor) -> None:
    """PyTorch's own reentrant checkpoints are replaced. Another library's would hide its parameters' gradients."""
    seen, nodes = set(), [loss.grad_fn]
    while nodes:
        if (node := nodes.pop()) is not None and node not in seen:
            if "checkpoint" in node.name().lower():
                raise RuntimeError(
                    f"{node.name()} is a reentrant checkpoint, whose gradients torch.autograd.grad cannot see: "
                    "use torch.utils.checkpoint"
                )
            seen.add(node)
            nodes.extend(earlier for earlier, _ in node.next_functions)


def _replace(undo: ExitStack, owner: object, name: str, value: object) -> None:
    """Sets an attribute until `undo` closes."""
    if isinstance(owner, type) and name not in vars(owner):
        undo.callback(delattr, owner, name)
    else:
        undo.callback(setattr, owner, name, vars(owner)[name] if isinstance(owner, type) else getattr(owner, name))
    setattr(owner, name, value)


def _renormalize(undo: ExitStack, embedding: Any) -> None:
    """With `max_norm`, a lookup shortens its rows in place. Here all rows are shortened at once, in a copy."""
    weight = embedding.weight.detach().clone()
    rows = torch.arange(len(weight), device=weight.device)
    torch.nn.functional.embedding(rows, weight, max_norm=embedding.max_norm, norm_type=embedding.norm_type)
    _replace(undo, embedding.weight, "data", weight)
    _replace(undo, embedding, "max_norm", None)


def _leave_out_training_aids(undo: ExitStack, devices: set[str]) -> None:
    """Turns off what only makes training cheaper. `loss_of` may use these anywhere, so their classes are changed."""

    def recomputed(function: Callable[..., Any], preserve_rng_state: bool, *inputs: Any) -> Any:
        checkpoint = torch.utils.checkpoint.checkpoint
        return checkpoint(function, *inputs, use_reentrant=False, preserve_rng_state=preserve_rng_state)

    def in_this_process(wrapper: DistributedDataParallel, *inputs: Any, **named: Any) -> Any:
        if wrapper.device_ids:
            inputs, named = moved((inputs, named), wrapper.device_ids[0])
        return wrapper.module(*inputs, **named)

    # Sixteen bits cannot resolve how a gradient changes across one step, and autocast's cache outlives the step.
    for device in {"cpu"} | (devices & {"cuda", "mps", "xpu"}):
        undo.enter_context(torch.autocast(device, enabled=False))
    _replace(undo, torch.autocast, "__enter__", lambda self: self)
    _replace(undo, torch.autocast, "__exit__", lambda self, *_: False)
    _replace(undo, getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler), "scale", lambda self, outputs: outputs)
    # A reentrant checkpoint calls `backward` itself, which writes to `.grad`.
    _replace(undo, torch.utils.checkpoint.CheckpointFunction, "apply", staticmethod(recomputed))
    # The wrapper's forward pass talks to the other processes, and then expects a `backward`.
    _replace(undo, DistributedDataParallel, "forward", in_this_process)
    # Compiled code has all of these built in.
    if "torch._dynamo" in sys.modules and hasattr(torch.compiler, "set_stance"):
        undo.enter_context(torch.compiler.set_stance("force_eager"))


@contextmanager
def _unchanged(model: torch.nn.Module) -> Iterator[None]:
    """Refuses a forward pass that changes the weights, after putting them back."""
    trained = [(name, own) for name, own in model.named_parameters() if own.requires_grad]
    saved = [own.detach().to("cpu", copy=True) for _, own in trained]
    changed = []
    try:
        yield
    finally:
        for (name, own), old in zip(trained, saved, strict=True):
            now = own.detach().cpu()
            if not torch.equal(now, old) and not torch.allclose(now, old, rtol=0, atol=0, equal_nan=True):
                own.data.copy_(old)
                changed.append(name)
    if changed:
        raise RuntimeError(f"the forward pass changes `{changed[0]}`, so the batches are not measured at one point")


def _read(batches: Iterable[Batch]) -> list[Batch]:
    """Reads a DataLoader without changing the batches that it will give in training."""
    batch_sampler = getattr(batches, "batch_sampler", None)
    parts = [batches, getattr(batches, "sampler", None), batch_sampler, getattr(batch_sampler, "sampler", None)]
    if any(getattr(part, count, 1) > 1 for part in parts for count in ("num_replicas", "num_processes")):
        raise ValueError(
            "these batches are one process's share, so their mean is not the full gradient: "
            "give the recorder a loader without a DistributedSampler"
        )
    if isinstance(batches, DataLoader) and batches.persistent_workers:
        # Persistent workers are seeded once and then keep their random state, so they must not start here.
        batches = copy.copy(batches)
        vars(batches).update(persistent_workers=False, _iterator=None)
    with ExitStack() as undo:
        for generator in (getattr(part, "generator", None) for part in parts):
            if isinstance(generator, torch.Generator):
                undo.callback(generator.set_state, generator.get_state())
        return list(batches)


@dataclass(frozen=True)
class _RandomState:
    """The global generators of Python, NumPy and PyTorch."""

    python: tuple[Any, ...]
    numpy: Any
    cpu: torch.Tensor
    cuda: list[torch.Tensor]
    mps: torch.Tensor | None

    @classmethod
    def now(cls) -> _RandomState:
        cuda = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []
        mps = torch.mps.get_rng_state() if torch.backends.mps.is_available() else None
        return cls(random.getstate(), np.random.get_state(), torch.get_rng_state(), cuda, mps)

    def restore(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        torch.set_rng_state(self.cpu)
        torch.cuda.set_rng_state_all(self.cuda)
        if self.mps is not None:
            torch.mps.set_rng_state(self.mps)

    @contextmanager
    def replayed(self) -> Iterator[None]:
        """Starts from this state, and afterwards returns to the one that it found."""
        found = _RandomState.now()
        self.restore()
        try:
            yield
        finally:
            found.restore()
