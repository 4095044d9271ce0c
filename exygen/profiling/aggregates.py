"""The counts of a profile, from a few aggregate queries that are split only where they must be."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ...kg.errors import EndpointError, QueryError
from ...kg.fetching import BATCH, PAGE, Row, all_rows, in_parallel, written
from ...kg.graph import Graph
from ...kg.profile import UNTYPED, ClassPartition, Profile, PropertyPartition
from ...kg.terms import RDF, XSD, is_valid_iri
from .metering import OutOfTimeError

_COUNT = "(COUNT(*) AS ?n)"
_COUNTS = f"{_COUNT} (COUNT(DISTINCT ?s) AS ?subjects) (COUNT(DISTINCT ?o) AS ?objects)"
_SUBJECT_CLASS = "OPTIONAL { ?s a ?c FILTER(isIRI(?c)) }"
_OBJECT_CLASS = "OPTIONAL { ?o a ?k FILTER(isIRI(?k)) } FILTER(!isLiteral(?o))"
# Virtuoso has no DATATYPE for a string with a language.
_DATATYPE = (
    f'FILTER(isLiteral(?o)) BIND(IF(LANG(?o) = "", STR(DATATYPE(?o)), "{RDF}langString") AS ?k)'
)


@dataclass(frozen=True)
class _Aggregate:
    """Grouped by `keys`, of which it can be split along ?p and ?c."""

    keys: str
    pattern: str
    counts: str = _COUNT
    # The keys that it is not yet narrowed to one value of.
    free: tuple[str, ...] = ("p",)

    def __str__(self) -> str:
        grouped = " ".join(f"?{key}" for key in self.keys)
        return f"SELECT {grouped} {self.counts} {{ {self.pattern} }} GROUP BY {grouped}"

    def narrowed(self, values: list[str]) -> "_Aggregate":
        key = self.free[0]
        if key == self.keys[0]:
            return replace(self, pattern=f"VALUES ?{key} {{ {written(values)} }} {self.pattern}")
        test = f"COALESCE(?{key}, <{UNTYPED}>) IN ({written(values, ', ')})"
        return replace(self, pattern=f"{self.pattern} FILTER({test})")


def count_by_queries(graph: Graph) -> Profile:
    """QueryError if the store cannot give every count."""
    counter = _Counter(graph)
    profile = Profile(triples=_number(graph, "COUNT(*)", "?s ?p ?o"))
    profile.subjects = _number(graph, "COUNT(DISTINCT ?s)", "?s ?p ?o")
    members = "?s a ?c FILTER(isIRI(?c))"
    classes = _Aggregate("c", members, "(COUNT(DISTINCT ?s) AS ?n)", ("c",))
    for row in counter.rows(classes):
        profile.classes[_value(row, "c")] = ClassPartition(_count(row))
    if untyped := profile.subjects - _number(graph, "COUNT(DISTINCT ?s)", members):
        profile.classes.setdefault(UNTYPED, ClassPartition()).entities += untyped
    shared = f"{members} ?s a ?k FILTER(isIRI(?k) && ?k != ?c)"
    for row in counter.rows(replace(classes, keys="ck", pattern=shared)):
        profile.classes[_value(row, "c")].overlaps[_value(row, "k")] = _count(row)
    _count_properties(counter, profile, by_class=False)
    _count_properties(counter, profile, by_class=True)
    _check_sums(profile)
    profile.classes = dict(sorted(profile.classes.items()))
    profile.properties = dict(sorted(profile.properties.items()))
    return profile


def _count_properties(counter: "_Counter", profile: Profile, by_class: bool) -> None:
    keys, pattern = ("pc", f"?s ?p ?o {_SUBJECT_CLASS}") if by_class else ("p", "?s ?p ?o")

    def partition(row: Row) -> PropertyPartition:
        owner = (
            profile.classes.setdefault(_value(row, "c"), ClassPartition()) if by_class else profile
        )
        return owner.properties.setdefault(_value(row, "p"), PropertyPartition())

    for row in counter.rows(_Aggregate(keys, pattern, _COUNTS, tuple(keys))):
        counts = partition(row)
        counts.triples = _count(row)
        counts.distinct_subjects = _count(row, "subjects")
        counts.distinct_objects = _count(row, "objects")
    links = _Aggregate(f"{keys}k", f"{pattern} {_OBJECT_CLASS}", free=tuple(keys))
    for row in counter.rows(links):
        found, class_ = partition(row).object_classes, _value(row, "k")
        found[class_] = found.get(class_, 0) + _count(row)
    for row in counter.rows(replace(links, pattern=f"{pattern} {_DATATYPE}")):
        found, datatype = partition(row).datatypes, _value(row, "k", XSD + "string")
        found[datatype] = found.get(datatype, 0) + _count(row)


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
                return list(all_rows(self._graph, str(asked)))
            aggregate, among = replace(asked, free=aggregate.free[1:]), None
            asked = aggregate
        parts = (cap and not among and self._packed(asked, cap)) or self._halves(aggregate, among)
        found = in_parallel(lambda part: self.rows(aggregate, part), parts)
        return [row for rows in found for row in rows]

    def _packed(self, aggregate: _Aggregate, cap: int) -> list[list[str]]:
        """Parts that each just fit under the cap, by asking how many rows each value has."""
        key = aggregate.free[0]
        sizes = f"SELECT ?{key} (COUNT(*) AS ?size) {{ {{ {aggregate} }} }} GROUP BY ?{key}"
        with suppress(QueryError):
            rows = all_rows(self._graph, sizes)
            return list(_pack({_value(row, key): _count(row, "size") for row in rows}, cap))
        return []

    def _halves(self, aggregate: _Aggregate, among: list[str] | None) -> list[list[str]]:
        values = among or self._all(aggregate.free[0])
        size = min(BATCH, (len(values) + 1) // 2) or 1
        return [values[start : start + size] for start in range(0, len(values), size)]

    def _all(self, key: str) -> list[str]:
        if key not in self._values:
            self._values[key] = (
                predicates(self._graph) if key == "p" else [*classes(self._graph), UNTYPED]
            )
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


def predicates(graph: Graph) -> list[str]:
    return _iris(graph, "SELECT DISTINCT ?x { ?s ?x ?o }")


def classes(graph: Graph) -> list[str]:
    return _iris(graph, "SELECT DISTINCT ?x { ?s a ?x FILTER(isIRI(?x)) }")


def _iris(graph: Graph, select: str) -> list[str]:
    return sorted(filter(is_valid_iri, {_value(row, "x") for row in all_rows(graph, select)}))


def _number(graph: Graph, count: str, pattern: str) -> int:
    rows = graph.query(f"SELECT ({count} AS ?n) {{ {pattern} }}", trusted=True).bindings
    return _count(rows[0]) if rows else 0


def _value(row: Row, name: str, unbound: str = UNTYPED) -> str:
    return row[name]["value"] if name in row else unbound


def _count(row: Row, name: str = "n") -> int:
    return int(row[name]["value"])
