"""The notation of the `meaning` column: paths, classes, conditions and directions."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...kg.rdf.terms import Literal
from ..language.entry import Frame, Sense
from ..meaning.nodes import Compare, IsA, OneOf, Operator, Related, Things, narrowed
from ..meaning.paths import SELF, Path, chain
from .graph_terms import GraphTerms
from .path_reader import ANY_VALUE, IRI, STRING, PathReader
from .path_writer import PathWriter
from .problems import EntryError

_MEANING = re.compile(rf"(?:{IRI}|{STRING}|[^;\n])+")
_HAS_TEST = re.compile(rf"(?:{IRI}|[^<>=!≤≥≠])*+(?:!=|[<>=≤≥≠]).*", re.DOTALL)
_BEFORE_BRACKETS = re.compile(rf"((?:{IRI}|[^\[<])*+)(\[.*)", re.DOTALL)
_TOKEN = re.compile(rf"\s*({IRI}|https?://[^\s|()]+|[|/^()]|[^|/^()]+)")
# A quoted text or an IRI may hold the signs of a condition.
_ONE_VALUE = re.compile(r'["“„«].*|https?://\S+', re.DOTALL)
_DIRECTION = re.compile(r"(more|less)\s+(.+)", re.IGNORECASE)
_DESCRIBING = (Frame.CLASS_NOUN, Frame.ADJECTIVE)


def read_senses(cell: str, frame: Frame, terms: GraphTerms) -> list[Sense]:
    """One for each meaning in the cell."""
    meanings = filter(None, map(str.strip, _MEANING.findall(cell)))
    return [_sense(meaning, frame, terms) for meaning in meanings]


def read_meaning(text: str, terms: GraphTerms) -> Path | Sense:
    """For a word whose kind is not stated: a path, or else the things that it describes."""
    try:
        senses, is_path = read_senses(text, Frame.NOUN_PP, terms), True
    except EntryError as error:
        try:
            senses, is_path = read_senses(text, Frame.CLASS_NOUN, terms), False
        except EntryError as other:
            raise (other if _HAS_TEST.fullmatch(text) else error) from None
    if len(senses) != 1:
        raise EntryError("Give one meaning.")
    [sense] = senses
    steps = sense.relation.steps
    if is_path and steps and steps[0].property in terms.profile.classes:
        # A class that is written as an IRI reads as a property too.
        return read_senses(text, Frame.CLASS_NOUN, terms)[0]
    return sense.relation if is_path else sense


def read_classes(cell: str, terms: GraphTerms) -> tuple[str, ...]:
    names = filter(None, map(str.strip, re.findall(rf"(?:{IRI}|[^|;,])+", cell)))
    return tuple(map(terms.class_, names))


def _sense(text: str, frame: Frame, terms: GraphTerms) -> Sense:
    has_test = not _ONE_VALUE.fullmatch(text) and _HAS_TEST.fullmatch(text)
    if frame is Frame.NAME and not has_test:
        return Sense(value=terms.value(text))
    if frame in _DESCRIBING:
        if text.startswith("not ") and not terms.is_called(text):
            text = f"[{text}]"
        if (
            not has_test
            and (terms.is_called(text) or "[" not in text)
            and not _is_path(text, terms)
        ):
            return Sense(start_classes=read_classes(text, terms))
        if described := _narrowed_classes(text, terms):
            return described
    direction = _DIRECTION.fullmatch(text) if frame is Frame.GRADABLE else None
    reader = PathReader(direction[2] if direction else text, terms)
    sense = Sense(reader.path(), covariant=not direction or direction[1].lower() == "more")
    if operator := reader.comparison():
        if frame not in (*_DESCRIBING, Frame.NAME):
            raise EntryError(f"A condition such as {text!r} needs the kind class or adjective.")
        if (operator, value := reader.rest()) != (Operator.EQUAL, ANY_VALUE):
            tested = reader.value(value, sense.relation, operator)
            sense = replace(sense, value=tested, operator=operator)
    reader.end()
    return sense if frame in _DESCRIBING and not sense.relation.is_choice else _moving(sense)


def _is_path(text: str, terms: GraphTerms) -> bool:
    tokens = [token.strip() for token in _TOKEN.findall(text)]
    tokens[0] = tokens[0] if terms.is_called(tokens[0]) else tokens[0].rstrip("+*") or "^"
    return "^" in tokens or "/" in tokens or ("," not in text and terms.is_property(tokens[0]))


def _narrowed_classes(text: str, terms: GraphTerms) -> Sense | None:
    """For a meaning such as `City[population > 100000][country = Peru]`."""
    parts = _BEFORE_BRACKETS.fullmatch(text)
    if not parts or (parts[1] and (_HAS_TEST.fullmatch(parts[1]) or _is_path(parts[1], terms))):
        return None
    classes, reader = read_classes(parts[1], terms), PathReader(parts[2], terms)
    things = reader.conditions()
    if not classes and reader.rest():
        return None
    reader.end()
    return sense_of_things(things.plus(IsA(classes)) if classes else things)


def sense_of_things(things: Things) -> Sense:
    """The sense of a class noun or an adjective that is true of just these things."""
    classes = next((each.classes for each in things.conditions if isinstance(each, IsA)), ())
    link = next((each for each in things.conditions[::-1] if isinstance(each, Related)), None)
    if link is None and things.only == IsA(classes):
        return Sense(start_classes=classes)
    others = things.keeping(lambda each: each is not link and each != IsA(classes))
    if link is None:
        return Sense(narrowed(SELF, others), classes)
    path = chain(narrowed(SELF, others), link.relation)
    match link.target.only:
        case OneOf((value,)):
            return Sense(path, classes, value=value)
        case Compare(_, operator, Literal() as limit):
            return Sense(path, classes, value=limit, operator=operator)
    return Sense(narrowed(path, link.target), classes)


def _moving(sense: Sense) -> Sense:
    if any(not option.steps and option != SELF for option in sense.relation.options):
        raise EntryError("Conditions in brackets need a property before or after them.")
    return sense


def with_classes(sense: Sense, start: tuple[str, ...], end: tuple[str, ...]) -> Sense:
    """A meaning that is itself a class keeps it."""
    return replace(sense, start_classes=sense.start_classes or start, end_classes=end)


def write_meaning(sense: Sense, frame: Frame, prefixes: Mapping[str, str]) -> str:
    writer = PathWriter(prefixes)
    path = writer.path(sense.relation)
    if sense.value is not None:
        value = writer.value(sense.value)
        return f"{path} {sense.operator} {value}" if path else value
    if frame is Frame.GRADABLE:
        return f"{'more' if sense.covariant else 'less'} {path}"
    if frame in _DESCRIBING:
        return f"{path} = {ANY_VALUE}" if path else writer.classes(sense.start_classes)
    return path


def write_target(meaning: Path | Sense, prefixes: Mapping[str, str]) -> str:
    """As `read_meaning` reads it."""
    if isinstance(meaning, Path):
        return write_relation(meaning, prefixes)
    text = write_meaning(meaning, Frame.CLASS_NOUN, prefixes)
    is_narrowed = meaning.relation and meaning.start_classes
    return f"{write_classes(meaning.start_classes, prefixes)}[{text}]" if is_narrowed else text


def write_relation(relation: Path, prefixes: Mapping[str, str]) -> str:
    return PathWriter(prefixes).path(relation)


def write_classes(classes: tuple[str, ...], prefixes: Mapping[str, str]) -> str:
    return PathWriter(prefixes).classes(classes)
