import pytest

from lexygen.grammar.language.thesaurus import Kinship, is_listed, kinship, translated_nouns
from lexygen.grammar.parsing.compounds import parts_of


@pytest.mark.parametrize(
    ("word", "language", "other", "expected"),
    [
        ("graveyards", "en", "cemetery", Kinship.SYNONYM),
        ("Friedhöfe", "de", "cemetery", Kinship.SYNONYM),
        ("baked", "en", "baker", Kinship.DERIVED),
        ("tree", "en", "oak", Kinship.BROADER),
        ("quercia", "it", "tree", Kinship.NARROWER),
        ("violín", "es", "cello", Kinship.SIBLING),
        ("spoon", "en", "cemetery", Kinship.UNRELATED),
        ("zorbal", "en", "cemetery", Kinship.UNKNOWN),
    ],
)
def test_kinship(word, language, other, expected):
    assert kinship(word, language, other, "en") is expected


def test_a_word_before_the_first_or_after_the_last_is_not_listed():
    assert not any(is_listed(word, "en") for word in ("", "!", "zzzzzz", "\t", "a\nb"))
    assert is_listed("zymurgy", "en")


def test_nouns_are_translated_between_any_two_languages():
    assert "friedhof" in translated_nouns("cementerios", "es", "de")


def test_a_compound_is_split_only_where_no_dictionary_has_it():
    assert parts_of("vertrauenswert", "de") == ("vertrauen", "wert")
    assert parts_of("friedhof", "de") == ("friedhof",)
    assert parts_of("graveyardkeeper", "en") == ("graveyardkeeper",)
