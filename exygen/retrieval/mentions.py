"""What a question names in the graph, and the classes that connect those things."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import RDF_TYPE, RDFS, Iri, Term
from ..grounding.catalogue import Catalogue
from ..grounding.question import Mention, Question

MAX_ALTERNATIVES = 3
MAX_HOPS = 3


def candidates(question: Question, *kinds: str) -> list[Mention]:
    groups = question.alternatives(*kinds).values()
    return [mention for group in groups for mention in group[:MAX_ALTERNATIVES]]


def chosen_meanings(
    question: Question, catalogue: Catalogue, example: Collection[Term] = ()
) -> list[Mention]:
    """One meaning for each word, since a small model uses all that it is shown.

    The terms of an example are known to go together, so they are preferred.
    """
    chosen: list[Mention] = []
    groups = question.alternatives("class", "property").values()
    for group in groups:
        chosen += [it for it in group if it.term in example]
    for first, *others in groups:
        if {it.term for it in chosen}.isdisjoint(it.term for it in (first, *others)):
            nouns = [it for it in others if it.kind == "class" != first.kind]
            chosen += [first, *nouns[:1]]
    entities = (term.value for term in example if isinstance(term, Iri))
    kinds = [catalogue.classes_of(iri) for iri in entities if iri not in catalogue.vocabulary]
    for group in question.alternatives("entity", "value").values():
        names = [it for it in group if it.kind == "entity"]
        alike = (it for it in names if catalogue.classes_of(it.term.value) in kinds)
        if not catalogue.is_scope(group[0].term):
            chosen.append(next(alike, group[0]))
    return chosen


def connecting_classes(question: Question, catalogue: Catalogue) -> list[str]:
    """The classes of what is mentioned, then those on the shortest paths between them."""
    anchors = list(dict.fromkeys(_anchors(question, catalogue)))
    between = (name for end in anchors[1:] for name in _path(anchors[0], end, catalogue))
    return list(dict.fromkeys([*anchors, *between]))


def bridges(meanings: Sequence[Mention], catalogue: Catalogue) -> Iterator[str]:
    """For each entity, the property that joins it to one of the classes, if none is among them."""
    said = {mention.term.value for mention in meanings}
    named = [it.term.value for it in meanings if it.kind == "class"]
    for entity in (it.term.value for it in meanings if it.kind == "entity"):
        joins = [join for name in named for join in _joins(entity, name, catalogue)]
        if joins and said.isdisjoint(iri for _, iri in joins):
            yield max(joins)[1]


def compact_shape(name: str, catalogue: Catalogue, first: set[str], limit: int) -> str:
    """A class in one line, with the properties in `first` and then its commonest."""
    own = catalogue.profile.classes[name].properties
    ranked = sorted(
        own.keys() - {RDF_TYPE, RDFS + "label"}, key=lambda p: (p not in first, -own[p].triples, p)
    )
    parts = []
    for iri in sorted(ranked[:limit]):
        ends = {**own[iri].datatypes, **own[iri].object_classes}
        end = max(sorted(ends), key=ends.__getitem__, default=UNTYPED)
        value = f" @{catalogue.short(end)}" if end in own[iri].object_classes else ""
        parts.append(catalogue.explained(iri) + (" IRI" if end == UNTYPED else value))
    return f"{catalogue.explained(name)} {{ {'; '.join(parts)} }}"


def _joins(entity: str, name: str, catalogue: Catalogue) -> Iterator[tuple[int, str]]:
    """The entity's properties with the class at their other end, each after how common that is."""
    classes, links = catalogue.profile.classes, catalogue.names.links(entity)
    for own in catalogue.narrowest(catalogue.classes_of(entity)) if name in classes else ():
        for start, end, held in ((name, own, links.incoming), (own, name, links.outgoing)):
            for iri, use in classes[start].properties.items():
                if iri in held and iri != RDF_TYPE and end in use.object_classes and own != name:
                    yield use.object_classes[end], iri


def _anchors(question: Question, catalogue: Catalogue) -> Iterator[str]:
    classes, found = catalogue.profile.classes, []
    for mention in candidates(question, "class", "entity"):
        iri = mention.term.value
        kinds = catalogue.classes_of(iri) if mention.kind == "entity" else {iri}
        found += catalogue.narrowest(kinds)[:1]
    for mention in candidates(question, "property", "value"):
        iri = mention.property or mention.term.value
        uses = {n: it.properties[iri].triples for n, it in classes.items() if iri in it.properties}
        if uses and uses.keys().isdisjoint(found):
            found.append(max(sorted(uses), key=uses.__getitem__))
    return iter(found)


def _path(start: str, end: str, catalogue: Catalogue) -> list[str]:
    neighbours: dict[str, set[str]] = {}
    for name, partition in catalogue.profile.classes.items():
        for iri, use in partition.properties.items():
            if iri != RDF_TYPE and not iri.startswith(RDFS):
                for other in use.object_classes.keys() & catalogue.profile.classes.keys():
                    neighbours.setdefault(name, set()).add(other)
                    neighbours.setdefault(other, set()).add(name)
    paths, seen = deque([[start]]), {start}
    while paths and len(path := paths.popleft()) <= MAX_HOPS:
        onward = neighbours.get(path[-1], set())
        if end in onward:
            return path[1:]
        paths.extend([*path, name] for name in sorted(onward - seen))
        seen |= onward
    return []
