"""The macro agent's commands."""

from pathlib import Path
from typing import Annotated

import typer

from longgame.core.commands import JsonFlag
from longgame.core.terminal import console, print_json, printable, warn
from longgame.sc2.commands.builds import show_build
from longgame.sc2.commands.options import (
    BuildOutOption,
    DatasetArgument,
    PageOption,
    SplitOption,
    own_run,
)

app = typer.Typer(
    help="The macro agent: it plays one player's economy against a real opponent.",
    epilog="Example: longgame sc2 agent play game.SC2Replay --player Ann",
    no_args_is_help=True,
)


@app.command("play", epilog="Example: longgame sc2 agent play game.SC2Replay --player Ann")
def play_agent(
    replay: Annotated[Path, typer.Argument(metavar="REPLAY", help="A replay of a 1v1 game.")],
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            show_default="the account whose folder holds the replay",
            help="Whose place the agent takes.",
        ),
    ] = None,
    run: Annotated[
        Path | None,
        typer.Option("--run", metavar="RUN", help="An agent of your own, made by agent train."),
    ] = None,
    until: Annotated[str, typer.Option(metavar="6:00", help="When to stop.")] = "6:00",
    out: BuildOutOption = None,
    as_json: JsonFlag = False,
    html: PageOption = None,
) -> None:
    """Let the agent take a player's place. See its build beside theirs."""
    from longgame import sc2

    report = sc2.play_agent(
        replay, player=player, run=own_run(run), until=until, out=out, html=html
    )
    show_build(report, as_json, out, html)


@app.command("train", epilog="Example: longgame sc2 agent train data --out runs/agent")
def train_agent(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(metavar="RUN", help="The folder for the agent.")],
    seed: Annotated[
        int | None, typer.Option(metavar="N", show_default="0", help="One seed gives one agent.")
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(
            metavar="N", show_default="the shipped agent's", help="Of reinforcement learning."
        ),
    ] = None,
    transformer: Annotated[
        bool | None,
        typer.Option(show_default="transformer", help="Whether its predictor has attention."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
) -> None:
    """Train the agent for all three races. Needs the 'train' extra."""
    from longgame import sc2

    sc2.train_agent(
        dataset, out, seed=seed, iterations=iterations, transformer=transformer, resume=resume
    )
    print(f"The agent is in {printable(str(out))}.")


@app.command("evaluate", epilog="Example: longgame sc2 agent evaluate shipped data")
def evaluate_agent(
    run: Annotated[
        Path, typer.Argument(metavar="RUN", help="A folder made by agent train, or 'shipped'.")
    ],
    dataset: DatasetArgument,
    split: SplitOption = "test",
    as_json: JsonFlag = False,
) -> None:
    """Let a referee judge the agent beside its baselines. Needs the 'train' extra."""
    from longgame import sc2

    result = sc2.evaluate_agent(own_run(run), dataset, split=split)
    from longgame.sc2.agent.judging.report import contest_tables

    if seen := result["games_seen_in_training"]:
        warn(f"The agent was trained or tuned on {seen} of these games, which flatters its scores.")
    if as_json:
        print_json(result)
    else:
        console().print(contest_tables(result))
