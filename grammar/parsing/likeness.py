"""How alike two words are: by spelling, by the general vocabulary and by the thesaurus."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel, Prefix

from ...kg.support.folding import fold
from ..language.concepts import ancestry, concept_index
from ..language.dictionary import is_real_word
from ..language.entry import Frame
from ..language.inflection import inflector
from ..language.pack import pack
from ..language.thesaurus import Kinship, kinship
from ..language.vocabulary import near

# These grade the evidence. What each grade is worth, the ranker learns.
SAME, SYNONYM, SAME_STEM, IN_THESAURUS, AKIN, INSIDE = 1.0, 0.9, 0.8, 0.75, 0.65, 0.6
_STEM = 4
_LONGEST_ENDING = 3
_COGNATE = 0.8


class _Word(NamedTuple):
    key: str
    lemmas: frozenset[str]
    concepts: frozenset[str]
    # Also the concepts that it may loosely mean, and those near or above them.
    akin: frozenset[str]


@lru_cache(50_000)
def _word(text: str, language: str) -> _Word:
    lemmas = inflector(language).lemmas
    forms = {
        fold(one) for frame in (Frame.NOUN_PP, Frame.TRANSITIVE) for one in lemmas(text, frame)
    }
    evoked = concept_index(language).evoked(text)
    akin = {c for e in evoked for c in (*ancestry(e.concept)[:2], *near().get(e.concept, ()))}
    concepts = frozenset(e.concept for e in evoked if not e.weak)
    return _Word(fold(text), frozenset(forms), concepts, frozenset(akin))


@lru_cache(200_000)
def word_likeness(typed: str, language: str, named: str, name_language: str) -> float:
    """Of a word of the question and a word of a term's name, from 0 to 1."""
    ours, theirs = _word(typed, language), _word(named, name_language)
    if ours.key == theirs.key or ours.lemmas & theirs.lemmas:
        return SAME
    if ours.concepts & theirs.concepts:
        return SYNONYM
    is_near = len(ours.key) > _STEM and OSA.distance(ours.key, theirs.key, score_cutoff=1) == 1
    if is_near and language == name_language and not is_real_word(typed, language):
        return SYNONYM
    shorter, longer = sorted((ours.key, theirs.key), key=len)
    stem = Prefix.similarity(shorter, longer)
    # Two words of the vocabulary with no concept in common only look alike: "county", "country".
    distinct = ours.concepts and theirs.concepts and not ours.akin & theirs.akin
    if stem >= max(_STEM + (stem < len(shorter)), len(shorter) - _LONGEST_ENDING):
        return INSIDE if distinct else SAME_STEM
    # The head of a compound is one of the name's words, as "Punkt" is of "Schmelzpunkt".
    if (
        pack(name_language).compound_links
        and len(ours.key) > _STEM
        and theirs.key.endswith(ours.key)
    ):
        return SAME_STEM
    kin = kinship(typed, language, named, name_language)
    if kin >= Kinship.DERIVED and not distinct:
        return IN_THESAURUS
    if ours.akin & theirs.concepts or ours.concepts & theirs.akin:
        return AKIN
    # The graph's cars are vehicles, but its pesticides need not be insecticides.
    if kin >= Kinship.NARROWER:
        return AKIN if kin is Kinship.BROADER and not distinct else INSIDE
    is_cut_short = stem == len(theirs.key) > 2 and not theirs.concepts
    if is_cut_short or (len(shorter) >= _STEM and shorter in longer):
        return INSIDE
    cognate = len(shorter) > _STEM and Indel.normalized_similarity(shorter, longer) >= _COGNATE
    return INSIDE if cognate and language != name_language and not distinct else 0.0
