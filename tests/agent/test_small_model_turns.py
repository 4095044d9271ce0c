"""A small model advises the grammar. The model is scripted, and the grammar real."""

import pytest

from tests.programs import free_port

from .parts import values

CHATTY = "Ada Quill kicks about with whom, blorpily"
REWORDED = "What is the team of Ada Quill?"
UNSURE = "What is the team of Ada Quill blorpily?"


@pytest.fixture
def chat(open_club, model):
    return open_club(llm=model.url, model_size="small")


def script(model, verdict, rewording):
    def reply(connection):
        return verdict if "Answer Yes or No" in model.prompts[-1] else rewording

    model.replies = [reply] * 9


def test_a_rewording_is_read_by_the_grammar_and_takes_follow_ups(chat, model):
    script(model, "Yes", REWORDED)
    turn = chat.ask("Dans quelle équipe joue Ada Quill en ce moment ?")
    assert (turn.route, turn.confidence, values(turn)) == ("llm", None, ["Otters"])
    assert f"reworded the question as “{REWORDED}”" in turn.text
    assert values(chat.ask("And of Edda Wren?")) == ["Herons"]


def test_a_rewording_that_the_model_does_not_stand_by_is_not_answered(chat, model):
    script(model, "No", REWORDED)
    assert chat.ask(CHATTY).status in ("declined", "clarify")


def test_the_model_vouches_for_no_empty_result(chat, model):
    script(model, "Yes", "What is the hometown of Edda Wren?")
    assert chat.ask("D'où vient donc Edda Wren, s'il vous plaît ?").status == "declined"


def test_the_model_picks_among_the_grammars_choices(open_club, chat, model):
    choices = open_club().ask(UNSURE).choices
    script(model, "Yes", "")
    turn = chat.ask(UNSURE)
    assert (turn.route, turn.details.understood) == ("llm", choices[0])
    assert "picked this reading" in turn.text


def test_a_likely_choice_is_offered_without_waiting_for_a_rewording(chat, model):
    script(model, "No", REWORDED)
    assert chat.ask("Which players does Otters hate?").status == "clarify"
    assert model.prompts
    assert all("Answer Yes or No" in prompt for prompt in model.prompts)


def test_as_a_last_resort_the_model_has_one_try_at_a_query(chat, model):
    script(model, "No", "SELECT ?x { ?x ex:nonsense ?y }")
    turn = chat.ask("Which players not than the salary of of team?")
    assert (turn.status, len(turn.attempts)) == ("declined", 1)


def test_without_the_model_the_choices_stand(open_club):
    turn = open_club(llm=f"http://127.0.0.1:{free_port()}/v1", model="tiny-1b").ask(UNSURE)
    assert turn.status == "clarify"
    assert "cannot be reached" in turn.text


def test_a_server_does_not_wait_for_the_model_to_load(chat, model, monkeypatch):
    chat.knowledge.serving = True
    monkeypatch.setattr(chat.knowledge.model_route.model, "loading", lambda opening: 0.4)
    turn = chat.ask(UNSURE)
    assert (turn.status, model.prompts) == ("clarify", [])
    assert "still loading (download: 40%)" in turn.text
