"""The spreadsheets of Elahi, Ell, Nolano and Cimiano's grammar generator, one for each frame."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ...kg.sparql.prefixes import WELL_KNOWN
from ...kg.support.folding import fold
from ...kg.support.spreadsheets import Line, Table
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import inflector
from ..meaning.paths import Path, inverse
from .graph_terms import GraphTerms
from .lemon_terms import FRAMES, LOW_DEGREES, classes_among, measured_classes
from .problems import EntryError, Outcome, Problem, language_of
from .words import (
    NOUNS,
    Forms,
    checked,
    plain_prepositions,
    says_less,
    with_loose_forms,
    without_article,
    written,
)

_PREFIXES = {"res": WELL_KNOWN["dbr"], "oils": "http://lemon-model.net/oils#"}
# The columns' names differ by language. The first pattern that matches a name tells its role.
_ROLES = {
    "frame": "syntacticframe",
    "gender": "gender|article",
    "start": "subject$",
    "copulative": "copulativearg",
    "reference": "reference",
    "property": "owlonproperty|oilsboundto",
    "value": "owlhasvalue",
    "degree": "oilsdegree",
    "domain": "domain(dbpedia)?$",
    "range": "range(dbpedia)?$",
    "preposition": "preposition$",
    "agent": "passivepreposition",
    Form.COMPARATIVE: "comparative",
    Form.SUPERLATIVE: "superlative",
    Form.PLURAL: r"(?!domain|range).*writtenform.*plural",
    Form.PRESENT: "writtenform(3rd|thrid|third)",
    Form.PARTICIPLE: "writtenform(perfect|pastpassive)",
    Form.PAST: "writtenformpast",
    "word": r"(?!domain|range).*writtenform",
}
_CLASS = re.compile(r"[a-z]+: ?[\w.-]+|https?://\S+")
_Cells = dict[str, list[str]]


def is_header(cells: list[str]) -> bool:
    return "syntacticframe" in map(_squeezed, cells)


def starts_class_nouns(name: str, cells: list[str]) -> bool:
    """Whether this is the header of a DomainOrRange.csv, or the first row of one that has none."""
    if len(cells) not in (3, 4):
        return False
    is_named_so = "domainorrange" in _squeezed(name)
    is_header = re.search("written.*plural", _squeezed(cells[-1]))
    return bool(is_header or (is_named_so and _CLASS.fullmatch(cells[0])))


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def read_frames(table: Table, language: str | None, terms: GraphTerms) -> Iterator[Outcome]:
    terms.declare(_PREFIXES)
    roles = _roles(table.header.cells)
    above: _Cells = {}
    for line in table.lines:
        if is_header(line.cells):
            continue
        cells: _Cells = {role: [] for role in _ROLES}
        for role, cell in zip(roles, line.cells, strict=False):
            if role and written(cell):
                cells[role].append(cell)
        if not cells["word"] and cells["reference"] and not cells["frame"]:
            # A further sense of the entry above.
            cells = {role: texts or above.get(role, []) for role, texts in cells.items()}
        above = cells
        try:
            yield from _entries(cells, language_of("", language), line.place, terms)
        except EntryError as error:
            yield Problem(line.place, str(error))


def _roles(header: list[str]) -> list[str | None]:
    roles: list[str | None] = []
    for name in map(_squeezed, header):
        role = next((role for role, pattern in _ROLES.items() if re.match(pattern, name)), None)
        # One German header has "past" twice, the second time above the participles.
        roles.append(Form.PARTICIPLE if role == Form.PAST and role in roles else role)
    return roles


def _first(cells: _Cells, role: str) -> str:
    return cells[role][0] if cells[role] else ""


def _entries(cells: _Cells, language: str, place: str, terms: GraphTerms) -> list[Entry]:
    frame = FRAMES.get(_first(cells, "frame").lower())
    if frame is None:
        raise EntryError(f"{_first(cells, 'frame')!r} is not a frame, such as NounPPFrame.")
    rules, sense = inflector(language), _sense(cells, frame, terms)
    if says_less(_forms(cells, frame), rules):
        sense = replace(sense, covariant=not sense.covariant)
    entry = Entry(language, frame, _word(cells, frame, language), sense, place)
    agents = plain_prepositions(cells["agent"], rules)
    if frame is not Frame.TRANSITIVE or agents in ((), (rules.agent,)):
        return [entry]
    # "married to" is no passive that the grammar knows.
    word = replace(entry.word, prepositions=agents)
    return [entry, Entry(language, Frame.INTRANSITIVE_PP, word, _reversed(entry.sense), place)]


def _word(cells: _Cells, frame: Frame, language: str) -> Word:
    rules = inflector(language)
    lemma = checked(written(_first(cells, "word") or _first(cells, Form.PLURAL)))
    gender = None
    if frame in NOUNS:
        lemma, gender = without_article(lemma, rules)
        gender = _gender(_first(cells, "gender")) or gender
    takes_preposition = frame in (Frame.NOUN_PP, Frame.INTRANSITIVE_PP)
    prepositions = plain_prepositions(cells["preposition"] if takes_preposition else (), rules)
    return with_loose_forms(Word(lemma, gender, prepositions), frame, _forms(cells, frame), rules)


def _forms(cells: _Cells, frame: Frame) -> Forms:
    citation = Form.SINGULAR if frame in NOUNS else Form.POSITIVE
    forms = [(citation, text) for text in cells["word"][1:] if text not in ("domain", "range")]
    forms += [(form, text) for form in Form for text in cells.get(form, ())]
    return [(form, written(text)) for form, text in forms]


def _gender(cell: str) -> str | None:
    match = re.match("m[au]sculine|feminine|neuter", cell.lower())
    return match[0][0] if match else None


def _sense(cells: _Cells, frame: Frame, terms: GraphTerms) -> Sense:
    domain, range_ = (_classes(_first(cells, role), terms) for role in ("domain", "range"))
    is_adjective = frame in (Frame.ADJECTIVE, Frame.GRADABLE)
    relation = Path.along(_iri(cells, "property" if is_adjective else "reference", terms))
    if frame is Frame.ADJECTIVE:
        value = terms.value(_required(cells, "value"), relation.first.property)
        return Sense(relation, classes_among(domain + range_), value=value)
    if frame is Frame.GRADABLE:
        is_low = _first(cells, "degree").rpartition(":")[2].lower() in LOW_DEGREES
        is_contravariant = "contravariant" in _first(cells, "reference").lower()
        covariant = not (is_low or is_contravariant)
        return Sense(relation, measured_classes(domain, range_), covariant=covariant)
    sense = Sense(relation, classes_among(domain), classes_among(range_))
    return sense if _starts_at_domain(cells, frame) else _reversed(sense)


def _starts_at_domain(cells: _Cells, frame: Frame) -> bool:
    argument = _first(cells, "copulative" if frame is Frame.NOUN_PP else "start").lower()
    if argument not in ("domain", "range"):
        raise EntryError(f"An argument must be 'domain' or 'range', not {argument!r}.")
    # A noun's relation starts at its owner, which is the other argument.
    return (argument == "domain") != (frame is Frame.NOUN_PP)


def _reversed(sense: Sense) -> Sense:
    return Sense(inverse(sense.relation), sense.end_classes, sense.start_classes)


def _required(cells: _Cells, role: str) -> str:
    if not cells[role]:
        raise EntryError(f"The {role} is missing.")
    return cells[role][0]


def _iri(cells: _Cells, role: str, terms: GraphTerms) -> str:
    return terms.property(_required(cells, role))


def _classes(cell: str, terms: GraphTerms) -> list[str]:
    """Text that slipped into the column from another one says nothing about classes."""
    names = [cell] if "://" in cell else cell.split("/")
    return [iri for name in names if (iri := terms.iri(name.strip()))]


def read_class_nouns(table: Table, language: str | None, terms: GraphTerms) -> Iterator[Outcome]:
    """These files pair a noun with a class once for each entry that asks "which <noun>".

    Many pairs are slips, so a class that a noun has less often than another is in doubt.
    """
    terms.declare(_PREFIXES)
    has_header = not _CLASS.fullmatch(table.header.cells[0])
    entries = []
    for line in table.lines if has_header else [table.header, *table.lines]:
        try:
            entries += _class_noun(line, language_of("", language), terms)
        except EntryError as error:
            yield Problem(line.place, str(error))
    uses = Counter((fold(entry.word.lemma), entry.sense) for entry in entries)
    most = {noun: count for (noun, _), count in reversed(uses.most_common())}
    for entry in entries:
        noun = fold(entry.word.lemma)
        if count := uses.pop((noun, entry.sense), 0):
            yield replace(entry, doubt=round(1 - count / most[noun], 2))


def _class_noun(line: Line, language: str, terms: GraphTerms) -> list[Entry]:
    name, *texts = line.cells
    classes = classes_among(_classes(name, terms))
    has_gender = len(texts) > 2 or bool(texts and _gender(texts[0]))
    gender = _gender(texts.pop(0)) if has_gender else None
    singular, plural = map(written, [*texts, "", ""][:2])
    if not classes or not singular or _gender(singular):
        return []
    rules = inflector(language)
    word = Word(without_article(checked(singular), rules)[0], gender)
    word = with_loose_forms(word, Frame.CLASS_NOUN, [(Form.PLURAL, plural)], rules)
    return [Entry(language, Frame.CLASS_NOUN, word, Sense(start_classes=classes), line.place)]
