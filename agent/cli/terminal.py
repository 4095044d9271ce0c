"""Turns as a person reads them in a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import click

from ...grammar.language.replies import replies
from ...kg.stores.graph import Result
from ..chat import Chat
from ..reply.answers import above_table
from ..reply.columns import Columns
from ..reply.figures import with_figure
from ..turn.progress import Progress
from ..turn_record import Turn
from .plain import columns, plain

_ROWS_SHOWN = 50
_ROWS_IN_SENTENCE = 11
_LEAVING = ("exit", "quit", ":q")


class Terminal:
    def __init__(self, chat: Chat, show: Callable[[Turn], None] | None = None) -> None:
        self._chat = chat
        self._show = show or partial(show_turn, chat)
        self._language: str = chat.settings.lang or "en"

    def answer(self, question: str, conversation: str | None) -> None:
        progress = Progress(self._show_step)
        try:
            turn = self._chat.ask(question, conversation, progress=progress)
        finally:
            self._show_step("")
        self._language = turn.language
        self._show(turn)

    def converse(self) -> None:
        conversation = self._chat.passing_conversation("terminal")
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` its history and editing)
            self._open()
        for message in _messages():
            if message.lower() in _LEAVING:
                return
            try:
                self.answer(message, conversation)
            except KeyboardInterrupt:
                click.echo(replies(self._language).say("terminal.stopped"), err=True)

    def _open(self) -> None:
        say, starters = replies(self._language).say, self._chat.suggestions(self._language)
        lines = [self._chat.introduction(self._language), say("decline.suggestions")]
        lines += [*(f"- {question}" for question in starters), say("terminal.leaving")]
        click.echo(_wrapped(plain("\n".join(lines))), err=True)

    def _show_step(self, step: str) -> None:
        if sys.stderr.isatty():
            slow = step in ("parse", "consult", "retrieve", "generate", "look_up", "execute")
            text = replies(self._language).say(f"terminal.{step}") if slow else ""
            click.echo(f"\r\x1b[K{text}", nl=False, err=True)


def show_turn(chat: Chat, turn: Turn) -> None:
    answer, _, notes = plain(turn.text).partition("\n")
    table = list(_table(chat, turn))
    click.secho(_wrapped(plain(above_table(turn)) if table else answer), bold=True)
    if notes:
        click.echo(_wrapped(notes))
    if table:
        click.echo("\n" + "\n".join(table))
    if turn.sparql:
        click.secho("\n" + textwrap.indent(plain(turn.sparql.strip()), "    ") + "\n", dim=True)


def _wrapped(text: str) -> str:
    """A terminal would break its lines in the middle of a word. A pipe gets them whole."""
    if not sys.stdout.isatty():
        return text
    wrapper = textwrap.TextWrapper(shutil.get_terminal_size().columns, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.splitlines()))


def _table(chat: Chat, turn: Turn) -> Iterable[str]:
    """For what the sentence could not hold."""
    figure, words = turn.details.figure, replies(turn.language)
    results = with_figure(Result(turn.results or {}), figure).json
    rows = results.get("results", {}).get("bindings", [])
    names: Sequence[str] = results.get("head", {}).get("vars", [])
    if turn.details.describes or len(rows) <= (_ROWS_IN_SENTENCE if len(names) == 1 else 1):
        return []
    numbers, styles = chat.knowledge.numbers, turn.details.styles
    shown = Columns(numbers, turn.sparql or "", turn.labels, turn.language, figure, styles)
    cells = [[shown.text(row, name) for name in names] for row in rows[:_ROWS_SHOWN]]
    more = (turn.details.total or len(rows)) - len(cells)
    return [*columns(names, cells), *([f"… {words.say('marks.more', more)}"] if more else [])]


def _messages() -> Iterator[str]:
    """A line each, but for pasted SPARQL, which an empty line after its last brace ends."""
    from ...kg.sparql.guard import looks_like_sparql

    lines: list[str] = []
    while True:
        try:
            line = input(("… " if lines else "> ") if sys.stdin.isatty() else "")
        except (EOFError, KeyboardInterrupt):
            break
        except UnicodeDecodeError:
            raise click.ClickException("The input is not UTF-8 text.") from None
        lines.append(line)
        message = "\n".join(lines).strip()
        # What follows the last brace, such as ORDER BY, may still come on a line of its own.
        on_one_line = len(lines) == 1 and message.count("{") == message.count("}") > 0
        if not looks_like_sparql(message) or on_one_line or _ends(line, message):
            lines = []
            if message:
                yield message
    if message := "\n".join(lines).strip():
        yield message


def _ends(line: str, sparql: str) -> bool:
    only_prologue = all(each.upper().startswith(("PREFIX", "BASE")) for each in sparql.splitlines())
    return not line.strip() and not only_prologue and sparql.count("{") <= sparql.count("}")
