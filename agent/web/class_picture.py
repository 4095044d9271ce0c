"""The main classes of a graph, and the properties that join them."""

from collections import Counter, defaultdict
from typing import Any

from ...kg.view.view import View
from .term_names import TermNames

_CLASSES = 9
_LINKS = 11


def class_picture(profile: View, names: TermNames) -> dict[str, Any]:
    classes = _main_classes(profile)
    joins: defaultdict[tuple[int, int], Counter[tuple[str, int, int]]] = defaultdict(Counter)
    for start, subject in enumerate(classes):
        for iri, partition in profile.classes[subject].properties.items():
            for end, target in enumerate(classes):
                triples = partition.object_classes.get(target, 0)
                if triples and start != end and profile.is_shown(iri):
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


def _main_classes(profile: View) -> list[str]:
    """Without those that are mostly one of the others under another name."""
    chosen: list[str] = []
    for iri in profile.main_classes():
        partition = profile.classes[iri]
        repeats = any(partition.overlaps.get(other, 0) > partition.entities / 2 for other in chosen)
        if not repeats:
            chosen.append(iri)
        if len(chosen) == _CLASSES:
            break
    return chosen
