"""`lexygen ask`: one question, a file of them, or a chat in the terminal."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ...kg.errors import LexygenError
from ..config.settings import Settings
from ..turn_record import Turn
from .options import with_graph

if TYPE_CHECKING:
    from ..chat import Chat


class Line(NamedTuple):
    id: Any
    question: str
    conversation: str | None


@click.command()
@with_graph
@click.argument("question", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print each turn as one line of JSON.")
@click.option(
    "--batch",
    metavar="FILE",
    help="JSON Lines with id, question and optionally conversation; - reads standard input.",
)
def ask(settings: Settings, question: str | None, as_json: bool, batch: str | None) -> None:
    """Answer QUESTION; without one, chat in the terminal."""
    if batch is not None and question is not None:
        raise click.UsageError("Give either QUESTION or --batch.")
    lines = None if batch is None else read_batch(batch)
    from ..chat import Chat

    with Chat(settings) as chat:
        if lines is not None:
            for turn in _answered(chat, lines):
                print_json(turn)
        elif question is not None and as_json:
            print_json(chat.ask(question, None))
        else:
            from .terminal import Terminal

            terminal = Terminal(chat, print_json if as_json else None)
            if question is None:
                terminal.converse()
            else:
                terminal.answer(question, None)


def print_json(turn: Turn) -> None:
    # In ASCII, so that no character in a label can pass for the end of a line.
    click.echo(json.dumps(dict(turn)))


def read_batch(file: str) -> list[Line]:
    name = "Standard input" if file == "-" else file
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        text = content.decode("utf-8-sig")
    except OSError as error:
        raise LexygenError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise LexygenError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    return [_line(line, f"{name}, line {number}") for number, line in numbered if line.strip()]


def _line(text: str, place: str) -> Line:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large")
        raise LexygenError(f"{place}: not JSON ({cause}). Write one object a line.") from error
    if not isinstance(given, dict) or not isinstance(given.get("question"), str):
        raise LexygenError(f'{place}: no "question" that is a string.')
    conversation = given.get("conversation")
    name = None if conversation in (None, "") else str(conversation)
    return Line(given.get("id"), given["question"], name)


def _answered(chat: "Chat", lines: list[Line]) -> Iterator[Turn]:
    for line in lines:
        conversation = line.conversation and chat.passing_conversation(line.conversation)
        yield chat.ask(line.question, conversation, id=line.id)
