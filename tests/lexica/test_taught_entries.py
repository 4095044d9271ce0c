import pytest

from lexygen.grammar.language.entry import Frame, Sense, Word
from lexygen.grammar.language.inflection import inflector
from lexygen.grammar.lexicon.taught import taught_entry
from lexygen.grammar.meaning.paths import NO_PATH
from lexygen.kg.errors import LexygenError
from lexygen.kg.rdf.terms import Iri

from .atlas import EX, PROFILE, path

CAPITAL = Sense(path("capital"))


@pytest.mark.parametrize(
    ("text", "language", "term", "frame", "word", "sense"),
    [
        ("streams", "en", "River", "class", Word("stream"), Sense(NO_PATH, (EX + "River",))),
        ("the North", "en", "Borea", "name", Word("the North"), Sense(value=Iri(EX + "Borea"))),
        ("seat of", "en", "capital", "noun", Word("seat", None, ("of",)), CAPITAL),
        ("der Sitz", "de", "capital", "noun", Word("Sitz", "m"), CAPITAL),
        ("rules from", "en", "capital", "intransitive", Word("rule", None, ("from",)), CAPITAL),
        ("ruled by", "en", "capital", "transitive", Word("rule"), Sense(path("^capital"))),
        ("gobernar", "es", "capital", "transitive", Word("gobernar"), Sense(path("^capital"))),
        ("atesorar", "es", "capital", "transitive", Word("atesorar"), CAPITAL),
    ],
)
def test_the_term_and_the_wording_give_the_frame(text, language, term, frame, word, sense):
    entry = taught_entry(text, language, EX + term, PROFILE)
    assert (entry.frame, entry.word, entry.sense) == (Frame(frame), word, sense)


@pytest.mark.parametrize(("text", "language"), [("Wasserläufen", "de"), ("corsi", "it")])
def test_a_word_works_as_it_was_typed(text, language):
    entry = taught_entry(text, language, EX + "River", PROFILE)
    assert any(
        text in texts for texts in inflector(language).forms(entry.word, entry.frame).values()
    )


def test_signs_are_no_word():
    with pytest.raises(LexygenError, match="no letter or digit"):
        taught_entry("?!", "en", EX + "River", PROFILE)
