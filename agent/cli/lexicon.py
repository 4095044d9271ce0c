"""lexygen lexicon"""

from collections.abc import Mapping
from pathlib import Path

import click

from ...grammar.language.entry import Entry
from ...grammar.language.inflection import inflector
from ...grammar.lexicon.checking import check_entries
from ...grammar.lexicon.ontolex_export import write_ontolex
from ...grammar.lexicon.selection import worth_correcting
from ...grammar.lexicon.sheet import entry_cells, sheet_rows
from ...kg.errors import LexygenError
from ...kg.support.folding import fold
from ...kg.support.progress import progress
from ..config.settings import LANGUAGES, Settings
from ..knowledge.parts import Knowledge
from .lexicon_draft import draft
from .lexicon_output import output_option, printable, write_sheet, write_text
from .options import with_graph

_FORMATS = {".ttl": "ontolex", ".csv": "csv", ".xlsx": "xlsx"}
_SHOWN = ("language", "word", "preposition", "kind", "meaning", "from", "to", "source")
_COLUMN_WIDTH = 40
_written_only = click.option("--written", is_flag=True, help="Leave out the induced entries.")


@click.group()
def lexicon() -> None:
    """Draft, show, check or export the words that the grammar knows."""


lexicon.add_command(draft)


@lexicon.command()
@with_graph
@click.argument("word", required=False)
@_written_only
def show(settings: Settings, word: str | None, written: bool) -> None:
    """List the entries, or those of WORD, with their sources."""
    with Knowledge(settings) as knowledge:
        entries = _entries(knowledge, written=written)
        prefixes = knowledge.view.prefixes
        rows = [_cells(entry, prefixes) for entry in (_of_word(word, entries) if word else entries)]
    table = [_SHOWN, *([row[name] for name in _SHOWN] for row in rows)]
    widths = [min(max(map(len, column)), _COLUMN_WIDTH) for column in zip(*table, strict=True)]
    for row in table:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@lexicon.command()
@with_graph
def check(settings: Settings) -> None:
    """Find faults in a lexicon.

    Lists malformed entries, terms that the graph lacks, and meanings that fit no data.
    """
    if not settings.lexicon:
        raise LexygenError("There is no lexicon to check. Pass one with --lexicon.")
    with Knowledge(settings) as knowledge:
        entries = [entry for entry in knowledge.entries if entry.language in _languages(settings)]
        checked = progress(entries, "Checking", "entries")
        problems = [
            *knowledge.problems,
            *check_entries(checked, knowledge.graph, knowledge.view),
        ]
    for problem in problems:
        click.echo(printable(str(problem)))
    summary = f"Entries: {len(entries)}. Problems: {len(problems)}."
    if problems:
        raise LexygenError(summary)
    click.echo(summary, err=True)


@lexicon.command()
@with_graph
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS.values()), case_sensitive=False),
    help="By default that of the output's name, or else ontolex (W3C OntoLex in Turtle).",
)
@output_option
@_written_only
@click.option("--all", "everything", is_flag=True, help="Include doubtful induced entries.")
def export(
    settings: Settings, form: str | None, output: Path | None, written: bool, everything: bool
) -> None:
    """Write the entries as a lexicon, to correct or to use elsewhere."""
    form = form or _FORMATS.get(output.suffix.lower() if output else "", "ontolex")
    if form == "xlsx" and not output:
        raise click.UsageError("A workbook needs --output FILE.")
    with Knowledge(settings) as knowledge:
        entries = _entries(knowledge, written=written)
        entries = entries if everything else worth_correcting(entries)
        prefixes = knowledge.view.prefixes
    if form == "ontolex":
        write_text(write_ontolex(entries, prefixes), output)
    else:
        write_sheet(sheet_rows(entries, prefixes), output, form)


@lexicon.command()
@with_graph
@click.argument("word")
def rules(settings: Settings, word: str) -> None:
    """Print the grammar rules that WORD generates."""
    with Knowledge(settings) as knowledge:
        for entry in _of_word(word, _entries(knowledge)):
            cells = _cells(entry, knowledge.view.prefixes)
            click.echo("{word} ({language}, {kind}): {meaning}  [{source}]".format_map(cells))
            for rule in knowledge.grammar.rules(entry):
                click.echo(f"  {printable(rule)}")


@lexicon.command()
@with_graph
@click.argument("question")
def explain(settings: Settings, question: str) -> None:
    """Say why the grammar does or does not understand QUESTION."""
    with Knowledge(settings) as knowledge:
        knowledge.open()
        for line in knowledge.grammar.explain(question, settings.lang).splitlines():
            click.echo(printable(line))


def _languages(settings: Settings) -> tuple[str, ...]:
    return (settings.lang,) if settings.lang else LANGUAGES


def _entries(knowledge: Knowledge, *, written: bool = False) -> list[Entry]:
    for problem in knowledge.problems:
        click.echo(printable(str(problem)), err=True)
    languages = _languages(knowledge.settings)
    if written:
        return [entry for entry in knowledge.entries if entry.language in languages]
    grammar = knowledge.grammar
    return [e for code in languages for e in grammar.entries(code) + grammar.learned_entries(code)]


def _of_word(word: str, entries: list[Entry]) -> list[Entry]:
    wanted = fold(word.replace("|", ""))
    if found := [entry for entry in entries if wanted in _spellings(entry)]:
        return found
    raise LexygenError(f"No entry has the word {word!r}. `lexygen lexicon show` lists them all.")


def _spellings(entry: Entry) -> set[str]:
    forms = inflector(entry.language).forms(entry.word, entry.frame)
    texts = [
        entry.word.lemma.replace("|", ""),
        *(text for texts in forms.values() for text in texts),
    ]
    return {fold(f"{text} {after}") for text in texts for after in ("", *entry.word.prepositions)}


def _cells(entry: Entry, prefixes: Mapping[str, str]) -> dict[str, str]:
    cells = entry_cells(entry, prefixes) | {"word": entry.word.lemma}
    cells["source"] = entry.source or "induced"
    return {name: printable(text) for name, text in cells.items()}
