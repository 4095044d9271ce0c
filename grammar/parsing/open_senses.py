"""What words may mean that the lexicon lacks: the graph's terms, scored by their likeness."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from ...kg.support.folding import fold
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..costs import feature
from ..induction.ideas import Analysis
from ..language.concepts import concept_index
from ..language.entry import Entry, Frame, Sense
from ..language.inflection import inflector
from ..language.pack import LANGUAGES, pack
from ..meaning.paths import Step
from ..schema.sorts import Sorts
from .likeness import AKIN, INSIDE, SAME_STEM, SYNONYM, Vectors, word_likeness

# Induction doubts a part of a name more than this, and a whole name less.
_WHOLE_NAME = 0.2
_NAMES_A_TERM = 4
_COMMENT_WORDS = 40
_MAX_TERMS = 150
# The embedder gives unrelated words about this cosine.
_UNRELATED = 0.3
# The mismatch of a cosine of about 0.85.
_TRANSLATION = 0.22
_ALIEN = 0.7

_Cosines = Mapping[str, Mapping[str, float]]


class _Name(NamedTuple):
    text: str
    language: str
    # Without articles and prepositions.
    words: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Term:
    """A class or a property, with its own names and the words of its comments."""

    entry: Entry
    names: tuple[_Name, ...]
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

    def __init__(self, world: World, words: WordIndex, analysis: Analysis, vectors: Vectors):
        self._world, self._words, self._analysis = world, words, analysis
        self._language, self.vectors = words.pack.language, vectors

    def senses(
        self, phrases: Sequence[str], spoken_of: Sorts = 0, links: Collection[Step] = ()
    ) -> dict[str, list[Scored]]:
        """For each phrase the terms that it may mean, likeliest first.

        They are the classes, and the properties of the sorts that are `spoken_of`. Of too many,
        those among `links` are kept.
        """
        terms = self._fitting(spoken_of, links)
        typed = {phrase: _name(phrase.lower(), self._language) for phrase in phrases}
        cosines = self._cosines(typed.values(), terms)
        found = {}
        for phrase, name in typed.items():
            scored = [Scored(self._cost(name, term, cosines), term) for term in terms if name.words]
            found[phrase] = sorted(scored, key=lambda sense: sense.cost)
        return found

    def likeness(self, word: str, iris: Collection[str]) -> tuple[float, float]:
        """How alike the word is to any word in these terms' names: in itself, and as a vector."""
        typed, terms = (
            _name(word.lower(), self._language),
            [t for t in self._terms if t.iri in iris],
        )
        theirs = {(w, name.language) for term in terms for name in term.names for w in name.words}
        alike = (word_likeness(w, self._language, *other) for w in typed.words for other in theirs)
        cosines = self._cosines([typed], terms).get(typed.text, {})
        return max(alike, default=0.0), _stretched(max(cosines.values(), default=0.0))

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
        names = [_name(e.word.lemma.lower(), e.language) for e in entries[:_NAMES_A_TERM]]
        described = self._world.schema.profile.descriptions.get(term_of(entries[0].sense))
        comment = {
            word[:6]
            for text in (described.comments if described else ())
            for word in _name(fold(text.value), LANGUAGES[0]).words[:_COMMENT_WORDS]
        }
        return Term(entries[0], tuple(name for name in names if name.words), frozenset(comment))

    def _fitting(self, spoken_of: Sorts, links: Collection[Step]) -> list[Term]:
        schema = self._world.schema

        def remoteness(term: Term) -> int:
            relation = term.entry.sense.relation
            if not relation:
                return 1
            if relation.first in links:
                return 0
            return 2 if (schema.domain(relation) | schema.range(relation)) & spoken_of else 3

        return sorted((term for term in self._terms if term.names), key=remoteness)[:_MAX_TERMS]

    def _cosines(self, typed: Iterable[_Name], terms: Sequence[Term]) -> _Cosines:
        def texts(names: Iterable[_Name]) -> list[str]:
            return [text for name in names for text in (name.text, *name.words)]

        return self.vectors.cosines(texts(typed), texts(n for term in terms for n in term.names))

    def _cost(self, typed: _Name, term: Term, cosines: _Cosines) -> float:
        costs = (_mismatch(typed, name, cosines) for name in term.names)
        in_comment = all(fold(word)[:6] in term.comment for word in typed.words)
        mismatch = min(costs)
        # Else a word with no likeness at all would hide behind the one beside it.
        is_alien = mismatch.worst_word > _ALIEN and mismatch.whole > _TRANSLATION
        if len(typed.words) > 1 and is_alien and not in_comment:
            return math.inf
        return (
            _with_features(mismatch, typed)
            + feature("open.in_comment", in_comment)
            + feature(
                "unexplained.near_miss", _may_be_near_miss(mismatch, typed) and not in_comment
            )
        )


class _Mismatch(NamedTuple):
    """Each is 0 where the words agree wholly. The first is a rough sum, to choose a name by."""

    total: float
    whole: float
    typed_words: float
    name_words: float
    spelling: float
    head: float
    worst_word: float
    name: _Name

    @property
    def written(self) -> float:
        """How alike the words are without the embedder, by the grades of `word_likeness`."""
        return round(1 - self.spelling, 2)

    @property
    def are_synonyms(self) -> bool:
        return self.written >= SYNONYM


def _mismatch(typed: _Name, name: _Name, cosines: _Cosines) -> _Mismatch:
    """Each word of one side is paired with the likest word of the other."""
    initials = len(typed.words) > 1 and _initials(typed) & {fold(word) for word in name.words}
    initials = initials or (len(name.words) > 1 and _initials(name) & {fold(typed.text)})
    written = [
        [
            SYNONYM
            if initials and (len(typed.words) == 1 or fold(theirs) in initials)
            else word_likeness(ours, typed.language, theirs, name.language)
            for theirs in name.words
        ]
        for ours in typed.words
    ]
    alike = (
        [
            [
                max(likeness, _stretched(cosines[ours][theirs]))
                for theirs, likeness in zip(name.words, row, strict=True)
            ]
            for ours, row in zip(typed.words, written, strict=True)
        ]
        if cosines
        else written
    )
    typed_words = sum(1 - max(row) for row in alike)
    name_words = 1 - fmean(map(max, zip(*alike, strict=True)))
    whole = min(1.0, (typed_words / len(alike) + name_words) / 2)
    if cosines and not initials:
        whole = 1 - _stretched(cosines[typed.text][name.text])
    spelling = 1 - fmean(map(max, written))
    head = 1 - alike[_head(typed)][_head(name)]
    worst_word = 1 - min(map(max, alike))
    total = whole + typed_words + name_words
    return _Mismatch(total, whole, typed_words, name_words, spelling, head, worst_word, name)


def _may_be_near_miss(mismatch: _Mismatch, typed: _Name) -> bool:
    """To the embedder "herbicide" is as near to "pesticide" as a synonym is.

    So it is trusted alone only for a close translation, and never past a prefix such as "un".
    """
    if "opposite" in _affixes(typed) - _affixes(mismatch.name) and not mismatch.are_synonyms:
        return True
    is_translation = typed.language != mismatch.name.language and mismatch.whole < _TRANSLATION
    return mismatch.written < AKIN and not is_translation


def _affixes(name: _Name) -> set[str]:
    return inflector(name.language).affixes(name.text)


def _with_features(mismatch: _Mismatch, typed: _Name) -> float:
    name = mismatch.name
    # The embedder is blind to affixes: "insolubility" is near "solubility".
    derived = _affixes(typed) - _affixes(name)
    listed_name = bool(concept_index(name.language).evoked(name.text))
    listed_word = bool(concept_index(typed.language).evoked(typed.text))
    return (
        feature("open.sense")
        + feature("open.whole", mismatch.whole)
        + feature("open.typed_words", mismatch.typed_words)
        + feature("open.name_words", mismatch.name_words)
        + feature("open.spelling", mismatch.spelling)
        + feature("open.head", mismatch.head)
        + feature("open.same_stems", mismatch.written >= SAME_STEM)
        + feature("open.by_vector_alone", mismatch.written < INSIDE)
        + feature("open.other_affix", bool(derived) and not mismatch.are_synonyms)
        + feature("open.other_language", name.language != typed.language)
        + feature("open.several_words", len(typed.words) > 1)
        # The vocabulary lists a concept's synonyms, so what else is near it is mostly a neighbour.
        + feature("open.listed_name", listed_name)
        + feature("open.listed_word", listed_word)
        + feature("open.other_concept", listed_name and listed_word and not mismatch.are_synonyms)
    )


def _name(text: str, language: str) -> _Name:
    own = pack(language)
    words = tuple(
        word
        for word in text.replace("-", " ").split()
        if all(own.value(fold(word), kind) is None for kind in ("article", "of", "prep", "and"))
    )
    return _Name(text, language, words)


def _initials(name: _Name) -> set[str]:
    """With and without the small words: "dob" and "db", for "date of birth"."""
    return {"".join(fold(word)[:1] for word in words) for words in (name.words, name.text.split())}


def _head(name: _Name) -> int:
    is_compound = len(name.words) == len(name.text.split())
    return -1 if is_compound and pack(name.language).naming["head_last"] else 0


def _stretched(cosine: float) -> float:
    return min(1.0, max(0.0, (cosine - _UNRELATED) / (1 - _UNRELATED)))
