"""When a reading is the answer, when it is a choice, and what is never claimed."""

import pytest

from lexygen.grammar import Grammar
from lexygen.grammar.ranking.model import SURE, Finding, Weights, rate, worth_offering
from lexygen.grammar.understanding import Outcome
from lexygen.kg.errors import QueryTimeoutError

from .workshop import BUSINESS, answer, grammar_of, opened

# Sure of any reading that has no rival.
TRUSTING = Weights(1.0, {"dear": 1.0}, {"bias": 4.0, "rivals.log_share": 6.0})


def found(*columns, **more):
    return Finding(False, 1, frozenset(columns), frozenset(columns), **more)


def rated(*rivals):
    return rate([features for features, _ in rivals], lambda at: rivals[at][1], TRUSTING)


def test_rivals_with_one_answer_add_up_and_others_become_choices():
    assert rated(({}, found(1)), ({}, found(1)))[0].sure
    split = rated(({}, found(1)), ({}, found(1)), ({}, found(2)), ({}, found(3)))
    assert not split[0].sure
    assert [rating.position for rating in worth_offering(split)] == [0]
    assert len(worth_offering(rated(({}, found(1)), ({}, found(2))))) == 2


def test_a_plain_reading_with_no_rival_is_not_run():
    [rating] = rate([{}, {"dear": 9}], lambda at: pytest.fail("It was run."), TRUSTING)
    assert rating.sure


@pytest.mark.parametrize("finding", [Finding(nothing=True), Finding(failed=True)])
def test_a_guess_is_sure_only_if_it_finds_something(finding):
    assert rated(({"guess.typo": 1}, found(1)))[0].sure
    assert not rated(({"guess.typo": 1}, finding))[0].sure


def test_a_reading_that_could_not_be_run_does_not_overtake_an_empty_one():
    ratings = rated(({}, Finding(nothing=True)), ({"dear": 0.01}, Finding(failed=True)))
    assert ratings[0].position == 1
    assert not any(rating.sure for rating in ratings)


def test_an_unexplained_word_is_never_sure():
    [rating] = rated(({"unexplained.word": 1}, found(1)))
    assert rating.confidence > SURE
    assert not rating.sure


@pytest.mark.parametrize(
    "question",
    [
        "Which authors are single?",
        "Which authors left?",
        "Which authors hate Copper Rain?",
        "Which blue books are there?",
        "What is the zorble of Copper Rain?",
        "How many famous authors are there?",
        "Welche Autoren hassen Copper Rain?",
        "I only care about the dead. Which authors are there?",
        "Among retirees, who is the oldest author?",
    ],
)
def test_a_word_with_content_is_never_filler(shop, question):
    assert shop.grammar.understand(question).reading is None


def test_nothing_is_claimed_from_a_plain_reading_only(shop):
    assert shop.ask("Which books did Paolo Dremmi write?") == []
    assert shop.ask("Did Paolo Dremmi write Copper Rain?") is False
    assert shop.ask("Which books did Livia Castanne write?") == ["Quiet Volcano"]
    for question in ("Which books did Paolo Dremmy write?", "Did Paolo Dremmy write Copper Rain?"):
        assert shop.grammar.understand(question).reading is None


def test_a_guessed_link_that_finds_nothing_is_only_a_choice(shop):
    assert shop.ask("Which books are from Italy?") == ["Quiet Volcano"]
    assert shop.grammar.understand("Which dramas are from Italy?").outcome == "unsure"


@pytest.mark.parametrize(
    "message",
    [
        "Hi! I'm new here and rather lost. Who wrote Copper Rain? Thanks a lot!",
        "Sorry to bother you, who wrote Copper Rain?",
        "Quick question: who wrote Copper Rain?",
        "Ich bereite gerade meinen Vortrag vor. Wer hat Copper Rain geschrieben?",
        "Sto preparando una lezione. Chi ha scritto Copper Rain?",
        "Hola, estoy un poco perdida. ¿Quién escribió Copper Rain?",
    ],
)
def test_small_talk_around_a_question_is_set_aside(shop, message):
    assert shop.ask(message) == ["Tomas Orrin"]


def test_a_typo_is_mended_but_a_real_word_is_not(shop):
    assert shop.ask("What is the pricee of Copper Rain?") == ["30"]
    for question in ("What is the pride of Copper Rain?", "What is the prick of Copper Rain?"):
        understanding = shop.grammar.understand(question)
        readings = [understanding.reading, *understanding.choices]
        assert all(g.kind != "typo" for it in filter(None, readings) for g in it.guesses)
        assert understanding.reading is None


@pytest.mark.parametrize("pick", [None, "yes", "1", "the first one"])
def test_a_choice_is_picked_and_holds_for_the_same_question(shop, pick):
    question = "Which authors admire Copper Rain?"
    asked = shop.grammar.understand(question)
    assert (asked.outcome, len(asked.choices)) == (Outcome.UNSURE, 1)
    assert shop.ask(question, pick or asked.choices[0].distinction) == ["Tomas Orrin"]
    assert shop.last.reading.picked_for == question
    assert shop.ask(question, "yes", "How many books are there?", question) == ["Tomas Orrin"]
    assert not shop.last.reading.picked_for


def test_a_new_question_does_not_pick_a_choice(shop):
    assert len(shop.ask("Which authors admire Copper Rain?", "Which authors?")) == 4


def test_the_readings_after_the_best_can_be_offered(shop):
    others = shop.grammar.alternatives("How many authors are in Naples?")
    assert others.outcome is Outcome.UNSURE
    assert len({choice.question for choice in others.choices}) == len(others.choices) > 0
    picked = shop.grammar.understand(others.choices[0].distinction, None, others.context)
    assert picked.reading.meaning == others.choices[0].meaning


class Overloaded:
    def __init__(self, graph):
        self._graph = graph

    def query(self, sparql, **options):
        if options.get("timeout"):
            raise QueryTimeoutError("The query took too long.")
        return self._graph.query(sparql, **options)


def test_with_a_slow_store_an_answer_may_become_a_choice_but_never_another_answer(tmp_path):
    with opened(tmp_path, BUSINESS) as prepared:
        calm = grammar_of(prepared)
        busy = Grammar(Overloaded(prepared.graph), prepared.profile, prepared.names)
        answers = [
            [answer(prepared, grammar.understand(question)) for grammar in (calm, busy)]
            for question in (
                "What is the salary of Ada?",
                "Which employees are in Ulm?",
                "How many products come from Borea?",
                "Which supplier has the most products?",
                "What is the salery of Ada?",
            )
        ]
    assert all(loaded in (usual, None) for usual, loaded in answers)
    assert answers[0][1]
    assert answers[-1][0] and answers[-1][1] is None


@pytest.mark.parametrize("authors", ["Autor/innen", "Autor*innen", "Autorinnen und Autoren"])
def test_a_form_for_both_genders_is_the_plain_noun(shop, authors):
    assert shop.ask(f"Wie viele {authors} gibt es?") == ["4"]


def test_an_owner_is_not_the_name_of_what_is_owned(shop):
    assert shop.ask("Who is Kestrel Press's publisher?") != ["Kestrel Press"]


def test_the_users_own_question_is_never_offered_as_a_choice(shop, monkeypatch):
    doubting = Weights(3.0, {}, {"bias": -1.0})
    monkeypatch.setattr("lexygen.grammar.ranking.ranker.shipped_weights", lambda: doubting)
    assert shop.grammar.understand("How many books are there?").outcome is Outcome.READING
    assert shop.grammar.understand("Count the books").outcome is Outcome.UNSURE
