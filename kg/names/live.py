"""Names on an endpoint that is too large to index whole: what the index lacks is looked up."""

import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from cachetools import LRUCache

from ..errors import EndpointError, QueryError
from ..profile.partitions import Profile
from ..profile.standard_terms import ALTERNATIVE_LABELS, SCHEMA_CLASSES, label_properties
from ..rdf.local_names import readable_name
from ..rdf.terms import RDF_TYPE, XSD, Iri, Literal, is_valid_iri, write_term
from ..stores.fetching import BATCH, Row, batches, degrees, in_parallel, rows_about, written
from ..stores.remote import Backend, RemoteGraph
from ..support.folding import fold
from ..support.languages import LANGUAGES
from ..view.view import View
from .derived import derived_rows
from .forms import NAMING, choose_label, is_text_value, word_overlap
from .index import EXACT_LIMIT, NameIndex, one_each
from .matches import Links, Match, MatchKind

IN_OUR_LANGUAGES = "!isLiteral(?o) || " + " || ".join(
    ['LANG(?o) = ""', *(f'LANGMATCHES(LANG(?o), "{tag}")' for tag in (*LANGUAGES, "mul"))]
)
_SEARCH_SECONDS = 5
_SEARCH_ROWS = 100
_SPELLINGS_A_QUERY = 500


@dataclass
class _Node:
    classes: set[str] = field(default_factory=set)
    labels: dict[str, str] = field(default_factory=dict)
    prominence: int | None = None


class LiveNames:
    """Typos and acronyms are found in the index alone."""

    def __init__(
        self, index: NameIndex, graph: RemoteGraph, profile: Profile, tags: Sequence[str] = ()
    ) -> None:
        """`tags` are the further language tags that the endpoint's names have, such as en-GB."""
        self._tags = list(dict.fromkeys([None, *LANGUAGES, "mul", *tags]))
        self._index, self._graph, self._profile = index, graph, profile
        self._labels = label_properties(profile)
        namings = [class_.naming for class_ in profile.classes.values()]
        self._naming = sorted({naming[0] for naming in namings if len(naming) == 1})
        self._nodes: LRUCache[str, _Node] = LRUCache(50_000)
        self._lock = threading.Lock()
        self._searched = lru_cache(1024)(self._search)

    def exact(self, phrases: Sequence[str]) -> dict[str, list[Match]]:
        spellings = dict.fromkeys(form for phrase in phrases for form in self._spellings(phrase))
        found = in_parallel(self._spelled, batches(spellings, _SPELLINGS_A_QUERY))
        by_key = {fold(p): matches for p, matches in self._index.exact(phrases).items()}
        for match in (match for matches in found for match in matches):
            by_key.setdefault(fold(match.name), []).insert(0, match)
        by_key = {key: _bounded(matches) for key, matches in by_key.items()}
        # One round of queries for all phrases.
        self._known({m.term.value for ms in by_key.values() for m in ms if not m.property}, True)
        ranked = {key: self._ranked(matches)[:EXACT_LIMIT] for key, matches in by_key.items()}
        return {phrase: ranked[fold(phrase)] for phrase in phrases if ranked.get(fold(phrase))}

    def _spellings(self, phrase: str) -> list[str]:
        """The literals that a store can look up at once, since it compares them exactly."""
        words = phrase.split()
        if not words:
            return []
        capitals = [word[0].upper() + word[1:] for word in words]
        main = [big if len(word) > 3 else word for word, big in zip(words, capitals, strict=True)]
        forms = [words, capitals, capitals[:1] + words[1:], capitals[:1] + main[1:]]
        texts = dict.fromkeys(
            [*map(" ".join, forms), phrase.upper() if len(phrase) < 6 else phrase]
        )
        literals = [Literal(text, None, tag) for text in texts for tag in self._tags]
        if self._graph.backend is Backend.VIRTUOSO:
            literals += [Literal(text, XSD + "string") for text in texts]
        return [write_term(literal) for literal in literals]

    def _spelled(self, literals: list[str]) -> list[Match]:
        pattern = f"VALUES ?o {{ {' '.join(literals)} }} ?s ?p ?o"
        labels = [*self._labels, *ALTERNATIVE_LABELS]
        is_name = f"FILTER(?p IN ({written(labels + self._naming, ', ')}))"
        is_value = f"FILTER(?p NOT IN ({written(labels, ', ')}))"
        names = f"SELECT ?s ?p ?o {{ {pattern} {is_name} }}"
        values = f"SELECT ?p ?o (COUNT(*) AS ?n) {{ {pattern} {is_value} }} GROUP BY ?p ?o"
        return self._entities(self._graph.query(names, trusted=True).bindings) + [
            Match(value, value.value, MatchKind.VALUE, frozenset(), p.value, int(uses.value))
            for p, value, uses in self._graph.query(values, trusted=True).rows()
            if p and uses and isinstance(value, Literal) and is_text_value(value.value)
        ]

    def _entities(self, rows: list[Row]) -> list[Match]:
        return [
            Match(
                Iri(row["s"]["value"]),
                row["o"]["value"],
                MatchKind.ALIAS if row["p"]["value"] in ALTERNATIVE_LABELS else MatchKind.LABEL,
            )
            for row in rows
            if row["s"]["type"] == "uri" and is_valid_iri(row["s"]["value"])
        ]

    def partial(self, phrase: str, limit: int = 30) -> list[Match]:
        key = fold(phrase)
        live = [
            replace(match, kind=MatchKind.PART, similarity=word_overlap(key, fold(match.name)))
            for match in self._searched(phrase.lower())
            if set(key.split()) <= set(fold(match.name).split())
        ]
        return self._ranked([*self._index.partial(phrase, limit), *live])[:limit]

    def _search(self, phrase: str) -> list[Match]:
        """By Virtuoso's text index if it has one, or else by a scan that may run out of time."""
        words = re.findall(r"[^\W_]+", phrase)
        if not words or not (properties := self._labels + self._naming):
            return []
        tests = [f"CONTAINS(LCASE(STR(?o)), {write_term(Literal(word))})" for word in words]
        searches = [f"FILTER({' && '.join(tests)})"]
        if self._graph.backend is Backend.VIRTUOSO:
            wanted = Literal(" AND ".join(f"'{word}'" for word in words))
            searches.insert(0, f"?o <bif:contains> {write_term(wanted)}")
        for search in searches:
            query = (
                f"SELECT ?s ?p ?o {{ VALUES ?p {{ {written(properties)} }} ?s ?p ?o . {search} }}"
                f" LIMIT {_SEARCH_ROWS}"
            )
            try:
                rows = self._graph.query(query, trusted=True, timeout=_SEARCH_SECONDS).bindings
            except EndpointError:
                raise
            except QueryError:
                continue
            if rows:
                return self._entities(rows)
        return []

    def similar(self, phrase: str, limit: int = 10) -> list[Match]:
        return self._completed(self._index.similar(phrase, limit))

    def starting(self, key: str, limit: int) -> list[Match]:
        return self._index.starting(key, limit)

    def entity(self, iri: str) -> Match:
        node = self._known([iri], True)[iri]
        name = self.labels([iri], "en")[iri]
        return Match(
            Iri(iri), name, MatchKind.LABEL, frozenset(node.classes), None, node.prominence or 0
        )

    def links(self, iri: str) -> Links:
        return self._index.links(iri)

    def labels(self, iris: Iterable[str], language: str) -> dict[str, str]:
        labels = self._index.stored_labels(iris)
        # An answer is still worth showing with local names.
        with suppress(QueryError):
            for iri, node in self._known(labels, False).items():
                labels[iri] |= node.labels
        return {iri: choose_label(labels[iri], language) or readable_name(iri) for iri in labels}

    def _ranked(self, matches: list[Match]) -> list[Match]:
        return sorted(self._completed(one_each(matches)), key=lambda match: -match.prominence)

    def _completed(self, matches: list[Match]) -> list[Match]:
        """With the classes and prominence that the endpoint knows, and without the schema."""
        nodes = self._known({match.term.value for match in matches if not match.property}, True)
        completed = []
        for match in matches:
            if match.property:
                completed.append(match)
            elif not self._is_schema(match.term.value, node := nodes[match.term.value]):
                classes = frozenset(node.classes)
                completed.append(replace(match, classes=classes, prominence=node.prominence or 0))
        return completed

    def _is_schema(self, iri: str, node: _Node) -> bool:
        profile = self._profile
        in_profile = iri in profile.classes or iri in profile.properties
        return in_profile or not SCHEMA_CLASSES.isdisjoint(node.classes)

    def _known(self, iris: Iterable[str], with_prominence: bool) -> dict[str, _Node]:
        with self._lock:
            cached = {iri: self._nodes.get(iri) for iri in iris}
        nodes = {iri: node or _Node() for iri, node in cached.items()}
        new = [iri for iri, node in cached.items() if node is None]
        properties = [RDF_TYPE, *self._labels, *self._naming]
        rows = rows_about(self._graph, new, properties, IN_OUR_LANGUAGES)
        rows += derived_rows(self._graph, View.of(self._profile), new, properties)
        for row in sorted(rows, key=lambda row: properties.index(row["p"]["value"])):
            node, property_, value = nodes[row["s"]["value"]], row["p"]["value"], row["o"]
            if property_ == RDF_TYPE:
                node.classes.add(value["value"])
            elif value["type"] == "literal":
                tag = value.get("xml:lang", "").lower() if property_ in self._labels else NAMING
                node.labels.setdefault(tag, value["value"])
        if with_prominence:
            uncounted = [iri for iri, node in nodes.items() if node.prominence is None]
            counts = degrees(self._graph, uncounted)
            for iri in uncounted:
                nodes[iri].prominence = counts[iri]
        with self._lock:
            self._nodes.update(nodes)
        return nodes


def _bounded(matches: list[Match]) -> list[Match]:
    """Each entity costs a look-up, so of very many namesakes aliases are dropped first."""
    order = [MatchKind.VALUE, MatchKind.LABEL, MatchKind.ALIAS]
    return one_each(sorted(matches, key=lambda match: order.index(match.kind)))[:BATCH]
