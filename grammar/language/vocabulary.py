"""The general vocabulary of the language packs: the words for each concept, in no graph's terms.

The notation is described at the top of `packs/concepts.toml`.
"""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from ...kg.errors import LexygenError
from ...kg.support.languages import PACKS
from .entry import Form, Word

_FIELDS = ("noun", "owner", "verb", "does", "more", "less", "adjective")
_GENDERS = ("", "m", "f", "n")


@dataclass(frozen=True, slots=True)
class Expression:
    word: Word
    # A weak word may refer to the concept in a question, but does not evoke it in a schema name.
    weak: bool = False


@dataclass(frozen=True, slots=True)
class Concept:
    """One language's words for a class, or for a property that leads from an owner to a value."""

    id: str
    nouns: tuple[Expression, ...] = ()  # name the value
    owners: tuple[Expression, ...] = ()  # name the owner
    verbs: tuple[Expression, ...] = ()  # have the owner as their subject
    agent_verbs: tuple[Expression, ...] = ()  # have the value as their subject
    more: tuple[Expression, ...] = ()  # describe the owner as the value grows
    less: tuple[Expression, ...] = ()
    adjectives: tuple[Expression, ...] = ()


class _Vocabulary(Mapping[str, Concept]):
    """Builds each concept at first need, so that a look-up of a few stays cheap."""

    def __init__(self, language: str, lines: Mapping[str, object]) -> None:
        self._language = language
        self._lines = lines
        self._built: dict[str, Concept] = {}

    def __getitem__(self, concept: str) -> Concept:
        if concept not in self._built:
            self._built[concept] = self._build(concept)
        return self._built[concept]

    def __contains__(self, concept: object) -> bool:
        return concept in self._lines

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)

    def _build(self, concept: str) -> Concept:
        try:
            nouns, *others = _fields(self._lines[concept])
        except ValueError as error:
            raise LexygenError(
                f"The concept '{concept}' in the vocabulary of '{self._language}': {error}."
            ) from error
        name = _standard_name(concept, self._language)
        if name and all(noun.word.lemma != name for noun in nouns):
            nouns = (Expression(Word(name)), *nouns)
        return Concept(concept, nouns, *others)


@cache
def vocabulary(language: str) -> Mapping[str, Concept]:
    """The concepts of a language pack, by id."""
    lines: dict[str, object] = {}
    for path in sorted((PACKS / language / "vocabulary").glob("*.toml")):
        lines |= _read(path)
    if not lines:
        raise LexygenError(f"There is no vocabulary for the language '{language}'.")
    return _Vocabulary(language, lines)


@cache
def kinds() -> Mapping[str, frozenset[str]]:
    """For each kind (person, place, money ...), the concepts whose members are of that kind."""
    return MappingProxyType({kind: frozenset(ids) for kind, ids in _shared()["kinds"].items()})


@cache
def broader() -> Mapping[str, str]:
    """The next more general concept, for those that have one."""
    return MappingProxyType(_shared()["broader"])


@cache
def near() -> Mapping[str, list[str]]:
    """For a concept of a schema, the others that people may call it by."""
    return MappingProxyType({concept: ids.split() for concept, ids in _shared()["near"].items()})


@cache
def dimensions() -> Mapping[str, frozenset[str]]:
    """The units that each quantity is measured in."""
    return MappingProxyType(
        {
            concept: frozenset(f"unit_{unit}" for unit in units.split())
            for concept, units in _shared()["dimensions"].items()
        }
    )


@cache
def derivations() -> Mapping[str, list[tuple[str, list[str]]]]:
    """For a quantity, the ways to compute it: an operation, and the quantities that it joins."""
    return {
        concept: [(operation, factors) for operation, *factors in map(str.split, ways)]
        for concept, ways in _shared()["derived"].items()
    }


def bundles() -> Mapping[str, list[str]]:
    """The quantities that one word asks for together."""
    return {name: parts.split() for name, parts in _shared()["bundles"].items()}


def additive() -> list[str]:
    """The quantities that a whole has as much of as its parts together."""
    concepts: list[str] = _shared()["totals"]["additive"].split()
    return concepts


@cache
def repeated() -> Mapping[str, str]:
    """The concept that a relation gives when it is followed twice."""
    return MappingProxyType(_shared()["repeated"])


def read_expressions(text: str) -> tuple[Expression, ...]:
    """Read a list such as "author, ~be responsible +for". Raises ValueError on bad notation."""
    return tuple(_expression(part.strip()) for part in text.split(",")) if text else ()


def _fields(line: object) -> list[tuple[Expression, ...]]:
    if not isinstance(line, dict) or not all(isinstance(text, str) for text in line.values()):
        raise ValueError('each field takes one quoted text, as in { noun = "price, cost" }')
    if unknown := line.keys() - _FIELDS:
        raise ValueError(f"'{min(unknown)}' is not one of {', '.join(_FIELDS)}")
    return [read_expressions(line.get(field, "")) for field in _FIELDS]


@cache
def _expression(text: str) -> Expression:
    plain, _, spelled = text.removeprefix("~").partition(" (")
    head, *prepositions = plain.split(" +")
    lemma, _, gender = head.partition("/")
    # A slash also occurs inside the symbol of a unit, as in km/h.
    if gender not in _GENDERS:
        lemma, gender = head, ""
    if not lemma:
        raise ValueError("a word is missing between two commas")
    word = Word(
        lemma,
        gender or None,
        tuple("" if preposition == "-" else preposition for preposition in prepositions),
        _forms(spelled.removesuffix(")")) if spelled else (),
    )
    return Expression(word, text.startswith("~"))


def _forms(text: str) -> tuple[tuple[Form, str], ...]:
    pairs = (part.partition(":") for part in text.split(";"))
    return tuple((Form(name.strip()), form.strip()) for name, _, form in pairs)


def _standard_name(concept: str, language: str) -> str | None:
    """The Unicode CLDR name of `country_FR`, `region_150` or `language_fr`."""
    prefix, _, code = concept.partition("_")
    if not code or prefix not in ("country", "region", "language"):
        return None
    from babel import Locale

    locale = Locale(language)
    name: str | None = (locale.languages if prefix == "language" else locale.territories).get(code)
    return name


@cache
def _shared() -> dict[str, Any]:
    return _read(PACKS / "concepts.toml")


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise LexygenError(f"{path} is not valid TOML: {error}.") from error
