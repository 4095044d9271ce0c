"""The values of a graph's short lists, such as its colours or kinds of fuel, for unknown words.

A name is found by its spelling. This finds "carbone" for "Coal", and "cancelation" for "Cancelled".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...kg.rdf.terms import Iri, Term
from ...kg.stores.graph import Graph
from ..compiler.query import compile_meaning
from ..composition.phrases import Phrase
from ..composition.world import World
from ..costs import feature
from ..language.concepts import INDIVIDUALS, concept_index
from ..language.dictionary import is_real_word
from ..meaning.nodes import IsA, OneOf, Things
from ..meaning.questions import Rows
from ..schema.sorts import Sorts
from .distances import Name, cosines_of, distance, name_of
from .vectors import Vectors

_SHORT_LIST = 15
_MAX_CLASSES = 12
_MAX_VALUES = 150
_MAX_WORDS = 3
_FARTHEST = 1.25
_KEPT = 3


@dataclass(frozen=True)
class _Value:
    term: Term
    label: str
    name: Name
    # For a literal, the values of its property.
    sorts: Sorts = 0


class NearValue(NamedTuple):
    cost: float
    label: str
    phrase: Phrase


class OpenValues:
    def __init__(self, graph: Graph, world: World, vectors: Vectors) -> None:
        self._graph, self._world, self._vectors = graph, world, vectors

    def near(self, phrases: Sequence[str], language: str) -> dict[str, list[NearValue]]:
        """For each phrase, the few values that it may mean."""
        typed = {phrase: name_of(phrase.lower(), language) for phrase in phrases}
        cosines = cosines_of(self._vectors, typed.values(), (it.name for it in self._values))
        found = {}
        for phrase, name in typed.items():
            scored = [(distance(name, [it.name], cosines), it) for it in self._values if name.words]
            found[phrase] = [
                NearValue(cost + feature("open.value"), value.label, self._phrase(value))
                for cost, value in sorted(scored, key=lambda pair: pair[0])[:_KEPT]
                if cost < _FARTHEST
            ]
        return found

    def _phrase(self, value: _Value) -> Phrase:
        things = Things((OneOf((value.term,)),))
        return (
            Phrase(things, value.sorts, named=True) if value.sorts else self._world.phrase(things)
        )

    @cached_property
    def _values(self) -> list[_Value]:
        if self._world.schema.is_sprawling:
            return []
        values = (*self._texts(), *self._members())
        return [value for value in values if _is_wordy(value.name)][:_MAX_VALUES]

    def _texts(self) -> Iterator[_Value]:
        schema, kinds = self._world.schema, self._world.kinds
        texts = schema.terms(schema.texts & ~kinds.names & ~kinds.identifiers)
        sizes = {
            p: schema.profile.properties[p].distinct_objects for p in texts if schema.is_shown(p)
        }
        for prop in sorted(sizes, key=lambda prop: (sizes[prop], prop)):
            if sizes[prop] <= min(_SHORT_LIST, schema.profile.properties[prop].triples - 1):
                for text in schema.profile.samples.get(prop, ()):
                    name = name_of(text.value.lower().strip(), kinds.language)
                    yield _Value(text, text.value.strip(), name, schema.values_of(prop))

    def _members(self) -> Iterator[_Value]:
        """Of the small classes with names."""
        schema, kinds = self._world.schema, self._world.kinds
        sorts = schema.nodes & ~(schema.untyped | kinds.agents | kinds.places)
        small = [
            iri
            for iri in schema.terms(sorts)
            if schema.size(iri) <= _SHORT_LIST
            and schema.is_shown(iri)
            and self._world.paths.is_named(schema.sort_of(iri))
        ]
        if small:
            members = Rows(Things((IsA(tuple(small[:_MAX_CLASSES])),)))
            rows = self._graph.query(compile_meaning(members, schema), trusted=True).rows()
            iris = sorted(row[0].value for row in rows if isinstance(row[0], Iri))
            for iri, label in self._world.names.labels(iris, kinds.language).items():
                yield _Value(Iri(iri), label, name_of(label.lower(), kinds.language))


def _is_wordy(name: Name) -> bool:
    """The embedder finds a proper name near to any word that it does not know."""
    evoked = concept_index(name.language).evoked(name.text)
    return (
        0 < len(name.words) <= _MAX_WORDS
        and all(len(word) > 2 and is_real_word(word, name.language) for word in name.words)
        and not any(one.concept.startswith(INDIVIDUALS) for one in evoked)
    )
