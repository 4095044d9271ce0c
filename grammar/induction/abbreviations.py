"""Words that a column's name has cut short: "cust", "qty", "ctry"."""

from functools import cache

from ...kg.support.folding import fold
from ..language.concepts import INDIVIDUALS, concept_index
from ..language.vocabulary import vocabulary

_VOWELS = set("aeiou")
_LONGEST = 6
_MOST_EXPANSIONS = 5


@cache
def expansions(word: str, language: str) -> tuple[str, ...]:
    """The common nouns that an unknown word may be the start or the consonants of."""
    if not 2 < len(word) <= _LONGEST or not word.isalpha() or concept_index(language).evoked(word):
        return ()
    stems = {word, word.removesuffix("s")} if len(word) > 4 else {word}
    alike = (noun for noun in _nouns(language) if noun[0] == word[0])
    found = [noun for noun in alike if any(_abbreviates(stem, noun) for stem in stems)]
    return tuple(sorted(found, key=len)[:_MOST_EXPANSIONS])


def _abbreviates(short: str, noun: str) -> bool:
    if len(noun) < len(short) + 2:
        return False
    if _VOWELS & set(short[1:]):
        return noun.startswith(short)
    letters = iter(noun)
    consonants = sum(letter not in _VOWELS for letter in noun)
    whole = short[-1] == noun[-1] and consonants <= len(short) + 1
    return noun.startswith(short) or (whole and all(letter in letters for letter in short))


@cache
def _nouns(language: str) -> tuple[str, ...]:
    concepts = (c for c in vocabulary(language).values() if not c.id.startswith(INDIVIDUALS))
    lemmas = (fold(noun.word.lemma) for c in concepts for noun in c.nouns[:3] if not noun.weak)
    return tuple(dict.fromkeys(lemma for lemma in lemmas if lemma.isalpha()))
