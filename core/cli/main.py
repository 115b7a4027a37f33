"""The command's entry point."""

from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup

from core.cli import analysing, designing, learning, predicting, serving
from core.cli.common import tell
from core.errors import InputError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            tell([f"Error: {error}"])
            raise typer.Exit(2) from None


app = typer.Typer(cls=_Commands, add_completion=False, pretty_exceptions_enable=False)
_COMMANDS: list[Callable[..., None]] = [serving.serve, predicting.models, predicting.predict, predicting.explain]
_COMMANDS += [analysing.read, analysing.fit, analysing.forecast, learning.train, learning.evaluate]
_COMMANDS += [designing.response, designing.design]
for command in _COMMANDS:
    app.command()(command)


@app.callback(invoke_without_command=True)
def main(context: typer.Context) -> None:
    """Permanent deformation of soils and aggregates. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        serving.serve()
