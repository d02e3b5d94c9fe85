"""The flags that overrule the reader, for every command that reads a table."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from algorithms.table import ReadOptions


def named_values(
    _: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    """Repeated NAME=VALUE flags. The name may itself hold an equals sign."""
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}.")
    return {name: value for name, _, value in (text.rpartition("=") for text in given)}


_OPTIONS = (
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252."),
    click.option("--separator", metavar="MARK", help="One character, or tab."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--header-line", type=int, metavar="N", help="The line of names; 0 for none."),
    click.option("--day-first/--month-first", default=None, help="How to read 01/02/2024."),
    click.option(
        "--kind",
        "kinds",
        multiple=True,
        metavar="COLUMN=KIND",
        callback=named_values,
        help="Read a column as number, date or category.",
    ),
    click.option("--missing", multiple=True, metavar="WORD", help="A word that means missing."),
    click.option(
        "--merge-spellings/--keep-spellings",
        default=True,
        help="Whether Paris and paris are one category. They are by default.",
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reader's flags to a command, which gets them as one argument, `reading`."""

    @wraps(command)
    def gathered(**flags: Any) -> None:
        choices = {field.name: flags.pop(field.name) for field in fields(ReadOptions)}
        command(reading=ReadOptions(**choices), **flags)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
