"""How far some typed words are from a name, as features."""

import math
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from ...kg.support.folding import fold
from ..costs import feature
from ..language.concepts import concept_index
from ..language.dictionary import is_real_word
from ..language.inflection import inflector
from ..language.pack import pack
from ..language.thesaurus import Kinship, is_listed, kinship
from .compounds import parts_of
from .likeness import AKIN, IN_THESAURUS, INSIDE, SAME_STEM, SYNONYM, word_likeness
from .vectors import Vectors

# The mismatch up to which the embedder takes a word for a translation.
_TRANSLATION = 0.22
_FAR, _UNLIKE, _ALIEN = 0.4, 0.65, 0.7

Cosines = Mapping[str, Mapping[str, float]]


class Name(NamedTuple):
    text: str
    language: str
    # Without articles and prepositions.
    words: tuple[str, ...]


def cosines_of(vectors: Vectors, typed: Iterable[Name], names: Iterable[Name]) -> Cosines:
    """Of the phrases as wholes, and of their words."""

    ours, theirs = _spellings(typed), _spellings(names)
    found = vectors.cosines(ours.values(), theirs.values())
    return {
        text: {other: found[spelled][its] for other, its in theirs.items()}
        for text, spelled in (ours.items() if found else ())
    }


def _spellings(names: Iterable[Name]) -> dict[str, str]:
    """The embedder knows a German noun far better with its capital."""
    return {
        text: _with_capitals(text, name.language)
        for name in names
        for text in (name.text, *name.words)
    }


def _with_capitals(text: str, language: str) -> str:
    own = pack(language)
    if not own.capitalises_nouns:
        return text
    return " ".join(w if fold(w) in own.function_words else w.capitalize() for w in text.split())


def distance(
    typed: Name, names: Iterable[Name], cosines: Cosines, *, in_comment: bool = False
) -> float:
    """The cost of taking the words for the nearest of a thing's names."""
    pairs = ((_mismatch(form, name, cosines), form) for name in names for form in _forms(typed))
    mismatch, typed = min(pairs)
    # Else a word with no likeness at all would hide behind the one beside it.
    is_alien = mismatch.worst_word > _ALIEN and mismatch.whole > _TRANSLATION
    if " " in typed.text and is_alien and not in_comment:
        return math.inf
    if mismatch.written < INSIDE and not in_comment and _is_far_fetched(mismatch, typed):
        return math.inf
    is_near_miss = _may_be_near_miss(mismatch, typed) and not in_comment
    return (
        _with_features(mismatch, typed)
        + feature("open.in_comment", in_comment)
        + feature("unexplained.near_miss", is_near_miss or _loses_a_degree(mismatch.name, typed))
    )


def _forms(typed: Name) -> set[Name]:
    """A compound may mean more than its parts: an "Achterbahn" is no eighth track."""
    is_split = len(typed.words) > 1 and typed.text.isalpha()
    return {typed, typed._replace(words=(typed.text,))} if is_split else {typed}


class _Mismatch(NamedTuple):
    """Each is 0 where the words agree wholly. The first is a rough sum, to choose a name by."""

    total: float
    whole: float
    typed_words: float
    name_words: float
    spelling: float
    head: float
    worst_word: float
    name: Name

    @property
    def written(self) -> float:
        """How alike the words are without the embedder, by the grades of `word_likeness`."""
        return round(1 - self.spelling, 2)

    @property
    def are_synonyms(self) -> bool:
        return self.written >= SYNONYM


def _mismatch(typed: Name, name: Name, cosines: Cosines) -> _Mismatch:
    """Each word of one side is paired with the likest word of the other."""
    initials = len(typed.words) > 1 and _initials(typed) & {fold(word) for word in name.words}
    initials = initials or (len(name.words) > 1 and _initials(name) & {fold(typed.text)})
    as_wholes = kinship(typed.text, typed.language, name.text, name.language)
    least = IN_THESAURUS if as_wholes is Kinship.SYNONYM and _has_phrase(typed, name) else 0.0
    written = [
        [
            SYNONYM
            if initials and (len(typed.words) == 1 or fold(theirs) in initials)
            else max(least, word_likeness(ours, typed.language, theirs, name.language))
            for theirs in name.words
        ]
        for ours in typed.words
    ]
    alike = (
        [
            [
                max(likeness, cosines[ours][theirs])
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
        whole = 1 - cosines[typed.text][name.text]
    spelling = 1 - fmean(map(max, written))
    head = 1 - alike[_head(typed)][_head(name)]
    worst_word = 1 - min(map(max, alike))
    total = whole + typed_words + name_words
    return _Mismatch(total, whole, typed_words, name_words, spelling, head, worst_word, name)


def _has_phrase(*names: Name) -> bool:
    return any(len(name.words) > 1 for name in names)


def _weakest_kinship(typed: Name, name: Name) -> Kinship | None:
    """Among the typed words that only the thesaurus or the embedder can tie to the name."""
    pairs = (
        [(ours, typed.language, theirs, name.language) for theirs in name.words]
        for ours in typed.words
    )
    return min(
        (
            max(kinship(*pair) for pair in row)
            for row in pairs
            if max(word_likeness(*pair) for pair in row) < SAME_STEM
        ),
        default=None,
    )


def _is_far_fetched(mismatch: _Mismatch, typed: Name) -> bool:
    """The embedder finds any letters a little like something, and "height" like "salary"."""
    if mismatch.whole > _UNLIKE and _is_in_vocabulary(typed) and _is_in_vocabulary(mismatch.name):
        return True
    words = name_of(typed.text, typed.language).words
    is_word = any(is_real_word(w, typed.language) or is_listed(w, typed.language) for w in words)
    return mismatch.whole > _FAR and not is_word


def _is_in_vocabulary(name: Name) -> bool:
    return bool(concept_index(name.language).evoked(name.text))


def _may_be_near_miss(mismatch: _Mismatch, typed: Name) -> bool:
    """To the embedder "herbicide" is as near to "pesticide" as a synonym is.

    So it is trusted alone only for a close translation. Nor is an affix passed over, as in
    "insolubility" and "pollinator", or a part of a compound, as in "Nebenkosten".
    """
    name = mismatch.name
    if _affixes(typed) - _affixes(name) and mismatch.written != IN_THESAURUS:
        return not mismatch.are_synonyms
    kin = _weakest_kinship(typed, name)
    if _is_part_of_a_compound(name, typed):
        return True
    is_translation = typed.language != name.language and mismatch.whole < _TRANSLATION
    is_neighbour = kin in (Kinship.SIBLING, Kinship.NARROWER)
    return mismatch.written < AKIN and (is_neighbour or not is_translation)


def _loses_a_degree(name: Name, typed: Name) -> bool:
    """The "low income" and the "strongest wind" are not just any."""
    index = concept_index(typed.language)
    return len(typed.words) > 1 and any(
        any(one.field in ("more", "less") for one in index.evoked(ours))
        and all(word_likeness(ours, typed.language, it, name.language) < AKIN for it in name.words)
        for ours in typed.words
    )


def _is_part_of_a_compound(name: Name, typed: Name) -> bool:
    """Whether the name stands for some of its parts, and not for the whole or the rest."""
    parts = name_of(typed.text, typed.language).words
    if len(parts) <= max(len(typed.text.split()), len(name.words)):
        return False
    pairs = ([(part, typed.language, word, name.language) for word in name.words] for part in parts)
    alike = [max(word_likeness(*pair) for pair in row) >= AKIN for row in pairs]
    as_wholes = kinship(typed.text, typed.language, name.text, name.language)
    return any(alike) and not all(alike) and as_wholes is not Kinship.SYNONYM


def _affixes(name: Name) -> set[str]:
    return inflector(name.language).affixes(name.text)


def _with_features(mismatch: _Mismatch, typed: Name) -> float:
    name = mismatch.name
    # The embedder is blind to affixes: "insolubility" is near "solubility".
    derived = _affixes(typed) - _affixes(name)
    kin = _weakest_kinship(typed, name)
    listed_name, listed_word = _is_in_vocabulary(name), _is_in_vocabulary(typed)
    return (
        feature("open.sense")
        + feature("open.whole", mismatch.whole)
        + feature("open.typed_words", mismatch.typed_words)
        + feature("open.name_words", mismatch.name_words)
        + feature("open.spelling", mismatch.spelling)
        + feature("open.head", mismatch.head)
        + feature("open.same_stems", mismatch.written >= SAME_STEM)
        + feature("open.by_vector_alone", mismatch.written < INSIDE)
        + (0.0 if kin is None else feature(f"open.thesaurus_{kin.name.lower()}"))
        + feature("open.other_affix", bool(derived) and not mismatch.are_synonyms)
        + feature("open.other_language", name.language != typed.language)
        + feature("open.several_words", len(typed.words) > 1)
        # The vocabulary lists a concept's synonyms, so what else is near it is mostly a neighbour.
        + feature("open.listed_name", listed_name)
        + feature("open.listed_word", listed_word)
        + feature("open.other_concept", listed_name and listed_word and not mismatch.are_synonyms)
    )


def name_of(text: str, language: str) -> Name:
    own = pack(language)
    words = tuple(
        part
        for word in text.replace("-", " ").split()
        if all(own.value(fold(word), kind) is None for kind in ("article", "of", "prep", "and"))
        for part in parts_of(word, language)
    )
    return Name(text, language, words)


def _initials(name: Name) -> set[str]:
    """ "dob" and "db" for "date of birth", and "bdate" for "birth date"."""
    spellings = (name.words, name.text.split())
    initials = {"".join(fold(word)[:1] for word in words) for words in spellings}
    return initials | {fold(name.words[0])[:1] + fold(word) for word in name.words[1:2]}


def _head(name: Name) -> int:
    is_compound = len(name.words) >= len(name.text.split())
    return -1 if is_compound and pack(name.language).naming["head_last"] else 0
