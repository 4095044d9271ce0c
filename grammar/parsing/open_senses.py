"""What words may mean that the lexicon lacks: the graph's terms, scored by their likeness."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...kg.support.folding import fold
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..induction.ideas import Analysis
from ..language.entry import Entry, Frame, Sense
from ..language.pack import LANGUAGES
from ..meaning.paths import Step
from ..schema.sorts import Sorts
from .distances import Cosines, Name, cosines_of, distance, name_of
from .likeness import word_likeness
from .open_values import OpenValues
from .vectors import Vectors

# Induction doubts a part of a name more than this, and a whole name less.
_WHOLE_NAME = 0.2
_NAMES_A_TERM = 4
_COMMENT_WORDS = 40
_MAX_TERMS = 150


@dataclass(frozen=True, eq=False)
class Term:
    """A class or a property, with its own names and the words of its comments."""

    entry: Entry
    names: tuple[Name, ...]
    comment: frozenset[str]

    @cached_property
    def iri(self) -> str:
        return term_of(self.entry.sense)


class Scored(NamedTuple):
    cost: float
    term: Term


def term_of(sense: Sense) -> str:
    """The class, or the property that a path's name belongs to."""
    steps = sense.relation.steps
    return steps[0].property if steps else next(iter(sense.start_classes), "")


class OpenVocabulary:
    """The terms of one graph, for the words of one language."""

    def __init__(
        self,
        world: World,
        words: WordIndex,
        analysis: Analysis,
        vectors: Vectors,
        values: OpenValues,
    ):
        self._world, self._words, self._analysis = world, words, analysis
        self._language, self.vectors = words.pack.language, vectors
        self.values = values

    def senses(
        self, phrases: Sequence[str], spoken_of: Sorts = 0, links: Collection[Step] = ()
    ) -> dict[str, list[Scored]]:
        """For each phrase the terms that it may mean, likeliest first.

        They are the classes, and the properties of the sorts that are `spoken_of`. Of too many,
        those among `links` are kept.
        """
        terms = self._fitting(spoken_of, links)
        typed = {phrase: name_of(phrase.lower(), self._language) for phrase in phrases}
        cosines = self._cosines(typed.values(), terms)
        found = {}
        for phrase, name in typed.items():
            scored = [Scored(self._cost(name, term, cosines), term) for term in terms if name.words]
            found[phrase] = sorted(scored, key=lambda sense: sense.cost)
        return found

    def likeness(self, word: str, iris: Collection[str]) -> tuple[float, float]:
        """How alike the word is to any word in these terms' names: in itself, and as a vector."""
        typed, terms = (
            name_of(word.lower(), self._language),
            [t for t in self._terms if t.iri in iris],
        )
        theirs = {(w, name.language) for term in terms for name in term.names for w in name.words}
        # A compound is as alike as its least alike part.
        alike = (
            max((word_likeness(part, self._language, *other) for other in theirs), default=0.0)
            for part in typed.words
        )
        cosines = self._cosines([typed], terms).get(typed.text, {})
        return min(alike, default=0.0), max(cosines.values(), default=0.0)

    def is_in_a_name(self, word: str) -> bool:
        return word.lower() in self._name_words

    @cached_property
    def _name_words(self) -> set[str]:
        return {word for term in self._terms for name in term.names for word in name.words}

    @cached_property
    def _terms(self) -> list[Term]:
        own = {e.word.lemma for e in self._analysis.own if e.doubt < _WHOLE_NAME}
        by_sense: dict[Sense, dict[str, Entry]] = defaultdict(dict)
        for entry in sorted(self._words.entries, key=lambda e: (e.doubt, -len(e.word.lemma))):
            is_noun = entry.frame in (Frame.CLASS_NOUN, Frame.NOUN_PP) and not entry.sense.value
            # In another language than the schema's, a term's own name is doubted a little more.
            is_whole = entry.word.lemma in own and entry.doubt < 2 * _WHOLE_NAME - 0.03
            if is_noun and (entry.source or is_whole) and term_of(entry.sense):
                by_sense[entry.sense].setdefault(entry.word.lemma.lower(), entry)
        return [self._term(list(entries.values())) for entries in by_sense.values()]

    def _term(self, entries: list[Entry]) -> Term:
        names = [name_of(e.word.lemma.lower(), e.language) for e in entries[:_NAMES_A_TERM]]
        described = self._world.schema.profile.descriptions.get(term_of(entries[0].sense))
        comment = {
            word[:6]
            for text in (described.comments if described else ())
            for word in name_of(fold(text.value), LANGUAGES[0]).words[:_COMMENT_WORDS]
        }
        return Term(entries[0], tuple(name for name in names if name.words), frozenset(comment))

    def _fitting(self, spoken_of: Sorts, links: Collection[Step]) -> list[Term]:
        schema = self._world.schema

        def remoteness(term: Term) -> int:
            relation = term.entry.sense.relation
            if not relation:
                return 1
            if relation.steps and relation.first in links:
                return 0
            return 2 if (schema.domain(relation) | schema.range(relation)) & spoken_of else 3

        return sorted((term for term in self._terms if term.names), key=remoteness)[:_MAX_TERMS]

    def _cosines(self, typed: Iterable[Name], terms: Sequence[Term]) -> Cosines:
        return cosines_of(self.vectors, typed, (name for term in terms for name in term.names))

    def _cost(self, typed: Name, term: Term, cosines: Cosines) -> float:
        in_comment = all(fold(word)[:6] in term.comment for word in typed.words)
        return distance(typed, term.names, cosines, in_comment=in_comment)
