"""An endpoint's names as they are now. Its data may have changed since it was indexed."""

import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cachetools import LRUCache

from ..errors import QueryError
from ..profile.partitions import Profile
from ..profile.standard_terms import ALTERNATIVE_LABELS, label_properties
from ..rdf.terms import RDF_TYPE, Literal, is_valid_iri, write_term
from ..stores.fetching import Row, all_rows, as_triples, batches, rows_about, written
from ..stores.graph import Graph
from ..view.definitions import along
from ..view.patterns import PatternWriter, PlainSpeller
from ..view.view import View
from .blank_nodes import is_blank
from .index import NameIndex
from .live import IN_OUR_LANGUAGES
from .matches import Links, Match, Names

# For each IRI, a checksum of each of its names.
Checksums = Mapping[str, Iterable[int]]
# A turn asks for the same labels several times.
_TRUSTED_SECONDS = 0.5
_SEARCH_SECONDS = 2
_SEARCH_ROWS = 100


def name_properties(profile: Profile) -> list[str]:
    naming = [iri for class_ in profile.classes.values() for iri in class_.naming]
    every = dict.fromkeys([*label_properties(profile), *naming, *ALTERNATIVE_LABELS])
    return [iri for iri in every if iri in profile.properties and is_valid_iri(iri)]


def name_node_selects(view: View, among: str = "") -> list[str]:
    """Queries on s, p and o for names that lie on nodes of their own. `among` may bind ?s."""
    writer = PatternWriter(PlainSpeller())
    return [
        f"SELECT ?s ({written([iri])} AS ?p) ?o {{ {among} {pattern} FILTER({IN_OUR_LANGUAGES}) }}"
        for iri in view.idioms.get("name nodes", ())
        for route in view.routes(iri)
        if route != along(iri) and (pattern := " ".join(writer.link((route,), "?s", "?o")))
    ]


def name_checksums(rows: Iterable[Row], profile: Profile) -> dict[str, set[int]]:
    properties = set(name_properties(profile))
    checksums = defaultdict(set)
    for row in rows:
        subject, property_, name = row["s"], row["p"]["value"], row["o"]
        if property_ in properties and subject["type"] == "uri" and name["type"] == "literal":
            text = f"{property_} {name.get('xml:lang', '')} {name['value']}"
            checksums[subject["value"]].add(zlib.crc32(text.encode(errors="replace")))
    return checksums


class CurrentNames:
    """Checks each entity that it gives out against the endpoint.

    Those whose names have changed are indexed again, in a small index that overrules `indexed`.
    If that `is_whole`, nothing else would find a new name, so the endpoint is searched for one.
    """

    def __init__(
        self, indexed: Names, checksums: Checksums, graph: Graph, view: View, is_whole: bool
    ) -> None:
        self._indexed, self._checksums, self._is_whole = indexed, checksums, is_whole
        self._graph, self._view = graph, view
        self._properties = name_properties(view)
        self._lock = threading.RLock()
        self._seen: LRUCache[str, set[int]] = LRUCache(100_000)
        self._checked_at: LRUCache[str, float] = LRUCache(10_000)
        self._changed: dict[str, list[Row]] = {}
        self._corrected: NameIndex | None = None
        self._folder: TemporaryDirectory[str] | None = None

    @property
    def has_changed(self) -> bool:
        return bool(self._changed)

    def exact(self, phrases: Sequence[str]) -> dict[str, list[Match]]:
        # A new question starts here, and must not rest on the checks of the one before.
        with self._lock:
            self._checked_at.clear()
        found = self._indexed.exact(phrases)
        renamed = self._corrected.exact(phrases) if self._corrected else {}
        self._check(_entities(m for ms in (*found.values(), *renamed.values()) for m in ms))
        if not self._corrected:
            return found
        renamed = self._corrected.exact(phrases)
        merged = {p: self._merged(found.get(p, []), renamed.get(p, [])) for p in phrases}
        return {phrase: matches for phrase, matches in merged.items() if matches}

    def partial(self, phrase: str, limit: int = 30) -> list[Match]:
        def search() -> list[Match]:
            return self._searched(lambda names: names.partial(phrase, limit))[:limit]

        if (found := search()) or not self._is_whole:
            return found
        return search() if self._check(self._bearers(phrase), trusted=0) else []

    def similar(self, phrase: str, limit: int = 10) -> list[Match]:
        found = self._searched(lambda names: names.similar(phrase, limit))
        return sorted(found, key=lambda match: -match.similarity)[:limit]

    def starting(self, key: str, limit: int) -> list[Match]:
        found = self._indexed.starting(key, limit)
        return (
            self._merged(found, self._corrected.starting(key, limit)) if self._corrected else found
        )

    def entity(self, iri: str) -> Match:
        match = self._indexed.entity(iri)
        return self._completed(self._knowing(iri).entity(iri)) if iri in self._changed else match

    def links(self, iri: str) -> Links:
        return self._knowing(iri).links(iri)

    def labels(self, iris: Iterable[str], language: str) -> dict[str, str]:
        wanted = list(iris)
        view = self._view
        # The schema's labels may come from an ontology file.
        things = [i for i in wanted if i not in view.properties and i not in view.classes]
        self._check(things)
        labels = self._indexed.labels(wanted, language)
        if self._corrected:
            labels |= self._corrected.labels(self._changed.keys() & things, language)
        return labels

    def close(self) -> None:
        if self._corrected:
            self._corrected.close()
        if self._folder:
            self._folder.cleanup()

    def _knowing(self, iri: str) -> Names:
        return self._corrected if self._corrected and iri in self._changed else self._indexed

    def _searched(self, search: Callable[[Names], list[Match]]) -> list[Match]:
        found = search(self._indexed)
        self._check(_entities(found + (search(self._corrected) if self._corrected else [])))
        return self._merged(found, search(self._corrected)) if self._corrected else found

    def _merged(self, indexed: list[Match], corrected: list[Match]) -> list[Match]:
        kept = [m for m in indexed if m.property or m.term.value not in self._changed]
        new = [
            self._completed(match)
            for match in corrected
            if not match.property and match.term.value in self._changed
        ]
        return sorted(kept + new, key=lambda match: -match.prominence) if new else kept

    def _completed(self, match: Match) -> Match:
        """The small index knows only names and stated types."""
        before = self._indexed.entity(match.term.value)
        classes, prominence = before.classes | match.classes, max(before.prominence, 1)
        return replace(match, classes=classes, prominence=prominence)

    def _bearers(self, phrase: str) -> list[str]:
        """What has a name with all the phrase's words, by a scan that may run out of time."""
        words = [write_term(Literal(word)) for word in phrase.lower().split()]
        if not words or not self._properties:
            return []
        tests = " && ".join(f"CONTAINS(LCASE(STR(?o)), {word})" for word in words)
        direct = f"VALUES ?p {{ {written(self._properties)} }} ?s ?p ?o"
        names = " UNION ".join(f"{{ {each} }}" for each in (direct, *name_node_selects(self._view)))
        query = (
            f"SELECT DISTINCT ?s {{ {names} FILTER(isIRI(?s) && {tests}) }} LIMIT {_SEARCH_ROWS}"
        )
        with suppress(QueryError):
            result = self._graph.query(query, trusted=True, timeout=_SEARCH_SECONDS)
            return [row["s"]["value"] for row in result.bindings]
        return []

    def _check(self, iris: Iterable[str], trusted: float = _TRUSTED_SECONDS) -> bool:
        """Whether any of them has other names than it had. Those are indexed again.

        An earlier check is `trusted` for so many seconds.
        """
        now = time.monotonic()
        with self._lock:
            due = {
                iri
                for iri in filter(is_valid_iri, iris)
                if not is_blank(iri) and self._checked_at.get(iri, -1e9) < now - trusted
            }
        if not due or not self._properties:
            return False
        rows = rows_about(self._graph, due, [RDF_TYPE, *self._properties])
        for batch in batches(sorted(due)):
            for select in name_node_selects(self._view, f"VALUES ?s {{ {written(batch)} }}"):
                rows += all_rows(self._graph, select)
        checksums = name_checksums(rows, self._view)
        with self._lock:
            changed: dict[str, list[Row]] = {i: [] for i in due if self._differs(i, checksums[i])}
            for row in rows:
                changed.get(row["s"]["value"], []).append(row)
            if changed:
                self._correct(self._changed | changed)
            self._seen.update({iri: checksums[iri] for iri in due})
            self._checked_at.update(dict.fromkeys(due, now))
        return bool(changed)

    def _differs(self, iri: str, checksums: set[int]) -> bool:
        if iri in self._seen:
            return self._seen[iri] != checksums
        if iri in self._changed:
            return True
        indexed = set(self._checksums.get(iri, ()))
        # An index that is not whole may hold only some of a thing's names.
        return indexed != checksums if self._is_whole else not indexed <= checksums

    def _correct(self, changed: dict[str, list[Row]]) -> None:
        from ..rdf.triple_table import TripleTable
        from .indexing import build_name_index

        self._folder = self._folder or TemporaryDirectory(prefix="lexygen-names-")
        path = Path(self._folder.name, f"{time.time_ns()}.sqlite")
        table = TripleTable(as_triples(row for rows in changed.values() for row in rows))
        build_name_index(path, table, TripleTable([]), self._view)
        # The one before is not closed, since another thread may still be reading it.
        self._corrected = NameIndex(path, self._graph, self._view)
        self._changed = changed


def _entities(matches: Iterable[Match]) -> list[str]:
    return [match.term.value for match in matches if not match.property]
