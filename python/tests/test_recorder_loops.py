"""The recorder in the training loops that people write. Each is compared with a plain loop on a plain model."""

import copy
import csv
import random
import subprocess
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader, Dataset, DistributedSampler, RandomSampler

import boundcheck as bc
from boundcheck.torch import Recorder

torch.set_num_threads(1)

Loss = Callable[[Any], torch.Tensor]


def column(path: Path, name: str) -> list[float]:
    with path.open(newline="") as file:
        return [float(row[name]) if row[name] else np.nan for row in csv.DictReader(file)]


def network() -> tuple[nn.Sequential, list[Any]]:
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 1))
    return model, [(torch.randn(size, 4), torch.randn(size, 1)) for size in (5, 5, 2)]


def squared_error(model: Callable[[torch.Tensor], torch.Tensor]) -> Loss:
    return lambda batch: (model(batch[0]).float() - batch[1]).square().mean()


def flat(tensors: Any) -> torch.Tensor:
    return torch.cat([tensor.detach().flatten() for tensor in tensors]).double()


def gradient(plain: nn.Module, loss_of: Loss, batch: Any, point: torch.Tensor) -> tuple[float, torch.Tensor]:
    nn.utils.vector_to_parameters(point.float(), plain.parameters())
    plain.zero_grad()
    loss = loss_of(batch)
    loss.backward()
    return loss.item(), flat(parameter.grad for parameter in plain.parameters())


def assert_recorded(folder: Path, plain: nn.Module, loss_of: Loss, batches: list[Any], points: list[Any]) -> None:
    """The first checkpoint is at the first point, and the steps go from point to point with the batches in turn."""
    losses, gradients = zip(*(gradient(plain, loss_of, batch, points[0]) for batch in batches), strict=True)
    sizes = column(folder / "scalars.csv", "n_examples")[: len(batches)]
    full = sum(size * own for size, own in zip(sizes, gradients, strict=True)) / sum(sizes)
    for name, expected in [("loss", losses), ("dot_full", [float(own @ full) for own in gradients])]:
        assert column(folder / "scalars.csv", name)[: len(batches)] == pytest.approx(expected, rel=1e-5)
    smoothness = []
    for index, (start, end) in enumerate(pairwise(points)):
        before, after = (gradient(plain, loss_of, batches[index % len(batches)], at)[1] for at in (start, end))
        smoothness.append(float((after - before).norm() / (end - start).norm()))
    assert column(folder / "steps.csv", "smoothness") == pytest.approx(smoothness, rel=1e-3, nan_ok=True)
    assert np.nanmin(smoothness) > 0


def train(model: nn.Module, loss_of: Loss, batches: list[Any], recorder: Any = None) -> list[torch.Tensor]:
    optimizer, points = torch.optim.SGD(model.parameters(), lr=0.01), [flat(model.parameters())]
    if recorder:
        recorder.checkpoint(0)
    for batch in batches:
        optimizer.zero_grad()
        loss_of(batch).backward()
        if recorder:
            with recorder.step(batch, optimizer):
                optimizer.step()
        else:
            optimizer.step()
        points.append(flat(model.parameters()))
    return points


def assert_same(points: list[torch.Tensor], others: list[torch.Tensor]) -> None:
    assert torch.equal(torch.stack(points), torch.stack(others))


def in_autocast(loss_of: Loss) -> Loss:
    return torch.autocast("cpu", torch.bfloat16)(loss_of)


def reentrant(model: nn.Sequential) -> Loss:
    return squared_error(lambda x: model[4](checkpoint(model[1:4], model[0](x), use_reentrant=True)))


def reentrant_from_the_input(model: nn.Sequential) -> Loss:
    return squared_error(lambda x: model[2:](checkpoint(model[:2], x.clone().requires_grad_(), use_reentrant=True)))


LOSSES: dict[str, Callable[[Any], Loss]] = {
    "autocast": lambda model: in_autocast(squared_error(model)),
    "reentrant": reentrant,
    "reentrant from the input": reentrant_from_the_input,
    "reentrant in autocast": lambda model: in_autocast(reentrant(model)),
    "compiled": lambda model: torch.compile(in_autocast(squared_error(model)), backend="eager"),
}


@pytest.mark.parametrize("aid", LOSSES)
@pytest.mark.parametrize("in_outer_autocast", [False, True])
def test_aids_to_training_change_no_measurement(aid: str, in_outer_autocast: bool, tmp_path: Path) -> None:
    (model, batches), twin, plain = network(), network()[0], network()[0]
    loss_of = LOSSES[aid](model)
    with torch.autocast("cpu", torch.bfloat16, enabled=in_outer_autocast):
        points = train(model, loss_of, batches, Recorder(model, loss_of, batches, tmp_path))
        assert model(batches[0][0]).dtype == (torch.bfloat16 if in_outer_autocast else torch.float32)
        assert_same(points, train(twin, LOSSES[aid](twin), batches))
    assert_recorded(tmp_path, plain, squared_error(plain), batches, points)


@pytest.mark.parametrize("is_scaled", [False, True])
def test_a_grad_scaler_with_skipped_steps(is_scaled: bool, tmp_path: Path) -> None:
    (model, batches), plain = network(), network()[0]
    scaler, optimizer = torch.amp.GradScaler("cpu", init_scale=2.0**19), torch.optim.SGD(model.parameters(), lr=0.01)
    loss_of = torch.autocast("cpu", torch.float16)(squared_error(model))
    recorder = Recorder(
        model, (lambda batch: scaler.scale(loss_of(batch))) if is_scaled else loss_of, batches, tmp_path
    )
    recorder.checkpoint(0)
    points = [flat(model.parameters())]
    for batch in batches * 5:
        optimizer.zero_grad()
        scaler.scale(loss_of(batch)).backward()
        with recorder.step(batch, optimizer):
            scaler.step(optimizer)
        scaler.update()
        points.append(flat(model.parameters()))
    assert_recorded(tmp_path, plain, squared_error(plain), batches, points)
    skipped = column(tmp_path / "steps.csv", "step_norm").count(0)
    assert skipped == 19 - np.log2(scaler.get_scale()) > 0
    assert bc.estimate(log=tmp_path / "steps.csv").fits[0].points == 15 - skipped


def test_the_recorded_loss_gives_delta(tmp_path: Path) -> None:
    (model, batches), plain = network(), network()[0]
    recorder = Recorder(model, squared_error(model), batches, tmp_path)
    train(model, squared_error(model), batches, recorder)
    recorder.checkpoint(1)
    rows, whole = bc.estimate(log=tmp_path / "scalars.csv"), [torch.cat(part) for part in zip(*batches, strict=True)]
    losses = [squared_error(own)(whole).item() for own in (plain, model)]
    assert [row.loss for row in rows] == pytest.approx(losses, rel=1e-6)
    assert losses[0] - losses[1] - 1e-6 <= rows.conclusions[0].constants["Delta"].value <= losses[0] + 1e-6


def test_another_librarys_reentrant_checkpoint_is_refused(tmp_path: Path) -> None:
    class CheckpointFunction(torch.autograd.Function):
        @staticmethod
        def forward(ctx: Any, x: torch.Tensor) -> torch.Tensor:
            return model(x)

    model, batches = network()
    loss_of = squared_error(lambda x: CheckpointFunction.apply(x.clone().requires_grad_()))
    with pytest.raises(RuntimeError, match="is a reentrant checkpoint"):
        Recorder(model, loss_of, batches, tmp_path).checkpoint(0)


def one_process(rank: int, folder: Path) -> None:
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)

    def run(static_graph: bool, place: Path | None) -> list[torch.Tensor]:
        model, batches = network()
        # With a buffer, each forward pass of the wrapper waits for the other process.
        model.register_buffer("shared", torch.ones(1))
        wrapper = DistributedDataParallel(model, static_graph=static_graph)
        recorder = place and Recorder(wrapper, squared_error(wrapper), batches, place)
        return train(wrapper, squared_error(wrapper), batches[::-1] if rank else batches, recorder)

    for static_graph in (False, True):
        points = run(static_graph, folder / f"{rank}")
        assert_same(points, run(static_graph, None))
        if rank == 0:
            plain, batches = network()
            assert_recorded(folder / "0", plain, squared_error(plain), batches, points)
    with pytest.raises(ValueError, match="SyncBatchNorm"):
        Recorder(nn.SyncBatchNorm(2), torch.sum, [torch.ones(2, 2)], folder)
    torch.distributed.destroy_process_group()


def test_distributed_data_parallel(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    processes = [subprocess.Popen([sys.executable, __file__, str(rank), tmp_path]) for rank in (0, 1)]
    try:
        assert [process.wait(300) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    assert not (tmp_path / "1").exists()


class Augmented(Dataset[torch.Tensor]):
    def __len__(self) -> int:
        return 6

    def __getitem__(self, index: int) -> torch.Tensor:
        return torch.tensor([index, torch.rand(()), random.random(), np.random.rand()])


def test_one_processs_share_is_refused(tmp_path: Path) -> None:
    loader = DataLoader(Augmented(), sampler=DistributedSampler(Augmented(), num_replicas=2, rank=0))
    with pytest.raises(ValueError, match="one process's share"):
        Recorder(nn.Linear(4, 1), torch.sum, loader, tmp_path)


@pytest.mark.parametrize("has_own_sampler", [False, True])
@pytest.mark.parametrize("built_at", [0, 4])
def test_persistent_workers_give_the_same_batches(has_own_sampler: bool, built_at: int, tmp_path: Path) -> None:
    def seen(is_recorded: bool) -> list[torch.Tensor]:
        torch.manual_seed(0)
        sampler = RandomSampler(Augmented(), generator=torch.Generator().manual_seed(1) if has_own_sampler else None)
        loader, batches = DataLoader(Augmented(), 2, sampler=sampler, num_workers=1, persistent_workers=True), []
        for _ in range(3):
            if is_recorded and built_at == len(batches):
                assert len(Recorder(nn.Linear(4, 1, device="meta"), torch.sum, loader, tmp_path).batches) == 3
            for batch in loader:
                batches.append(batch)
                if is_recorded and built_at == len(batches):
                    assert len(Recorder(nn.Linear(4, 1, device="meta"), torch.sum, loader, tmp_path).batches) == 3
        return batches

    assert_same(seen(True), seen(False))


def embedded(max_norm: float | None) -> tuple[nn.Sequential, list[Any]]:
    torch.manual_seed(0)
    model = nn.Sequential(nn.Embedding(12, 4, max_norm=max_norm), nn.Tanh(), nn.Linear(4, 1))
    return model, [(torch.randint(12, (4,)), torch.randn(4, 1)) for _ in range(3)]


def test_an_embedding_with_max_norm_is_measured_at_its_shortened_rows(tmp_path: Path) -> None:
    (model, batches), twin, plain = embedded(1), embedded(1)[0], embedded(None)[0]
    points = train(model, squared_error(model), batches, Recorder(model, squared_error(model), batches, tmp_path))
    assert_same(points, train(twin, squared_error(twin), batches))
    shortened = [torch.cat([point[:48].view(12, 4).renorm(2, 0, 1).flatten(), point[48:]]) for point in points]
    assert_recorded(tmp_path, plain, squared_error(plain), batches, shortened)


def test_other_changes_to_the_weights_are_refused_and_undone(tmp_path: Path) -> None:
    model, batches = embedded(None)
    before = copy.deepcopy(model)
    loss_of = squared_error(lambda tokens: model[1:](nn.functional.embedding(tokens, model[0].weight, max_norm=1)))
    with pytest.raises(RuntimeError, match=r"the forward pass changes `0\.weight`"):
        Recorder(model, loss_of, batches, tmp_path, dump=True).checkpoint(0)
    assert torch.equal(flat(model.parameters()), flat(before.parameters()))
    assert not list(tmp_path.iterdir())

    tied = nn.Sequential(nn.Embedding(4, 4, max_norm=1), nn.Linear(4, 4))
    tied[1].weight = tied[0].weight
    with pytest.raises(ValueError, match="shares its weight"):
        Recorder(tied, loss_of, batches, tmp_path)


def test_complex_least_squares_matches_its_closed_form(tmp_path: Path) -> None:
    torch.manual_seed(0)
    inputs, targets, move = (torch.randn(shape, dtype=torch.complex128) for shape in [(6, 3), 6, 3])
    model = nn.Linear(3, 1, bias=False, dtype=torch.complex128)
    batch = (inputs, targets)
    recorder = Recorder(model, lambda b: (model(b[0])[:, 0] - b[1]).abs().square().mean(), [batch], tmp_path, dump=True)
    recorder.checkpoint(0)
    with torch.no_grad():
        full = inputs.H @ (inputs @ model.weight[0] - targets) / 3
        with recorder.step(batch):
            model.weight += move
    assert np.load(tmp_path / "gradients_000.npy")[0].view(complex) == pytest.approx(full.numpy(), rel=1e-12)
    curvature = float((inputs.H @ inputs @ move).norm() / 3 / move.norm())
    assert column(tmp_path / "steps.csv", "smoothness") == pytest.approx([curvature], rel=1e-12)


def test_16_bit_parameters_get_a_warning(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="rounding can pass for curvature"):
        Recorder(nn.Linear(2, 1).bfloat16(), torch.sum, [torch.ones(2, 2)], tmp_path)


if __name__ == "__main__":
    one_process(int(sys.argv[1]), Path(sys.argv[2]))
