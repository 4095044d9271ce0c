"""From the matches for some words to their leaves, one for each type of namesakes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...kg.names.matches import Match, MatchKind
from ...kg.rdf.terms import Iri
from ..composition.phrases import Phrase
from ..composition.world import World
from ..costs import feature
from ..language.pack import LANGUAGES, Pack
from ..language.thesaurus import translated_nouns
from ..meaning.nodes import Contains, OneOf, Things
from ..meaning.paths import Path
from ..schema.sorts import Sorts
from ..understanding import Guess
from .chart import Leaf
from .name_checks import NameChecks, Sentence, Span
from .name_translation import with_plurals

_GROUPS_KEPT = 8
MOST_NAMESAKES = 30


class NameLeaves:
    def __init__(self, world: World, own: Pack, sentence: Sentence) -> None:
        self._world, self._pack, self._sentence = world, own, sentence
        self._checks = NameChecks(world, own, sentence)

    def of(self, span: Span, found: list[tuple[Match, float]]) -> Iterator[Leaf]:
        """Namesakes of one type form one phrase; which is meant is settled after parsing."""
        schema, paths = self._world.schema, self._world.paths
        # Where all classes share one name column, the bare value would fit every one of them.
        own = {
            s.property for m, _ in found for s in paths.naming(schema.of_entity(m.classes)).steps
        }
        shared = {p for p in own if schema.domain(Path.along(p)).bit_count() > 1}
        found = [(match, cost) for match, cost in found if match.property not in shared]
        top = math.log(2 + max((match.prominence for match, _ in found), default=0))
        groups: dict[Sorts, list[tuple[float, Match]]] = defaultdict(list)
        for match, cost in found:
            sorts = (
                schema.values_of(match.property)
                if match.property
                else schema.of_entity(match.classes)
            )
            obscurity = 0.5 if match.property else 1 - math.log(2 + match.prominence) / top
            groups[sorts].append(
                (cost + feature(f"name.{match.kind}") + feature("name.obscurity", obscurity), match)
            )
        ranked = sorted(
            ((s, sorted(g, key=lambda x: x[0])) for s, g in _merged(groups).items()),
            key=lambda x: x[1][0][0],
        )
        for sorts, namesakes in ranked[:_GROUPS_KEPT]:
            members = _in_language(namesakes, self._pack.language)
            cost, best = members[0]
            alike = [m for c, m in members if c < cost + 0.3 or m.kind is best.kind]
            if best.kind is not MatchKind.PART:
                alike = [m for m in alike if m.kind is not MatchKind.PART]
            if best.kind is MatchKind.TYPO:
                # Names that lie further from the typed one are no namesakes of the nearest.
                nearest = max(match.similarity for match in alike)
                alike = [match for match in alike if match.similarity == nearest]
            if sorts:
                yield self._leaf(span, sorts, alike[:MOST_NAMESAKES], cost)

    def translated(self, span: Span) -> list[Leaf]:
        """What the thesaurus takes unknown words to name in another language: "Milz", spleen."""
        typed, own = self._sentence.words(*span), self._pack.language
        found = [
            (match, feature("name.by_thesaurus"))
            for language in LANGUAGES
            if language != own and (nouns := translated_nouns(typed, own, language))
            for matches in self._world.names.exact(with_plurals(nouns, language)).values()
            for match in matches
            if language in match.languages
            or (not match.languages and (language == self._world.kinds.language or typed.istitle()))
        ]
        names = {match.term: match.name.strip() for match, _ in found}
        return [
            replace(leaf, guess=Guess("name", typed, names[leaf.value.things.only.terms[0]]))
            for leaf in self.of(span, found)
        ]

    def _leaf(self, span: Span, sorts: Sorts, matches: Sequence[Match], cost: float) -> Leaf:
        best, typed = matches[0], self._sentence.words(*span)
        terms = tuple(dict.fromkeys(match.term for match in matches))
        guess = None
        if best.kind in (MatchKind.PART, MatchKind.ACRONYM, MatchKind.TYPO):
            guess = Guess(
                "typo" if best.kind is MatchKind.TYPO else "name", typed, best.name.strip()
            )
        if best.kind is MatchKind.PART and best.property and best.similarity < 0.3:
            guess = Guess("name", typed, f"… {typed} …")
            return Leaf(
                *span, "name", Phrase(Things((Contains(typed),)), sorts, named=True), cost, guess
            )
        links = self._world.links(terms[:12]) if isinstance(best.term, Iri) else None
        plural = self._checks.is_plural(typed, best)
        phrase = Phrase(Things((OneOf(terms),)), sorts, named=True, links=links, plural=plural)
        return Leaf(*span, "name", phrase, cost, guess)


def _in_language(members: list[tuple[float, Match]], language: str) -> list[tuple[float, Match]]:
    """Among things of one kind, a whole label in the question's language beats one in another."""
    if not any(m.kind is MatchKind.LABEL and language in m.languages for _, m in members):
        return members
    return [(cost, m) for cost, m in members if not m.languages or language in m.languages]


def _merged(
    groups: dict[Sorts, list[tuple[float, Match]]],
) -> dict[Sorts, list[tuple[float, Match]]]:
    """A capital and a town of one name are namesakes, since both are cities."""
    merged: dict[Sorts, list[tuple[float, Match]]] = {}
    for sorts, members in groups.items():
        classes = members[0][1].classes
        for other in list(merged):
            theirs = merged[other][0][1].classes
            if classes and theirs and (classes <= theirs or theirs <= classes):
                sorts, members = sorts | other, merged.pop(other) + members
        merged[sorts] = members
    return merged
