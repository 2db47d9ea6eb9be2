"""The `longgame fgo` commands. Each imports its work only when it runs."""

from pathlib import Path
from typing import Annotated, Any, Protocol

import typer

from longgame import fgo
from longgame.core.commands import INTERRUPTED, JsonFlag
from longgame.core.errors import LonggameError
from longgame.core.terminal import print_json, printable

app = typer.Typer(
    help="Plan, simulate and learn Fate/Grand Order battles.",
    epilog="Example: longgame fgo plan team.toml --quest 93030409",
    no_args_is_help=True,
)

TeamArgument = Annotated[Path, typer.Argument(metavar="TEAM", help="A team's TOML file.")]
QuestOption = Annotated[
    str,
    typer.Option(
        metavar="ID[/PHASE]|FILE", help="A quest's id, name or spot, or an Atlas Academy file."
    ),
]
DataOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder of game data.", show_default="the downloaded set"),
]
RegionOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Your server, where no file names it: jp, na, cn, tw or kr.",
        show_default="the one that update remembers",
    ),
]
SeedOption = Annotated[int, typer.Option(metavar="N", help="The same seed deals the same battles.")]


class _Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def _show(result: _Result, as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
    else:
        _print(result)


def _print(result: object) -> None:
    print("\n".join(map(printable, str(result).split("\n"))))


@app.command(epilog="Example: longgame fgo update --region na")
def update(
    url: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            envvar="LONGGAME_FGO_URL",
            help="A mirror of the data.",
            show_default="Chaldea's data server",
        ),
    ] = None,
    region: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Remember your server: jp, na, cn, tw or kr."),
    ] = None,
    atlas_url: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            envvar="LONGGAME_ATLAS_URL",
            help="A mirror of the enemy line-ups.",
            show_default="Atlas Academy",
        ),
    ] = None,
    seconds: Annotated[
        float, typer.Option(metavar="N", help="Stop after this long. The next update goes on.")
    ] = 900,
) -> None:
    """Download the game's data and its quests' line-ups, or bring them up to date."""
    options: dict[str, Any] = {"region": region, "atlas_address": atlas_url, "seconds": seconds}
    _print(fgo.update(url, **options) if url else fgo.update(**options))


@app.command(epilog="Example: longgame fgo find ishtar")
def find(
    text: Annotated[str, typer.Argument(help="A nickname, part of a name, a number or an id.")],
    data: DataOption = None,
    region: RegionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Look up servants, craft essences, mystic codes, quests, wars and items."""
    _show(fgo.find(text, data=data, region=region), as_json)


@app.command(epilog="Example: longgame fgo drops bones")
def drops(
    item: Annotated[str, typer.Argument(metavar="ITEM", help="An item's name, nickname or id.")],
    data: DataOption = None,
    region: RegionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the quests where an item costs the least AP."""
    _show(fgo.drops(item, data=data, region=region), as_json)


@app.command(epilog="Example: longgame fgo coverage")
def coverage(
    data: DataOption = None, region: RegionOption = None, as_json: JsonFlag = False
) -> None:
    """Try all of the data in battle, and list whatever is refused."""
    _show(fgo.coverage(data, region), as_json)


@app.command(
    epilog='Example: longgame fgo simulate team.toml --quest 93000406 --command "a4,#,4,#,4"'
)
def simulate(
    team: TeamArgument,
    quest: QuestOption,
    command: Annotated[
        str | None, typer.Option(metavar="TEXT", help="An FGA skill command.")
    ] = None,
    fga: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A battle config exported by FGA.")
    ] = None,
    roll: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fix the damage roll, from 900 (the worst) to 1099."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Play this many battles, and give the chance to clear."),
    ] = None,
    line_up: Annotated[
        int | None,
        typer.Option(metavar="N", help="Which of the quest's enemy line-ups to play, from 1."),
    ] = None,
    seed: SeedOption = 0,
    data: DataOption = None,
    region: RegionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Play an FGA command or file, turn by turn or many times."""
    shared: dict[str, Any] = {
        "fga": fga,
        "roll": roll,
        "seed": seed,
        "data": data,
        "region": region,
    }
    if runs is None:
        _show(fgo.simulate(team, quest, command, line_up=line_up, **shared), as_json)
    elif line_up is not None:
        raise LonggameError("--runs plays every line-up; leave out --line-up, or --runs")
    else:
        _show(fgo.clear_chance(team, quest, command, runs=runs, **shared), as_json)


@app.command("import", epilog='Example: longgame fgo import "LINK" --out team.toml')
def import_link(
    link: Annotated[
        str, typer.Argument(metavar="LINK", help="A plan shared from Chaldea, in quotes.")
    ],
    out: Annotated[Path, typer.Option(metavar="TEAM", help="The team file to write.")],
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Put your own levels in, from a roster or a backup."),
    ] = None,
    quest: Annotated[
        str | None,
        typer.Option(
            metavar="ID[/PHASE]|FILE", help="The quest to try it on.", show_default="the link's"
        ),
    ] = None,
    data: DataOption = None,
    region: RegionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Turn a Chaldea link into a team file and an FGA command, and try them."""
    imported = fgo.import_link(link, out, roster=roster, quest=quest, data=data, region=region)
    _show(imported, as_json)


@app.command(epilog="Example: longgame fgo plan team.toml --quest 93030409 --fga farm.fga")
def plan(
    team: TeamArgument,
    quest: QuestOption,
    seconds: Annotated[
        float,
        typer.Option(metavar="N", help="Stop searching after this long. Ctrl-C also stops it."),
    ] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed may find another plan.")] = 0,
    data: DataOption = None,
    region: RegionOption = None,
    as_json: JsonFlag = False,
    fga: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a file that FGA imports.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page with damage and gauges.")
    ] = None,
) -> None:
    """Find a farming plan for a team, and say how often it works."""
    plans = fgo.plan(
        team, quest, seconds=seconds, seed=seed, data=data, region=region, fga=fga, html=html
    )
    _show(plans, as_json)
    if plans.interrupted:
        raise typer.Exit(INTERRUPTED)


@app.command(
    epilog="Example: longgame fgo teams roster.toml --quest 93030409 --support Oberon --out teams"
)
def teams(
    roster: Annotated[
        Path, typer.Argument(metavar="ROSTER", help="Chaldea's backup, or a roster's TOML file.")
    ],
    quest: Annotated[
        str | None,
        typer.Option(
            metavar="ID[/PHASE]|FILE", help="A quest's id, name or spot, or an Atlas Academy file."
        ),
    ] = None,
    item: Annotated[
        str | None, typer.Option(metavar="NAME", help="Farm this item, in one of its best quests.")
    ] = None,
    support: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A servant that you can borrow, or a file of them. Repeat it."
        ),
    ] = None,
    max_cost: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Your limit on a party's cost.", show_default="the roster's, or 112"
        ),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many teams to give.")] = 5,
    seconds: Annotated[
        float,
        typer.Option(metavar="N", help="Stop searching after this long. Ctrl-C also stops it."),
    ] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed may find other teams.")] = 0,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write team files, FGA files and a page there."),
    ] = None,
    data: DataOption = None,
    region: RegionOption = None,
    as_json: JsonFlag = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page with each team's steps.")
    ] = None,
) -> None:
    """Search your roster for teams that clear a quest in three turns."""
    found = fgo.find_teams(
        roster,
        quest,
        item=item,
        supports=support or (),
        max_cost=max_cost,
        top=top,
        seconds=seconds,
        seed=seed,
        data=data,
        region=region,
        out=out,
        html=html,
    )
    _show(found, as_json)
    if found.interrupted:
        raise typer.Exit(INTERRUPTED)


@app.command(epilog="Example: longgame fgo train team.toml --quest 93020209 --out runs/team")
def train(
    team: TeamArgument,
    quest: QuestOption,
    out: Annotated[Path, typer.Option(metavar="RUN", help="A new folder for the run.")],
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="The same seed gives the same agents.", show_default="0"),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Battles to learn from.", show_default="about 150,000 turns' worth"
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the last checkpoint.")
    ] = False,
    data: DataOption = None,
    region: RegionOption = None,
) -> None:
    """Train four agents to play one team on one quest."""
    from longgame.rl.runs.folder import as_argument

    run = fgo.train(
        team, quest, out, seed=seed, games=games, resume=resume, data=data, region=region
    )
    print(printable(f"The agents are in {run}. Next: longgame fgo evaluate {as_argument(run)}"))


@app.command(epilog="Example: longgame fgo evaluate runs/team --html team.html")
def evaluate(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A training run's folder.")],
    games: Annotated[int, typer.Option(metavar="N", help="Battles for each player.")] = 1000,
    seed: SeedOption = 0,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder of game data.", show_default="the run's own"),
    ] = None,
    region: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A server: jp, na, cn, tw or kr.", show_default="the run's own"
        ),
    ] = None,
    as_json: JsonFlag = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page, with skill timing and a replay."),
    ] = None,
) -> None:
    """Measure a run's agents beside a greedy player and random play."""
    _show(fgo.evaluate(run, games=games, seed=seed, data=data, html=html, region=region), as_json)
