"""The rules of a run's folder: `run.json` is written first, and `team.json` last."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from longgame.core.errors import LonggameError
from longgame.core.files import Format

RUN_FILE = "run.json"
TEAM_FILE = "team.json"

_Model = TypeVar("_Model", bound=BaseModel)


def read_model(model: type[_Model], stored_as: Format, path: Path) -> _Model:
    try:
        return model.model_validate(stored_as.read(path))
    except ValidationError:
        raise LonggameError(f"{path}: damaged; restore it, or train the run again") from None


def require_resume_flag(folder: Path, *, resume: bool) -> None:
    """For a folder that already holds a run."""
    if resume:
        return
    if (folder / TEAM_FILE).exists():
        raise LonggameError(f"{folder}: holds a finished run; name a new folder")
    raise LonggameError(f"{folder}: holds an unfinished run; add --resume, or name a new folder")


def require_same_options(folder: Path, began: BaseModel, asked: Mapping[str, object]) -> None:
    """Refuse to resume with an option whose value differs from the run's."""
    for name, value in asked.items():
        own = getattr(began, name)
        if value != own:
            option = f"--{name} {own}" if isinstance(own, int | str) else f"another {name}"
            raise LonggameError(
                f"{folder}: this run began with {option}; leave --{name} out, or name a new folder"
            )
