"""Trains a team into a run's folder. PyTorch is imported only once the request is found sound."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from longgame.core.compiling import announce_compiling
from longgame.core.errors import LonggameError, require_train_extra
from longgame.core.files import Format
from longgame.core.folders import claim_folder
from longgame.core.sampling import check_games, check_seed
from longgame.core.terminal import note
from longgame.pendragon.game.batch import Battles
from longgame.pendragon.game.level_files import LevelLike, load_level
from longgame.pendragon.game.levels import NAMED_LEVELS, Level
from longgame.pendragon.teams import TEAM_FORMAT, TeamCard
from longgame.rl.runs import (
    RUN_FILE,
    TEAM_FILE,
    read_model,
    require_resume_flag,
    require_same_options,
)

RecipeName = Literal["best", "article"]

RUN_FORMAT = Format("Pendragon run", 1)
DEFAULT_GAMES = {"best": 250_000, "article": 100_000}


class RunSettings(BaseModel):
    """The content of `run.json`: all that decides which team a run gives."""

    recipe: RecipeName
    level: Level | None
    seed: int
    games: int


def train(
    out: str | os.PathLike[str],
    recipe: str | None = None,
    level: LevelLike | None = None,
    *,
    seed: int | None = None,
    games: int | None = None,
    resume: bool = False,
) -> Path:
    """Train four agents, and return the run's folder, which `evaluate` and `watch` take.

    Args:
        out: A new or empty folder.
        recipe: "best" (the default) or "article".
        level: The level to train on. By default "best" trains one team for all the named levels,
            and "article" trains on "hard".
        seed: 0 by default. The same seed gives the same team.
        games: How many games to learn from; each recipe has its own default.
        resume: Go on with the run in `out`, if there is one. Whatever is left out is as it began.
    """
    require_train_extra("longgame pendragon train")
    if recipe is not None and recipe not in DEFAULT_GAMES:
        raise LonggameError(f"there is no recipe '{recipe}'; use best or article")
    if seed is not None:
        check_seed(seed)
    if games is not None:
        check_games(games)
    chosen = None if level is None else _spelt_out(load_level(level))
    asked = {"recipe": recipe, "level": chosen, "seed": seed, "games": games}
    asked = {name: value for name, value in asked.items() if value is not None}

    folder = Path(out)
    with claim_folder(folder, "pendragon-run"):
        if (folder / RUN_FILE).exists():
            require_resume_flag(folder, resume=resume)
            settings = read_model(RunSettings, RUN_FORMAT, folder / RUN_FILE)
            require_same_options(folder, settings, asked)
        else:
            defaults = {"recipe": "best", "level": None, "seed": 0}
            settings = RunSettings.model_validate(
                {**defaults, "games": DEFAULT_GAMES[recipe or "best"], **asked}
            )
            RUN_FORMAT.write(folder / RUN_FILE, settings.model_dump(mode="json"))
        if (folder / TEAM_FILE).exists():
            note(f"{folder} is already finished.")
        else:
            _run(folder, settings)
    return folder


def _spelt_out(level: Level) -> Level:
    """The level with its heroes' definitions, so that a stored run does not lean on built-ins."""
    return level.model_copy(update={"hero": tuple(dict.fromkeys(level.party))})


def _run(folder: Path, settings: RunSettings) -> None:
    from longgame.pendragon.recipes.article import ArticleRecipe
    from longgame.pendragon.recipes.best import BestRecipe
    from longgame.rl.export import export_team
    from longgame.rl.training import fit

    recipe_class = BestRecipe if settings.recipe == "best" else ArticleRecipe
    recipe = recipe_class(settings.level, settings.seed, settings.games)
    with announce_compiling("the Pendragon rules"):
        for stage in recipe.stages():
            fit(stage, settings.seed, folder)

    level = settings.level or _spelt_out(NAMED_LEVELS["hard"])
    checksums = export_team(recipe.networks, Battles(level, recipe.view).agents, folder)
    card = {**dict(settings), "view": recipe.view, "level": level, "checksums": checksums}
    TEAM_FORMAT.write(folder / TEAM_FILE, TeamCard.model_validate(card).model_dump(mode="json"))
