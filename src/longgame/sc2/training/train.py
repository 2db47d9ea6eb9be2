"""The public `train`. It checks its arguments before it imports PyTorch."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from longgame.core.errors import LonggameError, require_extra, require_train_extra
from longgame.core.files import file_checksum
from longgame.sc2.dataset.storage.index import StoredGame
from longgame.sc2.dataset.storage.store import Dataset, parse_matchup
from longgame.sc2.models.run_file import RUN_FILE, RunFile
from longgame.sc2.training.recipe import (
    PRESETS,
    NetworkRecipe,
    PaperRecipe,
    Recipe,
    TreesRecipe,
    WholeGameRecipe,
    for_transfer,
)
from longgame.sc2.training.run_folder import WEIGHTS_FILE, FinishedRun, recipe_of


def choose_games(dataset: Dataset, recipe: Recipe, split: str) -> list[StoredGame]:
    """The games of a split that `recipe` uses; none unless at least one of them is rated."""
    games = [game for game in dataset.games(split, recipe.matchup) if game.info.steps > 0]
    if recipe.most_games is not None:
        games = sorted(games, key=lambda game: game.info.game_id)[: recipe.most_games]
    return games if any(game.info.is_rated for game in games) else []


def transfer_recipe(source: FinishedRun, dataset: Dataset) -> NetworkRecipe:
    if isinstance(source.recipe, TreesRecipe):
        raise LonggameError(f"{source.folder}: holds trees, which have no body to transfer")
    source.check_fits(dataset, exactly=True)
    return for_transfer(source.recipe, file_checksum(source.folder / WEIGHTS_FILE))


def train_recipe(
    dataset: Dataset, recipe: Recipe, out: Path, source: Path | None, resume: bool, progress: bool
) -> None:
    if dataset.layout.source == "MSC" and not isinstance(recipe, PaperRecipe):
        raise LonggameError(
            f"{dataset.folder}: holds MSC, and this preset needs replays; "
            "choose another, such as --preset paper"
        )
    games = {split: choose_games(dataset, recipe, split) for split in ("train", "val")}
    if not games["train"]:
        kind = f"{recipe.matchup} game" if recipe.matchup else "game"
        raise LonggameError(
            f"{dataset.folder}: the train split has no {kind} of two minutes or more with one "
            "winner; ingest more games"
        )

    if isinstance(recipe, TreesRecipe):
        require_extra("train", "The lightgbm preset", ["lightgbm"])
        from longgame.sc2.training.boosting import train_trees

        train_trees(dataset, games, recipe, out, resume=resume, progress=progress)
    else:
        from longgame.sc2.training.runs import train_run

        train_run(dataset, games, recipe, out, source=source, resume=resume, progress=progress)


def _is_of_preset(recipe: Recipe, preset: str) -> bool:
    """Every whole-game recipe is the default preset's, of this release or an earlier one."""
    if isinstance(recipe, WholeGameRecipe):
        return preset == "default"
    return getattr(PRESETS[preset], "architecture", None) == getattr(recipe, "architecture", None)


def _preset_recipe(preset: str, out: Path, resume: bool) -> Recipe:
    """The default preset changes between releases, so its run resumes with its own settings."""
    if preset == "default" and resume and (out / RUN_FILE).exists():
        stored = recipe_of(RunFile.read(out), out)
        if _is_of_preset(stored, preset) and stored.transfer_from is None:
            return stored
    return PRESETS[preset]


def _base_recipe(
    dataset: Dataset, preset: str | None, source: Path | None, out: Path, resume: bool
) -> Recipe:
    if preset not in (None, *PRESETS):
        raise LonggameError(f"there is no preset {preset!r}; choose from: {', '.join(PRESETS)}")
    if source is None:
        return _preset_recipe(preset or "default", out, resume)
    recipe = transfer_recipe(FinishedRun.open(source), dataset)
    if preset and not _is_of_preset(recipe, preset):
        raise LonggameError(
            f"{source}: is not a run of the preset {preset}; transfer keeps the source's network, "
            "so leave out --preset"
        )
    return recipe


def train(
    dataset: str | PathLike[str],
    out: str | PathLike[str],
    *,
    preset: str | None = None,
    matchup: str | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    transfer_from: str | PathLike[str] | None = None,
    resume: bool = False,
    progress: bool = False,
) -> None:
    """Train on the data set's train split, into the run folder `out`.

    The validation split chooses the epoch that is kept. `transfer_from` names a run whose body is
    kept frozen under fresh heads. With `resume`, a run that was stopped goes on from its last
    finished epoch to the same result.
    """
    require_train_extra("Training")
    data, source = Dataset(dataset), None if transfer_from is None else Path(transfer_from)
    recipe = _base_recipe(data, preset, source, Path(out), resume)
    recipe = replace(
        recipe,
        seed=seed,
        most_games=None,
        matchup=None if matchup is None else parse_matchup(matchup),
        epochs=recipe.epochs if epochs is None else epochs,
        learning_rate=recipe.learning_rate if learning_rate is None else learning_rate,
    )
    if recipe.epochs < 1 or not 0 <= seed < 2**63 or not 0 < recipe.learning_rate < 1:
        raise LonggameError(
            "training needs 1 or more epochs, a seed of 0 or more, and a learning rate "
            "between 0 and 1"
        )
    train_recipe(data, recipe, Path(out), source, resume, progress)
