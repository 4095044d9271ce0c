"""A turn that is unsure: its choices, its confidence, and the model's part in it."""

import pytest

from .parts import values

UNSURE = "Which players adore the Otters?"


def test_an_answer_has_a_confidence_and_no_choices(demo):
    turn = demo.ask("What is the capital of Peru?", None)
    assert (turn["choices"], turn["confidence"] > 0.9) == ([], True)
    assert demo.ask("ASK {}", None)["confidence"] is None


def test_a_choice_is_sent_back_as_the_next_message(club):
    asked = club.ask(UNSURE)
    assert (asked.status, asked.confidence, asked.sparql) == ("clarify", None, None)
    assert asked.text.startswith(f"Did you mean: “{asked.choices[0]}”")
    assert "“adore”" in asked.text
    assert values(club.ask(asked.choices[0])) == ["Ada Quill", "Bruno Vale"]


def test_the_choices_remain_if_a_capable_model_declines(open_club, model):
    model.replies = ["UNANSWERABLE"] * 3
    chat = open_club(llm=model.url)
    asked = chat.ask(UNSURE)
    assert (asked.status, len(model.replies) < 3) == ("clarify", True)
    assert values(chat.ask(asked.choices[0])) == ["Ada Quill", "Bruno Vale"]


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("What is the area of Lisbon?", None),
        ("Who discovered Sweden?", None),
        ("Which countries border Icelaand?", None),
        ("Which countries use the pound?", "United Kingdom"),
        ("Which countries are islands?", None),
        ("What is the capital of England?", "London"),
        ("What is the most spoken language?", "English"),
        ("What is the first element discovered?", "Phosphorus"),
    ],
)
def test_no_other_question_is_answered_than_the_one_asked(demo, question, right):
    turn = demo.ask(question, None)
    assert turn.status in ("clarify", "declined") or right in turn.labels.values()


@pytest.mark.parametrize(
    "question",
    [
        "Which is the most used currency?",
        "Was ist die am häufigsten verwendete Währung?",
        "Qual è la valuta più usata?",
        "¿Cuál es la moneda más usada?",
    ],
)
def test_the_most_used_thing_is_of_the_kind_asked_for(demo, question):
    turn = demo.ask(question, demo.passing_conversation(question))
    turn = demo.ask(turn.choices[0], demo.passing_conversation(question)) if turn.choices else turn
    assert [label.lower() for label in turn.labels.values()] == ["euro"]


def test_no_other_reading_has_the_words_of_the_one_that_was_turned_down(demo):
    grammar, question = demo.knowledge.grammar, "Average area of countries per continent"
    shown = grammar.understand(question, "en").reading
    others = grammar.alternatives(question, "en", shown=shown.sparql).choices
    assert others
    assert grammar.paraphrase(shown.meaning, "en") not in [it.question for it in others]
