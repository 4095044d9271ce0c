import string
import tomllib

import pytest

from lexygen.agent import Chat
from lexygen.agent.config.settings import LANGUAGES
from lexygen.grammar.language.replies import replies
from lexygen.kg.rdf.terms import XSD
from lexygen.kg.support.resources import ROOT

from .parts import CLUB, values


def placeholders(language):
    text = (ROOT / "grammar" / "language" / "packs" / language / "replies.toml").read_text("utf-8")
    return {
        f"{section}.{name}": {
            field
            for _, field, _, _ in string.Formatter().parse(
                sentence["other"] if isinstance(sentence, dict) else sentence
            )
            if field
        }
        for section, sentences in tomllib.loads(text).items()
        for name, sentence in sentences.items()
    }


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_each_language_has_every_sentence_with_the_same_gaps(language):
    assert placeholders(language) == placeholders("en")


@pytest.mark.parametrize(
    ("value", "datatype", "language", "shown"),
    [
        ("1234567.5", "decimal", "en", "1,234,567.5"),
        ("1234567.5", "decimal", "de", "1.234.567,5"),
        ("-47000000", "integer", "it", "-47.000.000"),
        ("1898", "gYear", "es", "1898"),
        ("2638", "integer", "en", "2,638"),
        ("1064.18", "decimal", "de", "1.064,18"),
        ("4.7E7", "double", "en", "47,000,000"),
        ("33.333333333333333333", "decimal", "de", "33,33"),
        ("0.00008988", "decimal", "en", "0.00008988"),
        ("9.109e-31", "double", "en", "9.109E-31"),
        ("123456789012345678901", "integer", "en", "123,456,789,012,345,678,901"),
        ("1990-03-04", "date", "en", "March 4, 1990"),
        ("1990-03-04+02:00", "date", "de", "4. März 1990"),
        ("1990-03-04T00:00:00Z", "dateTime", "es", "4 de marzo de 1990"),
        ("1990-03-04T17:30:00Z", "dateTime", "it", "4 marzo 1990, 17:30 UTC"),
        ("1990-03", "gYearMonth", "de", "März 1990"),
        ("true", "boolean", "it", "sì"),
        ("00123456", "string", "de", "00123456"),
        ("1907-00-00", "date", "en", "1907-00-00"),
        ("-0044-03-15", "date", "en", "-0044-03-15"),
        ("many", "integer", "en", "many"),
        ("INF", "double", "en", "INF"),
        ("1e999999999", "double", "en", "1e999999999"),
    ],
)
def test_values_are_written_as_the_language_writes_them(value, datatype, language, shown):
    cell = {"type": "literal", "value": value, "datatype": XSD + datatype}
    assert replies(language).value(cell, {}) == shown


def test_one_last_item_is_named():
    assert replies("en").first_of("abc", 2) == "a, b, and c"
    assert replies("en").first_of("abc", 2, total=4) == "a, b, and 2 more"


def test_braces_in_a_value_stay_text():
    assert replies("en").say("answer.value", value="{count}") == "The answer is {count}."
    assert replies("en").all_of(["{1}", "{0}", "c"], 2) == "{1}, {0}, c, and 2 more"


def test_a_huge_literal_is_shortened_in_the_text_and_whole_in_the_result(tmp_path):
    huge = "lorem " * 50_000
    (file := tmp_path / "huge.ttl").write_text(
        f"{CLUB} ex:ada ex:motto '{huge}' . ex:otters ex:rival [ rdfs:label '{huge}' ] ."
        f" ex:herons ex:rival ex:wordy . ex:wordy a ex:Team ; rdfs:label '{huge}' ."
    )
    with Chat(file, llm="none") as chat:
        turn = chat.ask("What is the motto of Ada Quill?")
        assert values(turn) == [huge]
        assert "…" in turn.text
        for question in (
            turn.question,
            "Who is Ada Quill?",
            "Who is the rival of the Herons?",
            "Describe it",
            "Which teams are there?",
            "Help",
        ):
            assert len(chat.ask(question).text) < 5_000, question
