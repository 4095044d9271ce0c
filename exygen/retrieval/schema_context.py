"""The shapes for one question: the whole schema if it fits, and else what the question bears on."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...kg.profile.partitions import UNTYPED
from ...kg.profile.standard_terms import SCHEMA_CLASSES
from ...kg.rdf.terms import OWL, RDF_TYPE, Iri
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.descriptions import Describer
from ..grounding.question import Question
from .mentions import candidates, connecting_classes
from .samples import Samples
from .shapes import Shapes

BRIEF_PROPERTIES = 20
FULL_PROPERTIES = 30
LISTED_PROPERTIES = (40, 120)
# The shapes of so many classes are shown in full before any other class is shown at all.
LEADING_CLASSES = 3
FETCHING_SECONDS = 8.0
MAX_PATHS = 20
# So many are shown, whatever the question.
FEW_PATHS = 10
_STEM = 5
# Where a graph is an ontology, these are its subject matter.
_OF_ONTOLOGIES = SCHEMA_CLASSES | {OWL + "Restriction"}


@dataclass
class SchemaContext:
    question: Question
    catalogue: Catalogue
    samples: Samples
    # Classes by their nearness to the question, if the index is built.
    nearest: Sequence[str] = ()

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.catalogue, self.question.spoken, self._weights)

    def paths(self) -> list[str]:
        """The view's derived terms, those that the question bears on first."""
        catalogue, said = self.catalogue, {it.term.value for it in self.question.mentions}
        scores = {iri: (iri in said) + self._overlap(iri) for iri in catalogue.view.definitions}
        uses = {iri: use.triples for iri, use in catalogue.view.properties.items()}
        ranked = sorted(scores, key=lambda iri: (-scores[iri], -uses.get(iri, 0), iri))
        return [
            f"{quoted(catalogue.label(iri))}: {catalogue.pattern(iri)}"
            for at, iri in enumerate(ranked[:MAX_PATHS])
            if scores[iri] or at < FEW_PATHS
        ]

    def texts(self, characters: int, most: int) -> list[str]:
        """The likeliest classes first. `most` limits their number only where not all fit."""
        shapes = Shapes(self.describer, self.samples)
        groups = self._grouped(shapes)
        deadline = time.monotonic() + FETCHING_SECONDS

        def brief(name: str) -> str:
            return shapes.brief(name, BRIEF_PROPERTIES, groups[name])

        def full(name: str, listed: int = 0) -> str:
            fetch = time.monotonic() < deadline
            return shapes.full(name, FULL_PROPERTIES, groups[name], listed=listed, fetch=fetch)

        page = _Page(characters)
        page.fill(list(groups)[:LEADING_CLASSES], brief)
        page.fill(list(page.texts), full, room=characters * 2 // 3)
        whole = sum(len(brief(name)) for name in list(groups)[:200]) <= characters
        page.fill([it for it in groups if it not in page.texts][: None if whole else most], brief)
        page.fill(list(page.texts)[:LEADING_CLASSES], lambda it: full(it, LISTED_PROPERTIES[0]))
        page.fill(list(page.texts)[LEADING_CLASSES:], full)
        for listed in LISTED_PROPERTIES:
            wide = [it for it in page.texts if len(shapes.properties(it)) > FULL_PROPERTIES]
            page.fill(wide, lambda it, listed=listed: full(it, listed))  # type: ignore[misc]
        texts = [page.texts[name] for name in groups if name in page.texts]
        if others := [
            it for name in groups if name not in page.texts for it in (name, *groups[name])
        ]:
            names = ", ".join(map(self.catalogue.explained, others[:30]))
            texts.append(f"# {len(others)} more classes, such as {names}")
        return texts

    def _grouped(self, shapes: Shapes) -> dict[str, list[str]]:
        """Each class, the likeliest first, with those that have the same links and values."""
        classes = self.catalogue.profile.classes
        first: dict[object, str] = {}
        groups: dict[str, list[str]] = {}
        for name in sorted(self._scores, key=lambda it: (-self._scores[it], it)):
            own = classes[name].properties
            key = frozenset((it, *sorted(own[it].object_classes)) for it in shapes.properties(name))
            # Classes with many properties differ in their values, which are worth their lines.
            leader = first.setdefault(key if len(key) <= 4 < len(classes) // 5 else name, name)
            # A class that only marks some members of another adds nothing to that one's shape.
            wider = (
                it for it in groups if classes[name].overlaps.get(it) == classes[name].entities
            )
            wide = len(own) > FULL_PROPERTIES
            same = (it for it in wider if wide or classes[it].entities == classes[name].entities)
            leader = next(same, leader)
            groups.setdefault(leader, []).extend([name] * (leader != name))
        return groups

    @cached_property
    def _scores(self) -> dict[str, float]:
        catalogue, profile = self.catalogue, self.catalogue.profile
        scores = Counter[str]()
        anchors = connecting_classes(self.question, catalogue)
        below = [it for name in self._mentioned("class") for it in catalogue.subclasses(name)]
        scores.update(dict.fromkeys(anchors, 6) | dict.fromkeys(self._mentioned("class"), 8))
        scores.update(dict.fromkeys(below, 4))
        near = self._neighbours(anchors)
        scores.update(dict.fromkeys(self._neighbours(near), 1) | dict.fromkeys(near, 3))
        scores.update(dict.fromkeys(self.nearest[:10], 1) | dict.fromkeys(self.nearest[:3], 3))
        terms = len(profile.classes) + len(profile.properties)
        return {
            name: scores[name]
            + 4 * self._overlap(name)
            + 2 * max((self._weights.get(it, 0) for it in own.properties), default=0)
            + math.log10(1 + own.entities)
            # A graph's own vocabulary is seldom asked about, unless it is most of the graph.
            - 10 * (name in SCHEMA_CLASSES and own.entities <= terms)
            for name, own in profile.classes.items()
            if name not in catalogue.view.bookkeeping or name in anchors or name in _OF_ONTOLOGIES
        }

    @cached_property
    def _weights(self) -> dict[str, float]:
        """1 or more for a property that the question names."""
        weights = {iri: self._overlap(iri) for iri in self.catalogue.profile.properties}
        things = (it.term for it in candidates(self.question, "entity", "value"))
        for thing in (it for it in things if isinstance(it, Iri)):
            links = self.catalogue.names.links(thing.value)
            for iri in (links.outgoing | links.incoming) & weights.keys():
                weights[iri] = max(weights[iri], 0.3)
        values = (it.property or "" for it in candidates(self.question, "value"))
        for iri in {*self._mentioned("property"), *values} & weights.keys():
            weights[iri] += 1
        return weights | {RDF_TYPE: 0}

    def _mentioned(self, kind: str) -> list[str]:
        mentions = (it for it in self.question.mentions if it.kind == kind)
        return [iri for it in mentions for iri in self.catalogue.underlying(it.term.value)]

    def _neighbours(self, names: Iterable[str]) -> set[str]:
        names, found = set(names), set[str]()
        for name, own in self.catalogue.profile.classes.items():
            uses = (use for iri, use in own.properties.items() if iri != RDF_TYPE)
            ends = {end for use in uses for end in use.object_classes}
            found |= ends if name in names else {name} if ends & names - {UNTYPED} else set()
        return found

    def _overlap(self, iri: str) -> float:
        """The share of the term's words that the question holds."""
        labels = (self.catalogue.label(iri, it) for it in {self.question.spoken, "en"})
        words = [own for label in labels if (own := _stems(label))]
        return max((len(own & self._stems) / len(own) for own in words), default=0)

    @cached_property
    def _stems(self) -> set[str]:
        return _stems(self.question.text)


class _Page:
    """Texts within a number of characters. A longer text for a class replaces its shorter one."""

    def __init__(self, characters: int) -> None:
        self.texts: dict[str, str] = {}
        self._characters = characters

    def fill(self, names: Iterable[str], write: Callable[[str], str], room: int = 0) -> None:
        misses = 0
        for name in names:
            texts = self.texts | {name: write(name)}
            if sum(map(len, texts.values())) <= (room or self._characters):
                self.texts = texts
            elif (misses := misses + 1) == 3:
                return


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in fold(text).split() if len(word) > 3}
