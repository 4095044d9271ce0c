"""Questions to offer, each of which has been worded, read back and run."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, product, zip_longest
from random import Random

from cachetools import LRUCache

from ...kg.errors import QueryError
from ...kg.rdf.terms import Term
from ...kg.stores.graph import Graph
from ..composition.amounts import literal
from ..composition.world import World
from ..meaning.nodes import (
    ITSELF,
    Aggregate,
    Compare,
    Function,
    OneOf,
    Operator,
    Related,
    Things,
    Value,
    narrowed,
)
from ..meaning.paths import Path, Step, either, inverse
from ..meaning.questions import Groups, Meaning, Rows
from ..meaning.trees import find
from ..understanding import Mention, Understanding
from .facts import Edge, Facts
from .plain_sampling import members, one
from .sampling import Drawer
from .synthesis import has_answer

_STARTER_SECONDS = 5.0
_NEAR_SECONDS = 0.035
_QUERY_SECONDS = 0.25
_MAIN_CLASSES = 4
_TRIES_A_SHAPE = 4
_MOST_TIES = 3
_MOST_FIGURES = 100
_LONGEST = 90
_RARE = 0.05

# Alternatives for one suggestion: the first that works is taken.
_Slot = Iterator[Meaning | None]


class Suggestions:
    def __init__(
        self,
        graph: Graph,
        world: World,
        facts: Facts,
        paraphrase: Callable[[Meaning, str], str],
        understand: Callable[[str, str], Understanding],
    ) -> None:
        self._graph, self._world, self._facts = graph, world, facts
        self._paraphrase, self._understand = paraphrase, understand
        self._starters: dict[str, tuple[int, list[str]]] = {}
        self._checked: LRUCache[tuple[Meaning, str], str | None] = LRUCache(2_000)
        self._lock = threading.Lock()

    def offer(self, language: str, count: int, near: Sequence[Mention]) -> list[str]:
        found = self._first_working(self._near(near), language, count, _NEAR_SECONDS)
        if len(found) < count:
            asked, starters = self._starters.get(language, (0, []))
            if asked < count:
                began = time.monotonic()
                starters = self._first_working(self._varied(), language, count, _STARTER_SECONDS)
                # A busy machine gets one more try; what was checked so far is not checked again.
                was_cut = time.monotonic() - began > _STARTER_SECONDS
                is_final = not was_cut or language in self._starters
                self._starters[language] = count * is_final, starters
            found += [question for question in starters if question not in found]
        return found[:count]

    def _first_working(
        self, slots: Iterator[_Slot], language: str, count: int, seconds: float
    ) -> list[str]:
        deadline = time.monotonic() + seconds
        found: list[str] = []
        for slot in slots:
            for meaning in slot:
                if len(found) >= count or time.monotonic() > deadline:
                    return found
                question = meaning and self._working(
                    meaning, language, max(_QUERY_SECONDS, seconds / 5)
                )
                if question and question not in found:
                    found.append(question)
                    break
        return found

    def _working(self, meaning: Meaning, language: str, seconds: float) -> str | None:
        with self._lock:
            if (meaning, language) in self._checked:
                return self._checked[meaning, language]
        question = self._paraphrase(meaning, language)
        reading = (
            self._understand(question, language).reading if len(question) <= _LONGEST else None
        )
        additive = self._world.schema.profile.additive
        works = (
            reading is not None
            and not reading.guesses
            and _gist(reading.meaning, additive) == _gist(meaning, additive)
            and has_answer(self._graph, reading.meaning, reading.sparql, seconds)
            and not self._is_tedious(reading.meaning, reading.sparql, seconds)
        )
        with self._lock:
            self._checked[meaning, language] = question if works else None
        return question if works else None

    def _is_tedious(self, meaning: Meaning, sparql: str, seconds: float) -> bool:
        """Whether many things tie for the best, or a figure is listed for hundreds."""
        best = meaning.things.ranking
        is_each = isinstance(meaning, Rows) and any(column.function for column in meaning.columns)
        if not is_each and (best is None or best.count or best.per):
            return False
        limit = _MOST_TIES if best else _MOST_FIGURES
        try:
            return self._graph.query(sparql, trusted=True, row_limit=limit, timeout=seconds).cut
        except QueryError:
            return True

    def _drawer(self) -> Drawer:
        return Drawer(self._world, self._facts, Random(0), prominent=True)

    def _varied(self) -> Iterator[_Slot]:
        """Another shape each time, and as far as possible another class and property."""
        drawer, used = self._drawer(), set[str]()
        shapes = (
            *(drawer.value_of, drawer.best, drawer.counted, drawer.most, drawer.linked_to),
            *(drawer.best_among, drawer.summarised, drawer.top, drawer.compared, drawer.grouped),
        )
        main = self._world.schema.profile.main_classes()
        classes = [iri for iri in main if self._typical(iri)][:_MAIN_CLASSES]

        def slot(shape: Callable[[Edge], Meaning], turn: int) -> _Slot:
            for iri in classes[turn % 2 :] + classes[: turn % 2]:
                for edge in self._typical(iri):
                    if edge.step.property not in used and (made := drawer.attempt(shape, edge)):
                        used.add(edge.step.property)
                        yield made

        yield islice(self._figures(), _TRIES_A_SHAPE)
        yield islice(self._yearly_totals(), _TRIES_A_SHAPE)
        for _ in range(3):
            for turn, shape in enumerate(shapes):
                yield islice(slot(shape, turn), _TRIES_A_SHAPE)
            used.clear()
        for iri in main[:_MAIN_CLASSES]:
            yield iter([Rows(members(iri))])

    def _figures(self) -> _Slot:
        """Of observations, people ask for one thing's figure in one year."""
        schema = self._world.schema
        edges = [edge for own in self._facts.edges.values() for edge in own]
        for measure, dimensions in schema.profile.measures.items():
            own = [e for e in edges if e.step.property in dimensions and not e.step.inverse]
            years = [edge for edge in own if edge.sorts & schema.years]
            for case, period in product(
                (e for e in own if e.end), years[:1] * schema.is_shown(measure)
            ):
                # A full stop in a name would end the sentence.
                names = self._world.names
                named = [
                    it for _, it in self._facts.of(case) if "." not in names.entity(it.value).name
                ]
                when = [term for _, term in self._facts.of(period) if term.value.isdigit()]
                if named and when:
                    best = max(named, key=lambda it: names.entity(it.value).prominence)
                    year = Compare(
                        ITSELF, Operator.EQUAL, literal(max(int(it.value) for it in when))
                    )
                    dated = narrowed(
                        inverse(case.relation), Things((Related(period.relation, Things((year,))),))
                    )
                    yield Rows(one(best), (Value(Path.of(*dated.legs, Step(measure))),))

    def _yearly_totals(self) -> _Slot:
        schema = self._world.schema
        for measure in sorted(filter(schema.is_shown, schema.profile.additive)):
            total = Aggregate(Function.SUM, Value(Path.along(measure)))
            for prop in schema.profile.measures[measure]:
                if schema.values_of(prop) & schema.years:
                    kind = next(schema.terms(schema.domain(total.path)))
                    yield Groups(members(kind), (Value(Path.along(prop)),), (total,))

    def _telling(self, iri: str) -> list[Edge]:
        """Links and amounts that most members have, before codes and other texts."""
        schema, size = self._world.schema, max(1, self._world.schema.size(iri))
        dull = schema.texts | schema.untyped | self._world.kinds.identifiers

        def interest(edge: Edge) -> tuple[bool, bool, float]:
            is_flag = schema.profile.properties[edge.step.property].distinct_objects <= 2
            return (
                is_flag or bool(edge.sorts & dull),
                edge.step.inverse,
                -round(min(1, edge.triples / size), 1),
            )

        # A country's "country" is itself.
        edges = self._facts.edges.get(iri, ())
        names = self._world.names.labels([iri, *(edge.step.property for edge in edges)], "en")
        apt = (
            e
            for e in edges
            if e.step.inverse or names[e.step.property].lower() != names[iri].lower()
        )
        # Nobody asks which observation is the latest, or who has the most of them.
        observed = schema.domain(either(map(Path.along, schema.profile.measures)))
        plain = (e for e in apt if not (schema.sort_of(iri) | e.sorts) & observed)
        return sorted(plain, key=interest)

    def _typical(self, iri: str) -> list[Edge]:
        """A first question is not about "membership 2135", or about what hardly anything has."""
        schema = self._world.schema
        nameless, least = schema.profile.nameless, _RARE * schema.size(iri)
        edges = [] if iri in nameless else self._telling(iri)
        return [e for e in edges if e.end not in nameless and (e.step.inverse or e.triples > least)]

    def _near(self, mentions: Sequence[Mention]) -> Iterator[_Slot]:
        """Questions with the same names, properties and classes; several of them together first."""
        firsts = list({m.words: m for m in reversed(mentions)}.values())[::-1]
        properties = {m.term.value for m in mentions if m.kind == "property"}
        classes = {m.term.value for m in mentions if m.kind == "class"}
        drawer = self._drawer()

        def closeness(edge: Edge) -> int:
            return -2 * (edge.step.property in properties) - (edge.end in classes)

        def around(mention: Mention) -> Iterator[Meaning | None]:
            if mention.kind == "entity":
                for edge in sorted(self._edges_of(mention.term), key=closeness):
                    yield drawer.attempt(lambda e: drawer.value_of(e, mention.term), edge)
                return
            for edge in sorted(self._edges_with(mention), key=closeness)[:6]:
                if mention.kind == "value":
                    yield Rows(members(edge.start, Related(edge.relation, one(mention.term))))
                    continue
                for shape in (drawer.best, drawer.most, drawer.linked_to, drawer.value_of):
                    if made := drawer.attempt(shape, edge):
                        yield made

        firsts.sort(key=lambda mention: mention.kind not in ("entity", "value"))
        for meaning in chain.from_iterable(zip_longest(*map(around, firsts[:3]))):
            yield iter([meaning])

    def _edges_of(self, entity: Term) -> list[Edge]:
        schema, steps = self._world.schema, self._world.links([entity])
        sorts = schema.of_entity(self._world.names.entity(entity.value).classes)
        edges = (edge for iri in schema.terms(sorts) for edge in self._telling(iri))
        return list({edge.step: edge for edge in edges if edge.step in steps}.values())

    def _edges_with(self, mention: Mention) -> list[Edge]:
        if mention.kind == "class":
            return self._telling(mention.term.value)
        step = Step(mention.property or mention.term.value)
        return [edge for own in self._facts.edges.values() for edge in own if edge.step == step]


def _gist(meaning: Meaning, additive: set[str]) -> tuple[set[str], set[Term], list[object]]:
    """What two trees for the same question share, however each is nested."""
    terms = {term for named in find(meaning, OneOf) for term in named.terms}
    properties = {step.property for step in find(meaning, Step)}
    functions: list[object] = [column.function for column in meaning.columns if column.function]
    # An amount's observations are added up without the question saying so.
    is_idle = functions == [Function.SUM] and terms and not additive.isdisjoint(properties)
    return properties, terms, [] if is_idle else functions
