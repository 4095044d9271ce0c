"""The main classes of a graph, and the properties that join them."""

from collections import Counter, defaultdict
from typing import Any

from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.profile.standard_terms import SCHEMA_CLASSES
from ...kg.rdf.terms import OWL, RDF_TYPE
from .term_names import TermNames

_CLASSES = 9
_LINKS = 11
_SAY_NOTHING = {*SCHEMA_CLASSES, UNTYPED, OWL + "Thing", OWL + "NamedIndividual"}


def class_picture(profile: Profile, names: TermNames) -> dict[str, Any]:
    classes = _main_classes(profile)
    joins: defaultdict[tuple[int, int], Counter[tuple[str, int, int]]] = defaultdict(Counter)
    for start, subject in enumerate(classes):
        for iri, partition in profile.classes[subject].properties.items():
            for end, target in enumerate(classes):
                triples = partition.object_classes.get(target, 0)
                if triples and start != end and iri != RDF_TYPE:
                    joins[min(start, end), max(start, end)][iri, start, end] = triples
    # One line for two classes: their most used property.
    lines = sorted((join.most_common(1)[0] for join in joins.values()), key=lambda line: -line[1])
    return {
        "classes": [
            {"name": names.term(iri), "count": profile.classes[iri].entities} for iri in classes
        ],
        "links": [
            {"name": names.term(iri), "start": start, "end": end}
            for (iri, start, end), _ in lines[:_LINKS]
        ],
        "sampled": profile.sampled,
    }


def _main_classes(profile: Profile) -> list[str]:
    """The largest, without those that are mostly one of the others under another name."""
    chosen: list[str] = []
    # Of two with the same members, the subclass says more.
    parents = {iri for description in profile.descriptions.values() for iri in description.parents}
    by_size = sorted(
        profile.classes, key=lambda iri: (-profile.classes[iri].entities, iri in parents)
    )
    for iri in by_size:
        partition = profile.classes[iri]
        repeats = any(partition.overlaps.get(other, 0) > partition.entities / 2 for other in chosen)
        if partition.entities and iri not in _SAY_NOTHING and not repeats:
            chosen.append(iri)
        if len(chosen) == _CLASSES:
            break
    return chosen
