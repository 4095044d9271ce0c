"""Which concepts of the general vocabulary a word evokes."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from ...kg.support.folding import fold
from .entry import Form, Frame
from .inflection import inflector
from .vocabulary import broader, kinds, vocabulary

_FRAMES = {
    "nouns": Frame.NOUN_PP,
    "owners": Frame.NOUN_PP,
    "verbs": Frame.TRANSITIVE,
    "agent_verbs": Frame.TRANSITIVE,
    "more": Frame.GRADABLE,
    "less": Frame.GRADABLE,
    "adjectives": Frame.ADJECTIVE,
}
# These name one thing in the world, and so a value of a graph rather than a term of its schema.
INDIVIDUALS = ("country_", "region_", "language_", "town_")


class Evoked(NamedTuple):
    concept: str
    field: str
    weak: bool
    # Whether it is the concept's most usual word of that field.
    first: bool


class ConceptIndex:
    def __init__(self, language: str) -> None:
        self._inflector = inflector(language)
        self._by_lemma: dict[str, list[Evoked]] = defaultdict(list)
        self._irregular: dict[str, list[Evoked]] = defaultdict(list)
        for concept in vocabulary(language).values():
            for field in _FRAMES:
                for position, expression in enumerate(getattr(concept, field)):
                    word, evoked = (
                        expression.word,
                        Evoked(concept.id, field, expression.weak, not position),
                    )
                    self._by_lemma[fold(word.lemma.replace("|", ""))].append(evoked)
                    forms = [form for _, form in word.forms]
                    if " " in word.lemma and concept.id.startswith("unit_"):
                        forms += self._inflector.forms(word, Frame.NOUN_PP).get(Form.PLURAL, ())
                    for form in forms:
                        self._irregular[fold(form)].append(evoked)
        self.evoked = lru_cache(50_000)(self._evoked)

    def has_lemma(self, word: str) -> bool:
        return fold(word) in self._by_lemma

    def _evoked(self, form: str) -> tuple[Evoked, ...]:
        found = [*self._by_lemma.get(fold(form), ()), *self._irregular.get(fold(form), ())]
        for frame in dict.fromkeys(_FRAMES.values()):
            for lemma in self._inflector.lemmas(form, frame):
                known = self._by_lemma.get(fold(lemma), ())
                found += [evoked for evoked in known if _FRAMES[evoked.field] is frame]
        return tuple(dict.fromkeys(found))

    def in_name(self, words: str, *fields: str) -> list[tuple[str, str, float]]:
        """The concepts that a schema name stands for, each with the field and a doubt."""
        strong = [
            evoked
            for evoked in self.evoked(words)
            if evoked.field in fields
            and not evoked.weak
            and not evoked.concept.startswith(INDIVIDUALS)
        ]
        usual = any(evoked.first for evoked in strong)
        return [(e.concept, e.field, 0.0 if e.first or not usual else 0.2) for e in strong]


@cache
def concept_index(language: str) -> ConceptIndex:
    return ConceptIndex(language)


def ancestry(concept: str) -> list[str]:
    line = [concept]
    while (wider := broader().get(line[-1])) and wider not in line:
        line.append(wider)
    return line


def is_kind(concept: str, kind: str) -> bool:
    return concept in kinds()[kind]
