"""The callbacks in their real trainers, on tiny models, against a plain loop."""

from pathlib import Path
from typing import Any

import lightning
import pytest
import torch
import transformers
from torch.utils.data import DataLoader, TensorDataset

import boundcheck as bc
from boundcheck.torch.lightning import RecorderCallback as ForLightning
from boundcheck.torch.transformers import RecorderCallback as ForTransformers
from test_recorder_loops import assert_recorded, assert_same, column, flat, network, squared_error


class Module(lightning.LightningModule):
    def __init__(self) -> None:
        super().__init__()
        self.network, self.batches = network()
        self.points = [flat(self.parameters())]

    def training_step(self, batch: Any, index: int) -> torch.Tensor:
        return squared_error(self.network)(batch)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.SGD(self.parameters(), lr=0.05)

    def optimizer_step(self, *arguments: Any) -> None:
        super().optimizer_step(*arguments)
        self.points.append(flat(self.parameters()))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("precision", "accumulated"), [("32-true", 1), ("bf16-mixed", 2)])
def test_lightning(precision: Any, accumulated: int, tmp_path: Path) -> None:
    plain, batches = network()

    def fit(*callbacks: Any) -> list[torch.Tensor]:
        module = Module()
        examples = TensorDataset(*map(torch.cat, zip(*batches, strict=True)))
        lightning.Trainer(
            accelerator="cpu",
            max_epochs=2,
            precision=precision,
            accumulate_grad_batches=accumulated,
            gradient_clip_val=0.25,
            callbacks=list(callbacks),
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
        ).fit(module, DataLoader(examples, batch_size=3, shuffle=True))
        return module.points

    points = fit(ForLightning(batches, tmp_path, lambda module, batch: squared_error(module.network)(batch)))
    assert len(points) == 1 + 8 // accumulated
    assert_same(points, fit())
    assert_recorded(tmp_path, plain, squared_error(plain), batches, points)
    assert [row.label for row in bc.estimate(log=tmp_path / "scalars.csv")] == ["0", "1", "2"]


def language_model(dropout: float) -> Any:
    torch.manual_seed(0)
    sizes = {"vocab_size": 11, "n_positions": 6, "n_embd": 8, "n_layer": 1, "n_head": 2, "use_cache": False}
    rates = {"resid_pdrop": dropout, "embd_pdrop": dropout, "attn_pdrop": dropout}
    return transformers.GPT2LMHeadModel(transformers.GPT2Config(**sizes, **rates, bos_token_id=0, eos_token_id=0))


class Points(transformers.TrainerCallback):
    def __init__(self) -> None:
        self.points: list[torch.Tensor] = []

    def on_step_end(self, *_: Any, model: Any, **__: Any) -> None:
        self.points.append(flat(model.parameters()))

    on_train_begin = on_step_end


AIDS = {
    "bf16": True,
    "gradient_accumulation_steps": 2,
    "activation_checkpointing": True,
    "activation_checkpointing_kwargs": {"use_reentrant": True},
}
TOKENS = torch.randint(11, (8, 6), generator=torch.Generator().manual_seed(0))
BATCHES = [{"input_ids": part, "labels": part} for part in TOKENS.split(3)]


def fine_tune(model: Any, folder: Path, *callbacks: Any, **options: Any) -> list[torch.Tensor]:
    common = {"use_cpu": True, "report_to": "none", "save_strategy": "no", "disable_tqdm": True, "learning_rate": 0.01}
    arguments = transformers.TrainingArguments(
        folder, num_train_epochs=2, per_device_train_batch_size=2, **common, **options
    )
    examples, seen = [{"input_ids": row, "labels": row} for row in TOKENS], Points()
    transformers.Trainer(model, arguments, train_dataset=examples, callbacks=[seen, *callbacks]).train()
    return seen.points


@pytest.mark.parametrize("aids", [{}, AIDS], ids=["plain", "aided"])
def test_transformers(aids: dict[str, Any], tmp_path: Path) -> None:
    points = fine_tune(language_model(0), tmp_path, ForTransformers(BATCHES, tmp_path), **aids)
    assert len(points) == (5 if aids else 9)
    plain = language_model(0)
    assert_recorded(tmp_path, plain, lambda batch: plain(**batch).loss, BATCHES, points)
    assert [row.label for row in bc.estimate(log=tmp_path / "scalars.csv")] == ["0", "1", "2"]


def test_transformers_trains_the_same_and_is_measured_with_its_dropout(tmp_path: Path) -> None:
    points = fine_tune(language_model(0.3).eval(), tmp_path, ForTransformers(BATCHES, tmp_path, every=3), **AIDS)
    assert_same(points, fine_tune(language_model(0.3).eval(), tmp_path, **AIDS))
    assert column(tmp_path / "steps.csv", "step") == [0, 3]
    without_dropout = language_model(0)(**BATCHES[0]).loss.item()
    assert column(tmp_path / "scalars.csv", "loss")[0] != pytest.approx(without_dropout, rel=1e-5)


def test_a_loss_that_is_not_the_models_is_refused(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="label smoothing"):
        fine_tune(language_model(0), tmp_path, ForTransformers(BATCHES, tmp_path), label_smoothing_factor=0.1)
    with pytest.raises(ValueError, match="gives no loss"):
        fine_tune(language_model(0), tmp_path, ForTransformers([{"input_ids": TOKENS}], tmp_path))
