"""Trains a model into a run folder, and resumes one that was stopped."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from longgame.core.errors import LonggameError
from longgame.core.folders import claim_folder
from longgame.core.terminal import note, progress_bar, warn
from longgame.sc2.dataset.index import StoredGame
from longgame.sc2.dataset.store import Dataset
from longgame.sc2.models.baselines import Baselines
from longgame.sc2.models.exported import ONNX_FILE, RUN_FILE, RUN_FORMAT
from longgame.sc2.training.checkpoint import (
    Progress,
    load_checkpoint,
    save_checkpoint,
    write_tensors,
)
from longgame.sc2.training.export import export_onnx
from longgame.sc2.training.fit import Trainer
from longgame.sc2.training.game_lists import read_game_ids, write_game_ids
from longgame.sc2.training.recipe import Recipe

CHECKPOINT_FILE = "checkpoint.safetensors"
WEIGHTS_FILE = "weights.safetensors"


def _choose_games(dataset: Dataset, matchup: str | None) -> dict[str, list[StoredGame]]:
    games = {
        split: [
            game
            for game in dataset.games(split)
            if game.info.steps > 0 and matchup in (None, game.info.matchup)
        ]
        for split in ("train", "val")
    }
    if not any(game.info.is_rated for game in games["train"]):
        kind = f"{matchup} game" if matchup else "game"
        raise LonggameError(
            f"{dataset.folder}: the train split has no {kind} of two minutes or more with one "
            "winner; ingest more replays"
        )
    if not any(game.info.is_rated for game in games["val"]):
        warn("There are no validation games, so the last epoch is kept and is not calibrated.")
        games["val"] = []
    return games


def _begin(
    out: Path, description: dict[str, Any], game_ids: dict[str, list[str]], resume: bool
) -> bool:
    """Describe a new run, or check that an earlier one is the same. Return whether it finished."""
    if not (out / RUN_FILE).exists():
        write_game_ids(out, game_ids)
        RUN_FORMAT.write(out / RUN_FILE, {"finished": False, **description})
        return False
    if not resume:
        raise LonggameError(
            f"{out}: already holds a run; continue it with --resume, or name another folder"
        )
    earlier = RUN_FORMAT.read(out / RUN_FILE)
    for setting, value in description["recipe"].items():
        if earlier["recipe"].get(setting) != value:
            raise LonggameError(
                f"{out}: was started with {setting} {earlier['recipe'].get(setting)}, not {value}; "
                "resume it with the same options, or name another folder"
            )
    if read_game_ids(out) != game_ids or earlier["features"] != description["features"]:
        raise LonggameError(
            f"{out}: was started on other games; resume it on the same data set, "
            "or name another folder"
        )
    return bool(earlier["finished"])


def _best_epoch(history: Sequence[dict[str, Any]], recipe: Recipe) -> int:
    """The epoch with the lowest validation loss, or without validation the last."""

    def loss(epoch: int) -> float:
        entry = history[epoch]
        if "build" not in entry:
            return -epoch
        wins = entry["observer_win"] + entry["player_win"]
        return float(recipe.win_weight * wins + 2 * recipe.build_weight * entry["build"])

    return min(range(len(history)), key=loss)


def _run_epochs(
    trainer: Trainer, validation: Sequence[StoredGame], out: Path, show_progress: bool
) -> Progress:
    checkpoint, recipe = out / CHECKPOINT_FILE, trainer.recipe
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, trainer.network, trainer.optimizer)
    else:
        progress = Progress()
        trainer.fit_scaling()

    with SummaryWriter(str(out / "tensorboard")) as curves:
        for epoch in range(len(progress.history), recipe.epochs):
            title = f"Epoch {epoch + 1}/{recipe.epochs}"
            with progress_bar(enabled=show_progress) as bar:
                task = bar.add_task(title, total=len(trainer.games))
                entry = {"training": trainer.train_epoch(epoch, partial(bar.advance, task))}
            if validation:
                entry |= asdict(trainer.validate(validation))
            progress.history.append(entry)
            if _best_epoch(progress.history, recipe) == epoch:
                weights = trainer.network.state_dict()
                progress.best_weights = {name: value.clone() for name, value in weights.items()}
            save_checkpoint(checkpoint, trainer.network, trainer.optimizer, progress)

            for name, value in entry.items():
                curves.add_scalar(name, value, epoch + 1)
            if show_progress:
                figures = (f"{name.replace('_', ' ')} {value:.4f}" for name, value in entry.items())
                note(f"{title}: {', '.join(figures)}")
    return progress


def train_run(dataset: Dataset, out: Path, recipe: Recipe, resume: bool, progress: bool) -> None:
    games = _choose_games(dataset, recipe.matchup)
    game_ids = {split: [game.info.game_id for game in games[split]] for split in games}
    description = {
        "recipe": asdict(recipe),
        "features": list(dataset.feature_names),
        "items": list(dataset.item_names),
    }
    with claim_folder(out, "sc2-run"):
        if _begin(out, description, game_ids, resume):
            return
        trainer = Trainer(dataset, games["train"], recipe)
        result = _run_epochs(trainer, games["val"], out, progress)
        trainer.network.load_state_dict(result.best_weights)
        if games["val"]:
            trainer.calibrate(games["val"])

        write_tensors(out / WEIGHTS_FILE, trainer.network.state_dict())
        export_onnx(trainer.network, out / ONNX_FILE)
        Baselines.fit(dataset.read(games["train"]), dataset.feature_names).save(out)
        outcome = {"kept_epoch": _best_epoch(result.history, recipe) + 1, "history": result.history}
        RUN_FORMAT.write(out / RUN_FILE, {"finished": True, **outcome, **description})
        (out / CHECKPOINT_FILE).unlink()
