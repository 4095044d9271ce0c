"""The counts of a profile, from a few aggregate queries that are split only where they must be."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from ...kg.errors import EndpointError, QueryError
from ...kg.profile.partitions import UNTYPED, ClassPartition, Profile, PropertyPartition
from ...kg.rdf.terms import RDF, XSD, is_valid_iri
from ...kg.stores.fetching import BATCH, PAGE, Row, every_row, in_parallel, written
from ...kg.stores.graph import Graph
from .metering import OutOfTimeError

_COUNT = "(COUNT(*) AS ?n)"
_COUNTS = f"{_COUNT} (COUNT(DISTINCT ?s) AS ?subjects) (COUNT(DISTINCT ?o) AS ?objects)"
# Typed and untyped nodes are counted apart: over an OPTIONAL, Virtuoso 7.2.5 silently loses groups.
_TYPED_SUBJECT = "?s a ?c FILTER(isIRI(?c))"
_UNTYPED_SUBJECT = "FILTER NOT EXISTS { ?s a ?x FILTER(isIRI(?x)) }"
_TYPED_OBJECT = "?o a ?k FILTER(isIRI(?k))"
_UNTYPED_OBJECT = "FILTER(!isLiteral(?o)) FILTER NOT EXISTS { ?o a ?y FILTER(isIRI(?y)) }"
# Virtuoso has no DATATYPE for a string with a language.
_DATATYPE = (
    f'FILTER(isLiteral(?o)) BIND(IF(LANG(?o) = "", STR(DATATYPE(?o)), "{RDF}langString") AS ?k)'
)
_STANDARD_DATATYPES = {
    "http://www.openlinksw.com/schemas/virtrdf#Geometry": (
        "http://www.opengis.net/ont/geosparql#wktLiteral"
    )
}


@dataclass(frozen=True)
class _Aggregate:
    """Grouped by `keys`, of which it can be split along ?p and ?c."""

    keys: str
    pattern: str
    counts: str = _COUNT
    # The keys that it is not yet narrowed to one value of.
    free: tuple[str, ...] = ("p",)

    @property
    def grouped(self) -> str:
        return " ".join(f"?{key}" for key in self.keys)

    def __str__(self) -> str:
        return f"SELECT {self.grouped} {self.counts} {{ {self.pattern} }} GROUP BY {self.grouped}"

    def narrowed(self, values: list[str]) -> "_Aggregate":
        key = self.free[0]
        if key == self.keys[0]:
            return replace(self, pattern=f"VALUES ?{key} {{ {written(values)} }} {self.pattern}")
        test = f"?{key} IN ({written(values, ', ')})"
        return replace(self, pattern=f"{self.pattern} FILTER({test})")


def count_by_queries(graph: Graph) -> Profile:
    """QueryError if the store cannot give every count."""
    counter = _Counter(graph)
    profile = Profile(triples=_number(graph, "COUNT(*)", "?s ?p ?o"))
    profile.subjects = _number(graph, "COUNT(DISTINCT ?s)", "?s ?p ?o")
    classes = _Aggregate("c", _TYPED_SUBJECT, "(COUNT(DISTINCT ?s) AS ?n)", ("c",))
    for row in counter.rows(classes):
        profile.classes[_value(row, "c")] = ClassPartition(_count(row))
    if untyped := profile.subjects - _number(graph, "COUNT(DISTINCT ?s)", _TYPED_SUBJECT):
        profile.classes.setdefault(UNTYPED, ClassPartition()).entities += untyped
    shared = f"{_TYPED_SUBJECT} ?s a ?k FILTER(isIRI(?k) && ?k != ?c)"
    for row in counter.rows(replace(classes, keys="ck", pattern=shared)):
        class_ = profile.classes.setdefault(_value(row, "c"), ClassPartition())
        class_.overlaps[_value(row, "k")] = _count(row)
    profile.properties = _partitions(counter, "p", "")[UNTYPED]
    by_class = _partitions(counter, "pc", _TYPED_SUBJECT)
    if untyped:
        by_class |= _partitions(counter, "p", _UNTYPED_SUBJECT)
    for iri, properties in by_class.items():
        profile.classes.setdefault(iri, ClassPartition()).properties = properties
    _check_sums(profile)
    profile.classes = dict(sorted(profile.classes.items()))
    profile.properties = dict(sorted(profile.properties.items()))
    return profile


def _partitions(
    counter: "_Counter", keys: str, subjects: str
) -> dict[str, dict[str, PropertyPartition]]:
    """By class and property. Where `keys` has no class, all is filed under UNTYPED."""
    found: defaultdict[str, dict[str, PropertyPartition]] = defaultdict(dict)

    def rows(
        more_keys: str, objects: str, counts: str = _COUNT
    ) -> Iterator[tuple[PropertyPartition, Row]]:
        pattern = f"?s ?p ?o . {subjects} {objects}"
        for row in counter.rows(_Aggregate(keys + more_keys, pattern, counts, tuple(keys))):
            yield found[_value(row, "c")].setdefault(_value(row, "p"), PropertyPartition()), row

    for partition, row in rows("", "", _COUNTS):
        partition.triples = _count(row)
        partition.distinct_subjects = _count(row, "subjects")
        partition.distinct_objects = _count(row, "objects")
    for partition, row in chain(rows("k", _TYPED_OBJECT), rows("", _UNTYPED_OBJECT)):
        class_ = _value(row, "k")
        partition.object_classes[class_] = partition.object_classes.get(class_, 0) + _count(row)
    for partition, row in rows("k", _DATATYPE):
        datatype = _value(row, "k", XSD + "string")
        datatype = _STANDARD_DATATYPES.get(datatype, datatype)
        partition.datatypes[datatype] = partition.datatypes.get(datatype, 0) + _count(row)
    return found


def _check_sums(profile: Profile) -> None:
    """A store that cuts results without saying so gives itself away here."""
    in_classes = dict.fromkeys(profile.properties, 0)
    partitions = list(profile.properties.values())
    for class_ in profile.classes.values():
        partitions += class_.properties.values()
        for iri, counts in class_.properties.items():
            in_classes[iri] = in_classes.get(iri, 0) + counts.triples
    if (
        sum(counts.triples for counts in profile.properties.values()) != profile.triples
        or not all(class_.entities and class_.properties for class_ in profile.classes.values())
        or any(in_classes[iri] < counts.triples for iri, counts in profile.properties.items())
        or any(
            not 0 < c.triples <= sum(c.object_classes.values()) + sum(c.datatypes.values())
            for c in partitions
        )
    ):
        raise QueryError(
            "The endpoint's counts do not add up: it cut a result, or its data changed."
        )


class _Counter:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._values: dict[str, list[str]] = {}

    def rows(self, aggregate: _Aggregate, among: list[str] | None = None) -> list[Row]:
        """All rows; with `among`, those for these values of the first free key."""
        asked = aggregate.narrowed(among) if among else aggregate
        cap = 0
        try:
            result = self._graph.query(str(asked), trusted=True, row_limit=PAGE)
            if not result.cut:
                return result.bindings
            cap = len(result.bindings)
        except (EndpointError, OutOfTimeError):
            raise
        except QueryError:
            if among and len(among) == 1 and len(aggregate.free) == 1:
                raise
        if among and len(among) == 1:
            if len(aggregate.free) == 1:
                return every_row(self._graph, str(asked), asked.grouped)
            aggregate, among = replace(asked, free=aggregate.free[1:]), None
            asked = aggregate
        parts = (cap and not among and self._packed(asked, cap)) or self._halves(aggregate, among)
        found = in_parallel(lambda part: self.rows(aggregate, part), parts)
        return [row for rows in found for row in rows]

    def _packed(self, aggregate: _Aggregate, cap: int) -> list[list[str]]:
        """Parts that each just fit under the cap, by asking how many rows each value has."""
        key = aggregate.free[0]
        groups = f"SELECT DISTINCT {aggregate.grouped} {{ {aggregate.pattern} }}"
        sizes = f"SELECT ?{key} (COUNT(*) AS ?size) {{ {{ {groups} }} }} GROUP BY ?{key}"
        with suppress(QueryError):
            rows = every_row(self._graph, sizes, f"?{key}")
            return list(_pack({_value(row, key): _count(row, "size") for row in rows}, cap))
        return []

    def _halves(self, aggregate: _Aggregate, among: list[str] | None) -> list[list[str]]:
        values = among or self._all(aggregate.free[0])
        size = min(BATCH, (len(values) + 1) // 2) or 1
        return [values[start : start + size] for start in range(0, len(values), size)]

    def _all(self, key: str) -> list[str]:
        if key not in self._values:
            pattern = _TYPED_SUBJECT if key == "c" else "?s ?p ?o"
            rows = every_row(self._graph, f"SELECT DISTINCT ?{key} {{ {pattern} }}", f"?{key}")
            self._values[key] = sorted(filter(is_valid_iri, (_value(row, key) for row in rows)))
        return self._values[key]


def _pack(sizes: dict[str, int], cap: int) -> Iterator[list[str]]:
    part: list[str] = []
    rows = 0
    for value in sorted(filter(is_valid_iri, sizes), key=sizes.__getitem__):
        if part and (rows + sizes[value] >= cap or len(part) == BATCH):
            yield part
            part, rows = [], 0
        part.append(value)
        rows += sizes[value]
    if part:
        yield part


def _number(graph: Graph, count: str, pattern: str) -> int:
    rows = graph.query(f"SELECT ({count} AS ?n) {{ {pattern} }}", trusted=True).bindings
    return _count(rows[0]) if rows else 0


def _value(row: Row, name: str, unbound: str = UNTYPED) -> str:
    return row[name]["value"] if name in row else unbound


def _count(row: Row, name: str = "n") -> int:
    return int(row[name]["value"])
