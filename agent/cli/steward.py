"""`lexygen failures` and `lexygen lessons`: what to teach, and what was taught."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from ...kg.errors import LexygenError
from ..config.settings import Settings
from .options import with_graph
from .plain import columns, plain

if TYPE_CHECKING:
    from ...grammar.lexicon.taught import WordKind
    from ..chat import Chat

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
_ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)
_NEXT_STEPS = """
Next, `lexygen lessons` with one of:
  accept GRAPH ID            the query that it got is right
  pair GRAPH QUESTION QUERY  this query is
  word GRAPH WORD TERM       it lacks a word
  dismiss GRAPH ID           nothing is to be taught"""


@click.command()
@with_graph
@click.option("--top", type=click.IntRange(1), default=20, show_default=True)
@_json_option
def failures(settings: Settings, top: int, as_json: bool) -> None:
    """List the questions to review, the most frequent first.

    They were declined, given a thumbs-down, settled by a choice, read with a guess, or answered by
    a model. --json shows the query that each got.
    """
    with _opened(settings) as chat:
        found = [asdict(failure) for failure in islice(chat.review.queue(), top)]
    shown = ["id", "times", "kind", "reason", "words", "question"]
    _print(found, shown, as_json, "No question is waiting for review.")
    if found and not as_json:
        click.echo(_NEXT_STEPS, err=True)


@click.group()
def lessons() -> None:
    """List, approve, undo and export taught pairs and words."""


@lessons.command("list")
@with_graph
@click.option("--removed", is_flag=True, help="Those that were undone or rejected.")
@_json_option
def list_lessons(settings: Settings, removed: bool, as_json: bool) -> None:
    """The approved lessons, then the proposals. --json shows whole queries."""
    with _opened(settings) as chat:
        found = [asdict(lesson) for lesson in chat.teaching.lessons(removed=removed)]
    shown = ["id", "kind", "language", "owner", "approved_by", "text", "target"]
    _print(found, shown, as_json, "Nothing has been taught or proposed.")


@lessons.command()
@with_graph
@_ids_argument
def approve(settings: Settings, ids: Sequence[str]) -> None:
    """Approve proposals. A running server takes them up at its next turn."""
    with _opened(settings) as chat:
        for id in ids:
            click.echo(plain(f"Approved: {chat.teaching.approve(id).text}"), err=True)


@lessons.command()
@with_graph
@_ids_argument
def undo(settings: Settings, ids: Sequence[str]) -> None:
    """Undo lessons, or reject proposals."""
    with _opened(settings) as chat:
        for id in ids:
            click.echo(plain(f"Removed: {chat.teaching.remove(id).text}"), err=True)


@lessons.command()
@with_graph
@_ids_argument
def restore(settings: Settings, ids: Sequence[str]) -> None:
    """Bring back lessons or proposals that were removed."""
    with _opened(settings) as chat:
        for id in ids:
            click.echo(plain(f"Restored: {chat.teaching.restore(id).text}"), err=True)


@lessons.command()
@with_graph
@_ids_argument
def accept(settings: Settings, ids: Sequence[str]) -> None:
    """Approve the queries that questions of `lexygen failures` got, as pairs."""
    with _opened(settings) as chat:
        for id in ids:
            click.echo(chat.review.accept(id).id)


@lessons.command()
@with_graph
@_ids_argument
def dismiss(settings: Settings, ids: Sequence[str]) -> None:
    """Take questions off `lexygen failures`, until they are asked again."""
    with _opened(settings) as chat:
        for id in ids:
            click.echo(plain(f"Dismissed: {chat.review.dismiss(id).question}"), err=True)


@lessons.command()
@with_graph
@click.argument("question")
@click.argument("query")
def pair(settings: Settings, question: str, query: str) -> None:
    """Teach that the SPARQL QUERY answers QUESTION."""
    with _opened(settings) as chat:
        lesson = chat.teaching.propose_query(question, query, settings.lang or "en")
        click.echo(chat.teaching.approve(lesson.id).id)


@lessons.command()
@with_graph
@click.argument("word")
@click.argument("term")
@click.option(
    "--kind",
    type=click.Choice(["noun", "verb", "reverse_verb", "more", "less", "class", "adjective"]),
    help="more and less are adjectives for a path; class and adjective are for a condition.",
)
def word(settings: Settings, word: str, term: str, kind: "WordKind | None") -> None:
    """Teach WORD, in the language of --lang, as a word for TERM: a term, or a lexicon's meaning."""
    from ..knowledge.term_search import expanded, kind_of
    from ..teaching.samples import sample_of

    language = settings.lang or "en"
    with _opened(settings) as chat:
        iri = expanded(chat.knowledge, term)
        # What is no term may be a path, which is read as it was written.
        target = iri if kind_of(chat.knowledge, iri) or term.startswith("http") else term
        try:
            lesson = chat.teaching.propose_word(word, language, target, kind=kind)
        except LexygenError as error:
            near = [choice.iri for choice in chat.teaching.terms(term, language, 3)]
            hint = f" Did you mean {' or '.join(near)}?" if near and near != [iri] else ""
            raise LexygenError(f"{error}{hint}") from error
        sample = sample_of(chat.knowledge, lesson)
        shown = f"{sample.question} {sample.answer}" if sample.question else "No sample works."
        click.echo(plain(f"Kind: {sample.kind}. {shown}"), err=True)
        click.echo(chat.teaching.approve(lesson.id).id)


@lessons.command()
@with_graph
@click.argument("kind", type=click.Choice(["pairs", "words"]))
def export(settings: Settings, kind: str) -> None:
    """Print the approved pairs as a file for --examples, or the words as one for --lexicon."""
    with _opened(settings) as chat:
        (chat.teaching.export_pairs if kind == "pairs" else chat.teaching.export_words)(sys.stdout)


@contextmanager
def _opened(settings: Settings) -> Iterator["Chat"]:
    from ..chat import Chat

    with Chat(settings) as chat:
        yield chat


def _print(rows: list[dict[str, Any]], shown: list[str], as_json: bool, if_none: str) -> None:
    if not rows:
        click.echo(if_none, err=True)
    elif as_json:
        click.echo("\n".join(map(json.dumps, rows)))
    else:
        click.echo(
            "\n".join(columns(shown, [[row[key] or "-" for key in shown] for row in rows], 100))
        )
