"""What the commands share: the options for reading a file, and where output goes."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from core.lab.mapping import Choices


def _reading(flag: str, metavar: str, text: str) -> typer.models.OptionInfo:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Reading the file")


ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="A built-in model's name, or a model file.")]
ColumnOption = Annotated[
    list[str] | None, _reading("--column", "NAME=HEADER", "Which column holds a quantity: its header or position.")
]
UnitOption = Annotated[list[str] | None, _reading("--unit", "NAME=UNIT", "The unit of a quantity in the file.")]
SetOption = Annotated[list[str] | None, _reading("--set", "NAME=VALUE", "One value for every row.")]
EncodingOption = Annotated[str | None, _reading("--encoding", "NAME", "The encoding of a text file, such as cp1251.")]
DecimalOption = Annotated[
    str | None, _reading("--decimal", "point|comma", "The decimal mark, if the file leaves doubt.")
]


def pairs(option: str, items: list[str] | None) -> dict[str, str]:
    for item in items or ():
        if "=" not in item:
            raise InputError(f"{option} takes NAME=VALUE, not '{item}'.")
    return {name.strip(): value.strip() for name, value in (item.split("=", 1) for item in items or ())}


def choices(
    column: list[str] | None, unit: list[str] | None, value: list[str] | None, encoding: str | None, decimal: str | None
) -> "Choices":
    from core.lab.mapping import Choices

    return Choices(pairs("--column", column), pairs("--unit", unit), pairs("--set", value), encoding, decimal)


def tell(messages: Iterable[str]) -> None:
    """Messages go to standard error. Control characters from a user's file never reach the terminal."""
    for message in messages:
        print("".join(c if c.isprintable() else " " for c in message), file=sys.stderr)


def show(frame: "pd.DataFrame") -> None:
    """Tables go to standard output."""
    from core.report.tables import write_csv

    write_csv(frame, sys.stdout.buffer)
    sys.stdout.buffer.flush()
