"""Finding what a name in a question stands for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from ..rdf.terms import Term


class MatchKind(StrEnum):
    LABEL = "label"  # a label in any language, or the naming properties' values
    ALIAS = "alias"  # an alternative label, a local name, a label without its "(qualifier)"
    VALUE = "value"  # a text value of a property
    PART = "part"  # some of the words of a name or value, such as a surname
    ACRONYM = "acronym"
    TYPO = "typo"


@dataclass(frozen=True, slots=True)
class Match:
    """An entity, or a literal exactly as stored under `property`."""

    term: Term
    name: str
    kind: MatchKind
    # The entity's classes; empty for an untyped entity and for a literal.
    classes: frozenset[str] = frozenset()
    property: str | None = None
    # The triples that the entity or value takes part in.
    prominence: int = 0
    # 1 for the whole name; for a part, the Jaccard measure of the words; for a typo, the ratio.
    similarity: float = 1.0
    # The languages in which the entity has this label; empty if it has it without a tag.
    languages: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Links:
    """The properties that an entity really has, and those that point to it."""

    outgoing: frozenset[str] = frozenset()
    incoming: frozenset[str] = frozenset()


class Names(Protocol):
    """Phrases are compared after `fold`. Classes and properties are never among the matches."""

    def exact(self, phrases: Sequence[str]) -> dict[str, list[Match]]:
        """For each phrase that is a whole name or text value, its matches, prominent ones first."""

    def partial(self, phrase: str, limit: int = 30) -> list[Match]:
        """Names and values that hold all the phrase's words, or whose acronym it is."""

    def similar(self, phrase: str, limit: int = 10) -> list[Match]:
        """Names and values, whole or in part, that the phrase may be a mistyping of."""

    def starting(self, key: str, limit: int) -> list[Match]:
        """Names that hold the folded words, the last as a start unless a space ends it.

        Prominent ones first, and a thing once for each such name. No endpoint is asked.
        """

    def entity(self, iri: str) -> Match:
        """A known IRI with its name, classes and prominence."""

    def links(self, iri: str) -> Links: ...

    def labels(self, iris: Iterable[str], language: str) -> dict[str, str]:
        """One label an IRI: `language`, untagged or mul, English, any, naming, the local name."""
