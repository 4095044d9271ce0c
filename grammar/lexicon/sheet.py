"""Lexygen's own spreadsheet: one row a word, or one row a meaning with a column a language."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...kg.rdf.terms import is_valid_iri
from ...kg.support.folding import fold
from ...kg.support.spreadsheets import Table, has_columns
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import Inflector, inflector, languages
from .graph_terms import GraphTerms
from .notation import read_classes, read_senses, with_classes, write_classes, write_meaning
from .problems import EntryError, Outcome, Problem, language_named, language_of
from .words import NOUNS, checked, plain_prepositions, without_article

# The second added conditions in brackets, repetition, arithmetic and the columns of languages.
FORMAT_VERSION = 2
_READABLE_FORMATS = ("1", "2")
COLUMNS = ("word", "kind", "gender", "preposition", "meaning", "from", "to", "forms", "language")
_OTHER_NAMES = {"words": "word", "prepositions": "preposition", "form": "forms", "lang": "language"}
_PREFIX, _FORMAT, _VERB = "prefix", "format", "verb"
_GENDERS = {
    name: names[0]
    for names in (("m", "masculine", "masc"), ("f", "feminine", "fem"), ("n", "neuter", "neut"))
    for name in names
}
# A backslash makes the next character part of the word.
_SYNONYM = re.compile(r"(?:\\.|[^;,\n])+")
_NAME = re.compile(r"(?:\\.|[^;\n])+")


def is_header(cells: list[str]) -> bool:
    return has_columns(cells, [{"word", "words", *languages()}, {"kind"}, {"meaning"}])


def read_sheet(table: Table, language: str | None, terms: GraphTerms) -> Iterator[Outcome]:
    rows = [(row, cells) for row in table.rows() for cells in word_rows(row.cells)]
    rows = [(row, cells) for row, cells in rows if not cells["word"].startswith("#")]
    prefixes = {}
    for row, cells in rows:
        if fold(cells["kind"]) == _FORMAT and cells["meaning"] not in _READABLE_FORMATS:
            raise EntryError(f"{row.place}: upgrade Lexygen to read format {cells['meaning']}.")
        if fold(cells["kind"]) == _PREFIX:
            namespace = cells["meaning"].removeprefix("<").removesuffix(">")
            if is_valid_iri(namespace):
                prefixes[cells["word"].removesuffix(":")] = namespace
            else:
                yield Problem(row.place, f"{namespace!r} is not the IRI of a namespace.")
    terms.declare(prefixes)
    language = language_named(table.title) or language
    for row, cells in rows:
        try:
            if fold(cells["kind"]) not in (_PREFIX, _FORMAT):
                if row.surplus:
                    raise EntryError(
                        "This row has more cells than the header. Quote a cell that holds commas."
                    )
                yield from read_row(cells, row.place, language, terms)
        except EntryError as error:
            yield Problem(row.place, str(error))


def word_rows(row: Mapping[str, str]) -> list[dict[str, str]]:
    """The row with all of COLUMNS. One with a column a language gives a row for each word."""
    cells = dict.fromkeys(COLUMNS, "") | {_OTHER_NAMES.get(n, n): text for n, text in row.items()}
    written = [code for code in languages() if cells.get(code)]
    if row.keys() & {"word", "words"}:
        return [cells]
    if not written:
        return [cells | {"language": languages()[0]}]
    if fold(cells["kind"]) in (_PREFIX, _FORMAT) or cells[written[0]].startswith("#"):
        return [cells | {"word": cells[written[0]]}]
    is_name = fold(cells["kind"]) == Frame.NAME
    rows = []
    for code in written:
        for text in (_NAME if is_name else _SYNONYM).findall(cells[code]):
            word, *after = [text] if is_name else re.split(r"\s\+(?=\w)", text)
            if word.strip():
                prepositions = ";".join(after) or cells["preposition"]
                rows.append(cells | {"word": word, "preposition": prepositions, "language": code})
    return rows


def read_row(
    cells: dict[str, str], place: str, default: str | None, terms: GraphTerms
) -> list[Entry]:
    """`default` is the language if the row states none."""
    frame = _frame(cells)
    language = language_of(cells["language"], default)
    words = _words(cells, frame, inflector(language))
    senses = read_senses(cells["meaning"], frame, terms)
    if not senses:
        raise EntryError("The meaning is missing.")
    start, end = read_classes(cells["from"], terms), read_classes(cells["to"], terms)
    return [
        Entry(language, frame, word, with_classes(sense, start, end), place)
        for word in words
        for sense in senses
    ]


def _frame(cells: dict[str, str]) -> Frame:
    kind = fold(cells["kind"])
    if kind == _VERB:
        return Frame.INTRANSITIVE_PP if cells["preposition"] else Frame.TRANSITIVE
    if kind not in tuple(Frame):
        what = f"{cells['kind']!r} is not a kind" if kind else "The kind is missing"
        raise EntryError(f"{what}. Use one of {', '.join((*Frame, _VERB))}.")
    return Frame(kind)


def _words(cells: dict[str, str], frame: Frame, rules: Inflector) -> list[Word]:
    lemmas = _split(_NAME if frame is Frame.NAME else _SYNONYM, cells["word"]) or [""]
    genders = _genders(cells["gender"], len(lemmas))
    prepositions = plain_prepositions(re.split("[;,/|]", cells["preposition"]), rules)
    forms = _forms(cells["forms"])
    words: list[Word] = []
    for text, gender in zip(lemmas, genders, strict=True):
        lemma, shown = checked(text), None
        if frame in NOUNS:
            lemma, shown = without_article(lemma, rules)
        words.append(Word(lemma, gender or shown, prepositions, () if words else forms))
    return words


def _split(part: re.Pattern[str], cell: str) -> list[str]:
    texts = (re.sub(r"\\(.)", r"\1", text).strip() for text in part.findall(cell))
    return [text for text in texts if text]


def _genders(cell: str, count: int) -> list[str | None]:
    names = fold(cell).split()
    if unknown := [name for name in names if name not in _GENDERS]:
        raise EntryError(f"{unknown[0]!r} is not a gender. Use m, f or n.")
    if len(names) not in (0, 1, count):
        raise EntryError(
            f"There are {len(names)} genders for {count} words. Give one, or one each."
        )
    genders: list[str | None] = [_GENDERS[name] for name in names] or [None]
    return genders * (count // len(genders))


def _forms(cell: str) -> tuple[tuple[Form, str], ...]:
    forms: list[tuple[Form, str]] = []
    for item in _split(_SYNONYM, cell):
        name, colon, text = item.partition(":")
        if not colon and forms:
            forms.append((forms[-1][0], checked(item)))
        elif colon and fold(name) in tuple(Form):
            forms.append((Form(fold(name)), checked(text)))
        else:
            raise EntryError(f'Write a form like "plural: mice", with one of {", ".join(Form)}.')
    return tuple(forms)


def sheet_rows(entries: Iterable[Entry], prefixes: Mapping[str, str]) -> list[list[str]]:
    """A sheet with a row for each entry."""
    return with_opening(COLUMNS, [entry_cells(entry, prefixes) for entry in entries], prefixes)


def with_opening(
    columns: Sequence[str], rows: list[dict[str, str]], prefixes: Mapping[str, str]
) -> list[list[str]]:
    """The header, the format and the prefixes in use, and then the rows."""
    terms = " ".join(row.get(name, "") for row in rows for name in ("meaning", "from", "to"))
    used = set(re.findall(r"([\w-]*):", terms))
    word = "word" if "word" in columns else next(name for name in columns if name in languages())
    opening = [
        {word: "lexygen", "kind": _FORMAT, "meaning": str(FORMAT_VERSION)},
        *({word: p, "kind": _PREFIX, "meaning": iri} for p, iri in prefixes.items() if p in used),
    ]
    return [list(columns), *([row.get(name, "") for name in columns] for row in opening + rows)]


def entry_cells(entry: Entry, prefixes: Mapping[str, str]) -> dict[str, str]:
    word, sense = entry.word, entry.sense
    return {
        "word": _escaped(word.lemma),
        "kind": entry.frame,
        "gender": word.gender or "",
        "preposition": "; ".join(word.prepositions),
        "meaning": write_meaning(sense, entry.frame, prefixes),
        "from": "" if _is_class(sense) else write_classes(sense.start_classes, prefixes),
        "to": write_classes(sense.end_classes, prefixes),
        "forms": "; ".join(f"{form}: {_escaped(text)}" for form, text in word.forms),
        "language": entry.language,
    }


def _is_class(sense: Sense) -> bool:
    return not sense.relation and sense.value is None


def _escaped(text: str) -> str:
    return re.sub(r"[\\;,]|^#", r"\\\g<0>", text)
