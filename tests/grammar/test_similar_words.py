"""Words that the lexicon lacks, and the terms that they are taken for."""

import pytest

from lexygen.grammar.understanding import Guess, Outcome
from lexygen.kg.embedder import SentenceEmbedder

from .workshop import EX, answer, grammar_of, opened

CLINIC = f"""@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:ada a :patients_data ; rdfs:label "Ada" ; :HRValue 61 ; :q7 4 ; :pesticide "Zorbal" ;
    :porosity 0.2 ; :solubility 8 ; :archaeologist :bo ; :decor "teal" ; :ailment "Blister" .
:bo a :patients_data ; rdfs:label "Bo" ; :ailment "Sneezing", "Blister" ;
    :HRValue 75 ; :btype "AB" ; :q7 9 ; :porosity 0.4 ; :solubility 3 .
:q7 rdfs:comment "How bad the itching is, on a scale from one to ten." .
"""


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("clinic"), CLINIC) as prepared:
        yield prepared


@pytest.fixture(scope="module")
def grammar(prepared):
    return grammar_of(prepared, embedder=SentenceEmbedder())


def best_answer(prepared, grammar, question):
    """The answer outright, or after the first choice."""
    found = grammar.understand(question)
    if found.outcome is Outcome.UNSURE:
        found = grammar.understand(found.choices[0].distinction, None, found.context)
    return answer(prepared, found)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many patients are there?", {"2"}),
        ("What is the heart rate of Bo?", {"75"}),
        ("What is the HR value of Bo?", {"75"}),
        ("What is the blood type of Bo?", {"AB"}),
        ("What is the itching of Ada?", {"4"}),
        ("What is the decoration of Ada?", {"teal"}),
    ],
)
def test_parts_initials_and_comments_need_no_embedder(prepared, question, expected):
    assert best_answer(prepared, grammar_of(prepared), question) == expected


def test_the_embedder_matches_a_rare_term_across_languages(prepared, grammar):
    question = "¿Quién es el arqueólogo de Ada?"
    found = grammar.understand(question)
    reading = found.reading or found.choices[0]
    assert reading.guesses == (Guess("similar", "arqueólogo", "archaeologist"),)
    assert best_answer(prepared, grammar, question) == {"bo"}


def test_a_value_is_found_in_another_form(prepared, grammar):
    assert best_answer(prepared, grammar, 'Who has the ailment "sneezed"?') == {"bo"}


@pytest.mark.parametrize("word", ["herbicide", "insolubility", "microporosity", "elasticity"])
def test_a_near_miss_is_not_answered(grammar, word):
    found = grammar.understand(f"What is the {word} of Ada?")
    assert (found.reading, found.words) == (None, (word,))


@pytest.mark.parametrize(
    "question",
    [
        "Who is the decorator of Ada?",
        "Was ist die Raumporosität von Ada?",
        "Was ist das Insektizid von Ada?",
    ],
)
def test_a_doer_a_compound_and_a_narrower_word_are_near_misses(grammar, question):
    assert grammar.understand(question).reading is None


def test_a_picked_sense_holds_for_the_chat_and_no_longer(prepared, grammar):
    asked = grammar.understand("What is the herbicide of Ada?")
    assert [choice.question for choice in asked.choices][:1] == ["What is the pesticide of Ada?"]
    picked = grammar.understand(asked.choices[0].distinction, None, asked.context)
    assert picked.reading.picked_for == "What is the herbicide of Ada?"
    later = grammar.understand("Who has the herbicide Zorbal?", None, picked.context)
    assert (answer(prepared, later), later.reading.guesses) == ({"ada"}, ())
    assert grammar.understand("Who has the herbicide Zorbal?").reading is None


def test_senses_lists_the_likeliest_term_first(grammar):
    [entry, *_] = grammar.senses("Porosität", "de")
    assert (entry.word.lemma, entry.sense.relation.first.property) == ("Porosität", EX + "porosity")


class Unused:
    name = "unused"

    def embed(self, texts):
        pytest.fail(f"The embedder was asked for {texts}.")


@pytest.mark.parametrize(
    "question",
    [
        "What is the porosity of Ada?",
        "What is the porosity of Slickon?",
        "Was ist die porosity von Slickon?",
        'What is the "zorbality" of Ada?',
    ],
)
def test_plain_words_and_unknown_names_do_not_load_the_embedder(prepared, question):
    grammar = grammar_of(prepared, embedder=Unused())
    found = grammar.understand(question)
    assert (found.reading is None) == ("Ada?" not in question or '"' in question)
    assert grammar.suggestions("en")


def test_without_the_embedder_spelling_still_counts(prepared, tmp_path, caplog):
    (tmp_path / "modules.json").write_text("not a model")
    grammar = grammar_of(prepared, embedder=SentenceEmbedder(str(tmp_path)))
    assert grammar.understand("What is the sponginess of Ada?").words == ("sponginess",)
    assert best_answer(prepared, grammar, "What is the decoration of Ada?") == {"teal"}
    assert caplog.text.count("could not be loaded") == 1


GARDEN = f"""@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:ada a :Aviator ; rdfs:label "Ada" ; :grows :lentil ; :fee 2017 .
:bo a :Aviator ; rdfs:label "Bo" ; :grows :thistle ; :fee 40 .
:lentil a :Plant ; rdfs:label "lentil"@en .
:thistle a :Plant ; rdfs:label "thistle"@en .
"""


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("garden"), GARDEN) as prepared:
        yield prepared


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many aeronauts are there?", {"2"}),
        ("Welche Piloten haben die Pflanze Distel?", {"bo"}),
        ("¿Qué aviadores tienen la planta lenteja?", {"ada"}),
    ],
)
def test_the_thesaurus_gives_synonyms_and_translates_names(garden, question, expected):
    assert best_answer(garden, grammar_of(garden), question) == expected


@pytest.mark.parametrize("question", ["Who is in Ada?", "How many aviators are in the 2017 fee?"])
def test_neither_a_name_nor_a_year_is_answered_as_something_else(garden, question):
    assert grammar_of(garden).understand(question).reading is None
