"""The `longgame pendragon` commands. Each imports its work only when it runs."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from longgame import pendragon
from longgame.core.commands import JsonFlag
from longgame.core.terminal import console, print_json, printable

app = typer.Typer(
    help="Train and watch four agents in a small cooperative card battle.",
    epilog="Example: longgame pendragon watch --seed 3",
    no_args_is_help=True,
)

_TABLE_WIDTH = 80

TeamArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[RUN|random]",
        help="A training run's folder, or random for the baseline.",
        show_default="the shipped team",
    ),
]
LevelOption = Annotated[
    str | None,
    typer.Option(
        metavar="easy|hard|hard-printed|FILE",
        help="A built-in level or a TOML file.",
        show_default="the run's own level, else hard",
    ),
]
SeedOption = Annotated[int, typer.Option(metavar="N", help="The same seed deals the same battles.")]


@app.command(epilog="Example: longgame pendragon train --out runs/team --seed 1")
def train(
    out: Annotated[Path, typer.Option(metavar="RUN", help="A new folder for the run.")],
    recipe: Annotated[
        str | None,
        typer.Option(
            metavar="best|article",
            help="Search distilled into the agents, or the article's own method.",
            show_default="best",
        ),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(
            metavar="easy|hard|hard-printed|FILE",
            help="Train on this level alone.",
            show_default="all three for best, hard for article",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="The same seed gives the same team.", show_default="0"),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help="Games to learn from.", show_default="the recipe's own"),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the last checkpoint.")
    ] = False,
) -> None:
    """Train three heroes and a card picker."""
    from longgame.rl.runs.folder import as_argument

    run = pendragon.train(out, recipe, level, seed=seed, games=games, resume=resume)
    print(printable(f"The team is in {run}. Next: longgame pendragon evaluate {as_argument(run)}"))


@app.command(epilog="Example: longgame pendragon evaluate --level hard-printed --games 100000")
def evaluate(
    team: TeamArgument = None,
    level: LevelOption = None,
    games: Annotated[int, typer.Option(metavar="N", help="Battles to play.")] = 10_000,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Measure a team's win rate, with a 95% interval."""
    result = pendragon.evaluate(team, level, games=games, seed=seed)
    if as_json:
        print_json({"level": result.level, **asdict(result)})
        return
    print(printable(f"{result.level}, {result.games:,} games"))
    print(f"{'Random play' if team == 'random' else 'Team':<12} {result}")
    if team != "random":
        from longgame.pendragon.evaluation import evaluate_baseline

        print(f"{'Random play':<12} {evaluate_baseline(team, level, games=games, seed=seed)}")


@app.command(epilog="Example: longgame pendragon watch --level hard --seed 3 --html battle.html")
def watch(
    team: TeamArgument = None,
    level: LevelOption = None,
    seed: SeedOption = 0,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page instead of printing turns.")
    ] = None,
) -> None:
    """Show one battle turn by turn."""
    replay = pendragon.watch(team, level, seed=seed, html=html)
    if html:
        result = "won" if replay.won else "lost"
        print(printable(f"Wrote {html}: {result} on turn {len(replay.turns)}."))
        return
    from longgame.pendragon.viewer.text import battle_lines

    terminal = console()
    for line in battle_lines(replay):
        terminal.print(line, soft_wrap=True)


@app.command(epilog="Example: longgame pendragon study --out study")
def study(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new folder, or an earlier study to go on with.")
    ],
    seeds: Annotated[int, typer.Option(metavar="N", help="Runs of each experiment.")] = 3,
    games: Annotated[
        int, typer.Option(metavar="N", help="Games that the heroes learn from.")
    ] = 100_000,
) -> None:
    """Repeat the article's experiments, beside its own figures."""
    from longgame.pendragon.experiments.report import summary_table

    result = pendragon.study(out, seeds=seeds, games=games)
    terminal = console()
    terminal.width = max(terminal.width, _TABLE_WIDTH)  # or Rich would cut the figures short
    terminal.print(summary_table(result))
    print(printable(f"Tables and plots: {out / 'study.html'}"))
