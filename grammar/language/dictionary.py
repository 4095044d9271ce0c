"""Whether a word exists at all, in or outside the general vocabulary."""

from functools import cache

from spellchecker import SpellChecker

from .concepts import concept_index


def is_real_word(word: str, language: str) -> bool:
    return bool(concept_index(language).evoked(word)) or word.lower() in _dictionary(language)


@cache
def _dictionary(language: str) -> SpellChecker:
    """Empty for a language that pyspellchecker has no word list for."""
    return SpellChecker(language if language in SpellChecker.languages() else None)
