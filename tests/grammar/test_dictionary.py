import pytest
from spellchecker import SpellChecker

from lexygen.grammar import LANGUAGES
from lexygen.grammar.language.dictionary import _is_listed


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_words_are_those_of_pyspellchecker(language):
    words = list(SpellChecker(language))
    assert words == sorted(words)
    assert all(_is_listed(word, language) for word in (*words[::97], words[-1]))
    assert not any(_is_listed(f"{word}qq", language) for word in words[::997])
    assert not any(_is_listed(text, language) for text in ("", '"', "\n", "\ud800", "\U0010ffff"))


def test_a_language_may_have_no_list():
    assert not _is_listed("word", "xx")
