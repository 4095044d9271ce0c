"""Writing a lexicon to the terminal or to a new file."""

import io
import os
from pathlib import Path

import click

from ...kg.errors import LexygenError
from ...kg.support.spreadsheets import workbook, write_table

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write, in place of standard output.",
)


def printable(text: str) -> str:
    """A label must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def check_is_new(path: Path, *suffixes: str) -> None:
    """Before work that costs time or money."""
    if path.suffix.lower() not in suffixes:
        raise LexygenError(f"The name of {path} must end in {' or '.join(suffixes)}.")
    if path.exists():
        raise _exists(path)
    if not os.access(path.absolute().parent, os.W_OK):
        raise LexygenError(f"{path} could not be written. Check its folder.")


def write_sheet(rows: list[list[str]], output: Path | None, form: str | None = None) -> None:
    if output and (form or output.suffix.lower()[1:]) == "xlsx":
        _create(output, workbook(rows))
        return
    text = io.StringIO()
    write_table(rows, text)
    # Excel reads a CSV file as UTF-8 only after a byte-order mark.
    write_text("\ufeff" * bool(output) + text.getvalue(), output)


def write_text(text: str, output: Path | None) -> None:
    if output:
        _create(output, text.encode())
    else:
        click.echo(text, nl=False)


def _create(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError as error:
        raise _exists(path) from error
    except OSError as error:
        raise LexygenError(f"{path} could not be written: {error.strerror}.") from error


def _exists(path: Path) -> LexygenError:
    return LexygenError(f"{path} exists, and may hold edits. Choose another name.")
