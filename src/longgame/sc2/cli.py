"""`longgame sc2`: puts its commands together."""

import os

import typer

from longgame.sc2.commands import agent, builds, data, models, reviews

app = typer.Typer(
    help="StarCraft II: review replays, plan builds and train models.",
    epilog="Example: longgame sc2 analyze --html game.html",
    no_args_is_help=True,
)
for commands in (reviews, builds, data, models):
    app.add_typer(commands.app)
app.add_typer(agent.app, name="agent")


@app.callback()
def _before_numpy_loads(context: typer.Context) -> None:
    # One game's matrices are small, so OpenBLAS's other threads would only spin, on every core.
    if context.invoked_subcommand in ("analyze", "trends", "watch", "ingest", "fetch"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
