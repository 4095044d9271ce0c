"""The notation of the `meaning` column: paths, classes, conditions and directions."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...kg.rdf.terms import XSD, Iri, Literal, Term
from ...kg.sparql.prefixes import shorten
from ..language.entry import Frame, Sense
from ..meaning.nodes import Operator
from ..meaning.paths import SELF, Path, chain, either, inverse
from .graph_terms import GraphTerms, plain_datatype
from .problems import EntryError

_IRI = r"<[A-Za-z][\w+.-]*:[^<>\s]*>"
_STRING = r'"(?:[^"\\]|\\.)*"'
_MEANING = re.compile(rf"(?:{_IRI}|{_STRING}|[^;\n])+")
_CONDITION = re.compile(rf"((?:{_IRI}|[^<>=!≤≥≠])*+)(<=|>=|!=|<>|==?|[<>≤≥≠])(.*)", re.DOTALL)
_TOKEN = re.compile(rf"\s*({_IRI}|https?://[^\s|()]+|[|/^()]|[^|/^()]+)")
# A quoted text or an IRI may hold the signs of a condition.
_ONE_VALUE = re.compile(r'["“„«].*|https?://\S+', re.DOTALL)
_DIRECTION = re.compile(r"(more|less)\s+(.+)", re.IGNORECASE)
_OTHER_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_DESCRIBING = (Frame.CLASS_NOUN, Frame.ADJECTIVE)
_ANY_VALUE = "*"
_SELF = "self"
TOKEN_LIMIT = 200
PATH_LIMIT = 64


def read_senses(cell: str, frame: Frame, terms: GraphTerms) -> list[Sense]:
    """One for each meaning in the cell."""
    meanings = filter(None, map(str.strip, _MEANING.findall(cell)))
    return [_sense(meaning, frame, terms) for meaning in meanings]


def read_classes(cell: str, terms: GraphTerms) -> tuple[str, ...]:
    names = filter(None, map(str.strip, re.findall(rf"(?:{_IRI}|[^|;,])+", cell)))
    return tuple(map(terms.class_, names))


def _sense(text: str, frame: Frame, terms: GraphTerms) -> Sense:
    if not _ONE_VALUE.fullmatch(text) and (condition := _CONDITION.fullmatch(text)):
        if frame not in (*_DESCRIBING, Frame.NAME):
            raise EntryError(f"A condition such as {text!r} needs the kind class or adjective.")
        return _condition(condition[1], condition[2], condition[3].strip(), terms)
    if frame is Frame.NAME:
        return Sense(value=terms.value(text))
    if frame is Frame.GRADABLE and (direction := _DIRECTION.fullmatch(text)):
        return Sense(_Path(direction[2], terms).read(), covariant=direction[1].lower() == "more")
    if frame in _DESCRIBING and not _is_path(text, terms):
        return Sense(start_classes=read_classes(text, terms))
    return Sense(_Path(text, terms).read())


def _is_path(text: str, terms: GraphTerms) -> bool:
    tokens = [token.strip() for token in _TOKEN.findall(text)]
    return "^" in tokens or "/" in tokens or ("," not in text and terms.is_property(tokens[0]))


def _condition(path: str, sign: str, text: str, terms: GraphTerms) -> Sense:
    relation, operator = _Path(path, terms).read(), Operator(_OTHER_SIGNS.get(sign, sign))
    if text == _ANY_VALUE and operator is Operator.EQUAL:
        return Sense(relation)
    if not text:
        raise EntryError(f"A value must follow {sign}.")
    last = relation.last if relation.length else None
    value = terms.value(text, last.property if last and not last.inverse else None)
    is_ordered = isinstance(value, Literal) and value.datatype not in (None, XSD + "string")
    if operator not in (Operator.EQUAL, Operator.UNEQUAL) and not is_ordered:
        raise EntryError(f"A number or a date such as 2020-12-31 must follow {sign}, not {text!r}.")
    return Sense(relation, value=value, operator=operator)


class _Path:
    """SPARQL's property paths with ^, / and |, as a union of plain paths."""

    def __init__(self, text: str, terms: GraphTerms) -> None:
        self._text = text.strip()
        self._terms = terms
        self._tokens = [token.strip() for token in reversed(_TOKEN.findall(self._text))]

    def read(self) -> Path:
        if len(self._tokens) > TOKEN_LIMIT:
            raise EntryError(f"A path may have at most {TOKEN_LIMIT} terms and signs.")
        relation = self._union()
        if self._tokens:
            raise self._unexpected()
        return either([relation])

    def _union(self) -> Path:
        relation = self._sequence()
        while self._takes("|"):
            relation = limited(either((relation, self._sequence())))
        return relation

    def _sequence(self) -> Path:
        relation = self._step()
        while self._takes("/"):
            relation = limited(chain(relation, self._step()))
        return relation

    def _step(self) -> Path:
        if self._takes("^"):
            return inverse(self._step())
        if self._takes("("):
            relation = self._union()
            if not self._takes(")"):
                raise self._unexpected()
            return relation
        if not self._tokens or self._tokens[-1] in "|/)":
            raise self._unexpected()
        name = self._tokens.pop()
        return SELF if name.lower() == _SELF else Path.along(self._terms.property(name))

    def _takes(self, sign: str) -> bool:
        return bool(self._tokens) and self._tokens[-1] == sign and bool(self._tokens.pop())

    def _unexpected(self) -> EntryError:
        what = f"{self._tokens[-1]!r} is out of place" if self._tokens else "it ends too early"
        return EntryError(f"{self._text!r} is not a path: {what}.")


def limited(relation: Path) -> Path:
    if len(relation.options) > PATH_LIMIT:
        raise EntryError(f"A meaning may have at most {PATH_LIMIT} alternatives.")
    return relation


def with_classes(sense: Sense, start: tuple[str, ...], end: tuple[str, ...]) -> Sense:
    """A meaning that is itself a class keeps it."""
    return replace(sense, start_classes=sense.start_classes or start, end_classes=end)


def write_meaning(sense: Sense, frame: Frame, prefixes: Mapping[str, str]) -> str:
    path = write_relation(sense.relation, prefixes)
    if sense.value is not None:
        value = _write_value(sense.value, prefixes)
        return f"{path} {sense.operator} {value}" if path else value
    if frame is Frame.GRADABLE:
        return f"{'more' if sense.covariant else 'less'} {path}"
    if frame in _DESCRIBING:
        return f"{path} = {_ANY_VALUE}" if path else write_classes(sense.start_classes, prefixes)
    return path


def write_relation(relation: Path, prefixes: Mapping[str, str]) -> str:
    return "|".join(
        "/".join("^" * step.inverse + shorten(step.property, prefixes) for step in path.steps)
        or _SELF
        for path in relation.options
    )


def write_classes(classes: tuple[str, ...], prefixes: Mapping[str, str]) -> str:
    return "|".join(shorten(iri, prefixes) for iri in classes)


def _write_value(value: Term, prefixes: Mapping[str, str]) -> str:
    if isinstance(value, Iri):
        return shorten(value.value, prefixes)
    if value.datatype and value.datatype == plain_datatype(value.value):
        return value.value
    quoted = '"' + re.sub(r'(["\\])', r"\\\1", value.value) + '"'
    if value.language:
        return f"{quoted}@{value.language}"
    return f"{quoted}^^{shorten(value.datatype, prefixes)}" if value.datatype else quoted
