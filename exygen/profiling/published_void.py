"""A profile's counts from a VoID description: a file, or what an endpoint says of itself."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pyoxigraph import Quad, Triple

from ...kg.errors import EndpointError, LexygenError, QueryError
from ...kg.profile.partitions import UNTYPED, ClassPartition, Profile, PropertyPartition
from ...kg.rdf.files import read_quads
from ...kg.rdf.terms import is_valid_iri
from ...kg.stores.fetching import as_triples, every_row, written
from ...kg.stores.graph import Graph
from .void import SAMPLED_NOTE, VOID, VOID_EXT

_TERMS = [
    *(VOID + name for name in ("classPartition", "propertyPartition", "class", "property")),
    *(VOID + name for name in ("entities", "triples", "distinctSubjects", "distinctObjects")),
    *(VOID_EXT + name for name in ("datatypePartition", "datatype")),
]


def void_from_file(path: Path) -> Profile:
    profile = _Description(read_quads(path)).profile()
    if profile is None:
        raise LexygenError(
            f"{path} has no void:classPartition that holds a void:propertyPartition."
        )
    return profile


def void_from_endpoint(whole: Graph, data: Graph) -> Profile | None:
    """`whole` sees every named graph; `data` is what the description must be about."""
    partition = f"?c <{VOID}class> ?x ; <{VOID}propertyPartition> ?y"
    triples = f"VALUES ?p {{ {written(_TERMS)} }} ?s ?p ?o"
    try:
        for scope in ("GRAPH ?g { %s }", "%s"):
            if whole.query(f"ASK {{ {scope % partition} }}", trusted=True).boolean:
                rows = every_row(
                    whole, f"SELECT DISTINCT ?s ?p ?o {{ {scope % triples} }}", "?s ?p ?o"
                )
                profile = _Description(as_triples(rows)).profile()
                return profile if profile and _describes(profile, data) else None
    except EndpointError:
        raise
    except QueryError:
        pass
    return None


def _describes(profile: Profile, graph: Graph) -> bool:
    """A catalogue holds descriptions of other datasets."""
    named = filter(is_valid_iri, profile.classes.keys() - {UNTYPED})
    largest = sorted(named, key=lambda iri: -profile.classes[iri].entities)[:3]
    asks = (f"ASK {{ ?s a {written([iri])} }}" for iri in largest)
    return bool(largest) and all(graph.query(ask, trusted=True).boolean for ask in asks)


class _Description:
    """The partitions of several graphs are added up."""

    def __init__(self, triples: Iterable[Quad | Triple]) -> None:
        self._nodes: defaultdict[Any, defaultdict[str, set[Any]]] = defaultdict(
            lambda: defaultdict(set)
        )
        self._sampled = False
        for triple in triples:
            name = triple.predicate.value.removeprefix(VOID).removeprefix(VOID_EXT)
            self._nodes[triple.subject][name].add(triple.object)
            self._sampled |= getattr(triple.object, "value", "") == SAMPLED_NOTE

    def profile(self) -> Profile | None:
        profile = Profile(sampled=self._sampled)
        datasets = [
            node
            for node, fields in list(self._nodes.items())
            if fields["classPartition"] and not fields["property"] and not fields["class"]
        ]
        for dataset in datasets:
            profile.triples += self._number(dataset, "triples")
            profile.subjects += self._number(dataset, "distinctSubjects")
            self._add_properties(dataset, profile.properties)
            for node, iri in self._parts(dataset, "classPartition", "class"):
                class_ = profile.classes.setdefault(iri, ClassPartition())
                class_.entities += self._number(node, "entities")
                self._add_properties(node, class_.properties)
        if not any(class_.properties for class_ in profile.classes.values()):
            return None
        _fill_from_classes(profile)
        return profile

    def _add_properties(self, owner: object, found: dict[str, PropertyPartition]) -> None:
        for node, iri in self._parts(owner, "propertyPartition", "property"):
            counts = found.setdefault(iri, PropertyPartition())
            counts.triples += self._number(node, "triples")
            counts.distinct_subjects += self._number(node, "distinctSubjects")
            counts.distinct_objects += self._number(node, "distinctObjects")
            for kind, kinds in (("class", counts.object_classes), ("datatype", counts.datatypes)):
                for part, name in self._parts(node, f"{kind}Partition", kind):
                    kinds[name] = kinds.get(name, 0) + (self._number(part, "triples") or 1)

    def _parts(self, owner: object, link: str, name: str) -> list[tuple[Any, str]]:
        parts = self._nodes[owner][link]
        found = [(part, term.value) for part in parts for term in self._nodes[part][name]]
        return sorted(found, key=lambda pair: pair[1])

    def _number(self, node: object, name: str) -> int:
        values = [term.value for term in self._nodes[node][name]]
        return max((int(value) for value in values if value.isdecimal()), default=0)


def _fill_from_classes(profile: Profile) -> None:
    """What a description says of a property only class by class."""
    for class_ in profile.classes.values():
        for iri, counts in class_.properties.items():
            whole = profile.properties.setdefault(iri, PropertyPartition())
            counts.triples = counts.triples or 1
            whole.triples = max(whole.triples, counts.triples)
            for kinds, own in (
                (whole.object_classes, counts.object_classes),
                (whole.datatypes, counts.datatypes),
            ):
                kinds.update({kind: max(kinds.get(kind, 0), n) for kind, n in own.items()})
    profile.triples = profile.triples or sum(c.triples for c in profile.properties.values())
