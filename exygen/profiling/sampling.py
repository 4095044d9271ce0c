"""A small part of a graph that shows as much of its schema as it can."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyoxigraph as ox

from ...kg.embedder import Embedder
from ...kg.errors import LexygenError, QueryTimeoutError
from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.profile.standard_terms import LABELS, label_properties
from ...kg.rdf.terms import RDF_TYPE, Iri, Term, is_valid_iri
from ...kg.rdf.triple_table import plain_literal
from ...kg.stores.fetching import all_rows, as_triples, batches, rows_about, written
from ...kg.stores.graph import Graph
from ...kg.support.languages import LANGUAGES
from ...kg.support.progress import progress
from . import seeking, walking
from .metering import MeteredGraph, OutOfTimeError

STRATEGIES = ("coverage", "brute-force", "degree", "degree-high-low", "similarity")
# The coverage walk keeps a predicate's triples until it has this many.
_EXAMPLES = 3
_SEEK_BATCH = 160
_LANGUAGES = ("", "mul", *LANGUAGES)


@dataclass(frozen=True)
class Sampling:
    strategy: str = "coverage"
    nodes: int = 20
    hops: int = 2
    # The share of each hop's neighbours that pruning keeps.
    keep: float = 0.5
    degree: int = 20
    threshold: float = 0.8
    # For "coverage": the share of predicates and of classes at which it stops.
    target: float = 1.0
    # For "coverage": the members of each class to take whole.
    members: int = 0
    seed: int = 0
    # Seconds for the search. Types and labels may take as long again.
    budget: float = math.inf

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise LexygenError(f"The strategy must be one of {', '.join(STRATEGIES)}.")
        if min(self.nodes, self.hops, self.degree) < 1:
            raise LexygenError("Nodes, hops and degree must each be at least 1.")
        if not all(0 < share <= 1 for share in (self.keep, self.threshold, self.target)):
            raise LexygenError("Keep, threshold and target must each be above 0, and at most 1.")


@dataclass(frozen=True)
class Sample:
    """The shares are of the profile that the sample was drawn with, or of the terms it found."""

    triples: list[ox.Triple]
    predicate_coverage: float
    class_coverage: float
    # The share of the graph's triples whose predicate the sample lacks.
    missing_triples: float
    seconds: float
    queries: int

    def ntriples(self) -> str:
        return "".join(f"{triple} .\n" for triple in self.triples)

    def terms(self) -> list[tuple[Iri, Iri, Term]]:
        """The triples without blank nodes."""
        return [
            (
                Iri(s.value),
                Iri(p.value),
                plain_literal(o) if isinstance(o, ox.Literal) else Iri(o.value),
            )
            for s, p, o in ((t.subject, t.predicate, t.object) for t in self.triples)
            if isinstance(s, ox.NamedNode) and isinstance(o, ox.NamedNode | ox.Literal)
        ]

    def summary(self) -> str:
        return (
            f"Triples {len(self.triples):,}, PredCov {self.predicate_coverage:.2%},"
            f" classes {self.class_coverage:.2%}, MissTrip {self.missing_triples:.4%},"
            f" {self.queries:,} queries, {self.seconds:.1f} s"
        )


def sample(
    graph: Graph, profile: Profile | None, how: Sampling, embedder: Embedder | None = None
) -> Sample:
    """Without a profile, the graph is asked for its predicates and classes."""
    whole = MeteredGraph(graph)
    # No one query may use up the budget.
    timeout = how.budget / 6 if math.isfinite(how.budget) else None
    sampler = _Sampler(MeteredGraph(whole, how.budget, timeout), profile, how, embedder)
    with suppress(OutOfTimeError):
        sampler.search()
    with suppress(OutOfTimeError):
        sampler.add_types_and_labels(MeteredGraph(whole, how.budget, timeout))
    sizes = sampler.sizes or dict.fromkeys(sampler.predicates, 1)
    missing = sum(size for iri, size in sizes.items() if iri not in sampler.seen)
    return Sample(
        list(sampler.triples),
        _share(sampler.predicates, sampler.seen),
        _share(sampler.classes, sampler.seen_classes),
        missing / (sum(sizes.values()) or 1),
        whole.seconds,
        whole.queries,
    )


def _share(wanted: Sequence[str], seen: Iterable[str]) -> float:
    return len(set(seen).intersection(wanted)) / len(wanted) if wanted else 1.0


class _Sampler:
    def __init__(
        self, graph: Graph, profile: Profile | None, how: Sampling, embedder: Embedder | None
    ) -> None:
        self._graph, self._profile, self._how = graph, profile, how
        self._draw = random.Random(how.seed)
        self._choose = self._choice(embedder)
        known = profile or Profile()
        self.sizes = {
            p: c.triples for p, c in known.properties.items() if is_valid_iri(p) and c.triples
        }
        self.predicates = list(self.sizes)
        self.classes = [iri for iri in known.classes if iri != UNTYPED and is_valid_iri(iri)]
        self.triples: dict[ox.Triple, None] = {}
        self.seen: Counter[str] = Counter()
        self.seen_classes: set[str] = set()
        self._completed: set[str] = set()

    def _choice(self, embedder: Embedder | None) -> walking.Choice:
        how = self._how
        if how.strategy == "similarity":
            if embedder is None:
                raise LexygenError("Sampling by similarity needs an embedding model.")
            return walking.by_dissimilarity(self._graph, embedder, how.threshold)
        if how.strategy.startswith("degree"):
            return walking.by_degree(self._graph, how.degree, how.strategy.endswith("low"))
        limit = how.nodes if how.strategy == "coverage" else walking.FRONTIER_LIMIT
        return lambda nodes: nodes[:limit]

    def search(self) -> None:
        with suppress(QueryTimeoutError):
            self._walk()
        if self._profile is None:
            self.predicates = seeking.main_terms(self._graph, seeking.PREDICATES)
            self.classes = seeking.main_terms(self._graph, seeking.CLASSES)
        if self._how.strategy != "coverage":
            return
        self._seek(self.predicates, self.seen, seeking.with_predicates)
        self.add_types_and_labels(self._graph)
        self._seek(self.classes, self.seen_classes, seeking.with_classes)
        if self._how.members:
            for batch in progress(batches(self.classes, 20), "Sampling classes", "batches"):
                with suppress(QueryTimeoutError):
                    self._add(seeking.members(self._graph, batch, self._how.members))

    def _walk(self) -> None:
        how = self._how
        frontier = walking.start_nodes(self._graph, self.sizes, how.nodes, self._draw)
        visited: set[str] = set()
        for hop in progress(range(1, how.hops + 1), "Walking", "hops"):
            visited.update(frontier)
            found = [t for around in walking.edges(self._graph, frontier) for t in around]
            if how.strategy == "coverage":
                self._draw.shuffle(found)
                self._add(t for t in found if self.seen[t.predicate.value] < _EXAMPLES)
            else:
                self._add(found)
            if hop < how.hops:
                nodes = walking.by_novelty(found, self.seen, visited, self._draw)
                frontier = self._choose(walking.pruned(nodes, how.keep))

    def _seek(
        self,
        wanted: list[str],
        seen: Counter[str] | set[str],
        fetch: Callable[[Graph, Sequence[str]], list[ox.Triple]],
    ) -> None:
        unseen = [iri for iri in wanted if iri not in seen]
        unseen.sort(key=lambda iri: -self.sizes.get(iri, 0))
        needed = math.ceil(self._how.target * len(wanted)) - (len(wanted) - len(unseen))
        for batch in progress(batches(unseen[: max(needed, 0)], _SEEK_BATCH), "Seeking", "batches"):
            with suppress(QueryTimeoutError):
                self._add(sorted(fetch(self._graph, batch), key=str))

    def _add(self, triples: Iterable[ox.Triple]) -> None:
        for triple in triples:
            if triple not in self.triples:
                self.triples[triple] = None
                self.seen[triple.predicate.value] += 1
                if triple.predicate.value == RDF_TYPE and isinstance(triple.object, ox.NamedNode):
                    self.seen_classes.add(triple.object.value)

    def add_types_and_labels(self, graph: Graph) -> None:
        """All types of each node, and its labels in our languages, or else one."""
        ends: set[object] = {t.subject for t in self.triples}
        ends |= {t.object for t in self.triples if t.predicate.value != RDF_TYPE}
        iris = {end.value for end in ends if isinstance(end, ox.NamedNode)} - self._completed
        self._completed |= iris
        labels = list(LABELS)
        if self._profile:
            naming = {iri for class_ in self._profile.classes.values() for iri in class_.naming}
            labels = [*label_properties(self._profile), *sorted(filter(is_valid_iri, naming))]
        for batch in batches(sorted(iris), 800):
            with suppress(QueryTimeoutError):
                found = sorted(as_triples(rows_about(graph, batch, [RDF_TYPE, *labels])), key=str)
                self._add(triple for triple in found if _is_in_our_languages(triple))
                named = {
                    t.subject for t in found if t.predicate.value != RDF_TYPE and t in self.triples
                }
                self._add(
                    {
                        t.subject: t
                        for t in found
                        if t.subject not in named and t not in self.triples
                    }.values()
                )
        with suppress(QueryTimeoutError):
            self._add(
                t for t in _types_of_blank_objects(graph, list(self.triples)) if t.subject in ends
            )


def _is_in_our_languages(triple: ox.Triple) -> bool:
    return (getattr(triple.object, "language", None) or "").partition("-")[0] in _LANGUAGES


def _types_of_blank_objects(graph: Graph, triples: list[ox.Triple]) -> Iterable[ox.Triple]:
    """No query can name a blank node, so it is reached from its owner."""
    owners = {
        triple.subject.value
        for triple in triples
        if isinstance(triple.object, ox.BlankNode) and isinstance(triple.subject, ox.NamedNode)
    }
    for batch in batches(sorted(owners)):
        pattern = f"VALUES ?x {{ {written(batch)} }} ?x ?y ?s FILTER(isBlank(?s)) ?s a ?o"
        select = f"SELECT ?s (<{RDF_TYPE}> AS ?p) ?o {{ {pattern} }}"
        yield from sorted(as_triples(all_rows(graph, select)), key=str)
