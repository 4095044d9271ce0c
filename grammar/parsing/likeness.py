"""How alike two words are: by spelling, the vocabulary, the thesaurus and the embedder."""

import logging
import threading
import time
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cachetools import LRUCache
from rapidfuzz.distance import OSA, Indel, Prefix

from ...kg.embedder import Embedder, StillLoadingError
from ...kg.errors import LexygenError
from ...kg.support.folding import fold
from ..language.concepts import ancestry, concept_index
from ..language.dictionary import is_real_word
from ..language.entry import Frame
from ..language.inflection import inflector
from ..language.pack import pack
from ..language.thesaurus import Kinship, kinship
from ..language.vocabulary import near

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

# These grade the evidence. What each grade is worth, the ranker learns.
SAME, SYNONYM, SAME_STEM, IN_THESAURUS, AKIN, INSIDE = 1.0, 0.9, 0.8, 0.75, 0.65, 0.6
_STEM = 4
_LONGEST_ENDING = 3
_COGNATE = 0.8
_SECONDS_TO_RETRY = 600.0

_log = logging.getLogger("lexygen")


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


class Vectors:
    """The embedder's vectors of short texts, each computed once."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._known: LRUCache[str, NDArray[float32]] = LRUCache(20_000)
        self._lock = threading.Lock()
        self._retry_at = 0.0

    def cosines(self, texts: Iterable[str], others: Iterable[str]) -> dict[str, dict[str, float]]:
        """For each text, its cosine with each other. Empty if there is no embedder to be had."""
        rows, columns = list(dict.fromkeys(texts)), list(dict.fromkeys(others))
        if not (rows and columns and (found := self._vectors([*rows, *columns]))):
            return {}
        import numpy

        table = numpy.array([found[t] for t in rows]) @ numpy.array([found[t] for t in columns]).T
        # A vector's last digits depend on the texts that it was computed with.
        return {
            text: dict(zip(columns, row, strict=True))
            for text, row in zip(rows, table.astype(float).round(2).tolist(), strict=True)
        }

    def _vectors(self, texts: list[str]) -> "dict[str, NDArray[float32]]":
        if self._embedder is None:
            return {}
        import numpy

        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
            if missing := [text for text in dict.fromkeys(texts) if text not in found]:
                if time.monotonic() < self._retry_at:
                    return {}
                try:
                    vectors = numpy.array(self._embedder.embed(missing), dtype=numpy.float32)
                except StillLoadingError:
                    return {}
                except LexygenError as error:
                    _log.warning("Unknown words are matched by their spelling alone. %s", error)
                    self._retry_at = time.monotonic() + _SECONDS_TO_RETRY
                    return {}
                found |= zip(missing, vectors, strict=True)
                self._known.update(found)
            return found
