import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import langsmith
import pytest
from langsmith.utils import tracing_is_enabled

from lexygen.agent import Turn
from lexygen.agent.config import limits
from lexygen.agent.turn.progress import Progress
from lexygen.agent.users import User
from lexygen.kg.support.stopping import Stopped

from .parts import EX, values

KEYS = (
    "id question language status route text sparql results labels attempts warnings elapsed_ms"
    " choices confidence"
)


@pytest.mark.parametrize(
    ("question", "language", "answer", "understood"),
    [
        ("What is the capital of Spain?", "en", "The answer is Madrid.", "Understood as: "),
        (
            "Was ist die Hauptstadt von Italien?",
            "de",
            "Die Antwort lautet Rom.",
            "Verstanden als: ",
        ),
        ("Qual è la capitale della Francia?", "it", "La risposta è Parigi.", "Inteso come: "),
        ("¿Cuál es la capital de Japón?", "es", "La respuesta es Tokio.", "Entendido como: "),
    ],
)
def test_a_reply_is_in_the_language_of_its_question(demo, question, language, answer, understood):
    turn = demo.ask(question, None, id=7)
    assert list(turn) == KEYS.split()
    assert (turn.id, turn.language, turn.status, turn.route) == (7, language, "answered", "grammar")
    assert turn.text == f"{answer}\n{understood}{turn.details.understood}"
    assert turn.attempts == [{"sparql": turn.sparql, "error": None}]
    assert Turn.from_stored(json.loads(json.dumps(turn.to_stored()))) == turn


@pytest.mark.parametrize(
    ("question", "status", "answer"),
    [
        ("How many players are there?", "answered", "There are 3."),
        ("What is the salary of Ada Quill?", "answered", "The answer is 1,234,567.5."),
        ("What is the birth date of Ada Quill?", "answered", "The answer is March 4, 1990."),
        ("What is the birth date of Edda Wren?", "empty", "Nothing in this graph matches."),
        ("ASK { ex:ada ex:team ex:herons }", "answered", "No."),
        ("SELECT (MAX(?o) AS ?m) { ?s ex:height ?o }", "empty", "Nothing in this graph matches."),
        (
            "```sparql\nSELECT ?p ?t { ?p ex:team ?t } ORDER BY ?p\n```",
            "answered",
            "There are 3 results: Ada Quill (Otters), Bruno Vale (Otters), and Edda Wren (Herons).",
        ),
    ],
)
def test_the_sentence_tells_the_result(club, question, status, answer):
    turn = club.ask(question)
    assert (turn.status, turn.details.answer) == (status, answer)


def test_a_cut_result_says_so_and_gives_the_true_total(open_club):
    chat = open_club(row_limit=2)
    turn = chat.ask("SELECT ?p { ?p a ex:Player } ORDER BY ?p # all")
    assert turn.details.answer == "There are 3 results: Ada Quill, Bruno Vale, and 1 more."
    assert turn.warnings == ["Only the first 2 rows were fetched; there are more."]
    assert len(chat.whole_result(turn)[0].bindings) == 3
    assert chat.ask("CONSTRUCT WHERE { ?s ?p ?o }").text.startswith("There are more than 2 results")


def test_a_guess_is_said(club):
    turn = club.ask("What is the salary of Brunno Vale?")
    assert values(turn) == ["52000"]
    assert "Bruno Vale" in turn.warnings[0]
    assert turn.warnings[0] in turn.text


def test_about_a_thing(club):
    turn = club.ask("Tell me about Edda Wren")
    assert turn.details.answer.startswith("Edda Wren (player). ")
    assert all(fact in turn.text for fact in ("team: Herons", "salary: 48,000"))


def test_about_a_thing_that_is_only_pointed_at(club):
    turn = club.ask("Tell me about Dario Stone")
    (backlink,) = turn.details.backlinks
    assert f"{backlink['question']} Bruno Vale and Edda Wren." in turn.details.answer
    assert values(club.ask(backlink["question"], None)) == ["Bruno Vale", "Edda Wren"]


def test_a_link_in_both_directions_is_told_once_and_a_long_one_is_counted(demo):
    backlinks = demo.ask("Tell me about Germany", None).details.backlinks
    assert not any("borders" in each["sparql"] for each in backlinks)
    cities = demo.ask("How many cities are in Germany?", None)
    assert len(backlinks[0]["labels"]) < backlinks[0]["total"] == int(values(cities)[0])


def test_rows_are_shown_by_name_unless_an_order_was_asked(demo):
    listed = demo.ask("Welche Länder grenzen an die Schweiz?", None).details.answer
    assert listed.endswith("Deutschland, Frankreich, Italien, Liechtenstein und Österreich.")
    ranked = demo.ask("What are the 3 largest countries?", None).details.answer
    assert ranked.index("Russia") < ranked.index("Canada")


def test_a_fault_in_the_paraphrase_does_not_cost_the_answer(club, monkeypatch, caplog):
    monkeypatch.setattr(club.knowledge.grammar, "paraphrase", lambda *_: {}["lacking"])
    assert club.ask("What is the team of Ada Quill?").text == "The answer is Otters."
    assert "Please report this" in caplog.text


def test_no_turn_is_traced_whatever_the_environment_says(club):
    traced = []
    progress = Progress(lambda step: traced.append(tracing_is_enabled()))
    langsmith.configure(enabled=True, client=Mock())
    try:
        club.ask("What is the team of Ada Quill?", progress=progress)
    finally:
        langsmith.configure(enabled=None, client=None)
    assert traced == [False] * 3


@pytest.mark.parametrize(
    ("question", "reason", "said"),
    [
        ("What is the salary of Zebulon Pike?", "unknown_name", "can't find “Zebulon Pike”"),
        ("What is the height of Ada Quill?", "not_recorded", "don't know what “height” refers to"),
        ("Which players are blorpy?", "unknown_words", "don't know what is meant by “blorpy”"),
        ("Delete all players", "write_request", "can only read"),
    ],
)
def test_a_decline_names_its_cause_and_questions_that_work(club, question, reason, said):
    turn = club.ask(question)
    assert (turn.status, turn.details.reason, turn.sparql) == ("declined", reason, None)
    assert said in turn.text
    assert {club.ask(each, None).status for each in turn.details.suggestions} == {"answered"}


@pytest.mark.parametrize(("message", "said"), [("Hallo!", "Hallo!"), ("What can I ask?", "(3)")])
def test_greetings_and_help_get_real_answers(club, message, said):
    turn = club.ask(message)
    assert (turn.status, turn.route) == ("answered", None)
    assert said in turn.text
    assert turn.details.suggestions[0] in turn.text


@pytest.mark.parametrize(
    ("message", "status", "said"),
    [
        ("DELETE WHERE { ?s ?p ?o }", "declined", "DELETE would change the graph"),
        ("SELECT ?s WHERE { ?s ?p }", "error", "not valid SPARQL"),
        (" \0 ", "declined", "Please type a question"),
        ("a " * limits.QUESTION_LENGTH, "declined", "the limit is 2,000"),
        ("Who is \ud800 Zzyzx?", "declined", "Zzyzx"),
    ],
    ids=range(5),
)
def test_a_bad_message_costs_one_turn_and_keeps_the_thread(club, message, status, said):
    club.ask("What is the team of Ada Quill?")
    turn = club.ask(message)
    assert (turn.status, turn.question) == (status, message)
    assert said in turn.text
    turn = club.ask("And of Edda Wren?")
    if said == "Zzyzx":
        # That one was a question, which the follow-up may be meant for.
        assert "Your last question got no answer" in turn.text
        turn = club.ask(turn.choices[0])
    assert values(turn) == ["Herons"]


def test_two_readings_that_rank_alike_are_asked_about(club):
    turn = club.ask("What is the population of Ashford?")
    assert (turn.status, len(turn.details.choices)) == ("clarify", 2)
    ohio = next(choice for choice in turn.details.choices if "Ohio" in choice)
    assert ohio in turn.text
    chosen = club.ask(ohio)
    assert values(chosen) == ["61000"]
    assert "Ohio" in chosen.details.understood
    assert chosen.details.stand_alone == chosen.details.understood


def test_a_follow_up_can_refer_to_pasted_sparql(club):
    assert club.ask(f"SELECT ?p {{ ?p ex:team <{EX}otters> }}").route == "user"
    assert values(club.ask("What are their salaries?"))[:2] == ["1234567.5", "52000"]


def test_a_conversation_survives_a_restart_and_is_its_owners_alone(open_club):
    with open_club() as before:
        before.ask("What is the team of Ada Quill?", "talk", user=User("ada"))
    after = open_club()
    assert values(after.ask("And of Edda Wren?", "talk", user=User("eve"))) != ["Herons"]
    assert values(after.ask("And of Edda Wren?", None, user=User("ada"))) != ["Herons"]
    assert values(after.ask("And of Edda Wren?", "talk", user=User("ada"))) == ["Herons"]
    after.forget("talk", User("ada"))
    assert values(after.ask("And of Edda Wren?", "talk", user=User("ada"))) != ["Herons"]


def test_a_stopped_turn_leaves_the_conversation_as_it_was(club):
    club.ask("What is the team of Ada Quill?")
    steps = []
    progress = Progress(lambda step: (steps.append(step), step == "reply" and progress.stop()))
    with pytest.raises(Stopped):
        club.ask("What is the salary of Ada Quill?", progress=progress)
    assert steps == ["parse", "execute", "reply"]
    assert values(club.ask("And of Edda Wren?")) == ["Herons"]


def test_conversations_in_many_threads_stay_apart(club):
    answers = {"team": "Herons", "salary": "48000", "coach": "Dario Stone"}
    asked = list(answers) * 6

    def converse(number):
        club.ask(f"What is the {asked[number]} of Ada Quill?", str(number))
        return values(club.ask("And of Edda Wren?", str(number)))

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(converse, range(len(asked)))) == [[answers[it]] for it in asked]


def test_each_turn_logs_one_line_without_results(club, caplog):
    with caplog.at_level("INFO", "lexygen.turns"):
        club.ask("What is the team of\nAda Quill?", user=User("ada"))
        club.ask('ASK { ?s ?p "hush" }')
    first, second = (json.loads(record.message) for record in caplog.records)
    assert (first["user"], first["status"], first["rows"]) == ("ada", "answered", 1)
    assert (second["route"], second["question"]) == ("user", None)
    assert "Otters" not in caplog.text


@pytest.mark.parametrize(
    ("start", "last"),
    [
        ("What is the population of", "and"),
        ("Einwohnerzahl von", "und"),
        ("Qual è la popolazione di", "e"),
        ("¿Cuál es la población de", "y"),
    ],
)
def test_a_long_list_of_names_is_answered(demo, start, last):
    names = "Mali, Togo, Chile, Ghana, Nepal, Oman, Laos, Haiti, Angola, Uganda, Malta, Iran"
    turn = demo.ask(f"{start} {names} {last} Senegal?", None)
    assert (turn.status, turn.details.total) == ("answered", 13)


@pytest.mark.parametrize("before", ["Capital of Spain?", "Countries in Asia"])
@pytest.mark.parametrize(
    "question",
    [
        "How many people live in the world?",
        "Wie viele Menschen leben auf der Welt?",
        "Quante persone vivono nel mondo?",
        "¿Cuántas personas viven en el mundo?",
    ],
)
def test_a_question_about_the_world_is_a_new_one(demo, before, question):
    conversation = demo.passing_conversation(before + question)
    demo.ask(before, conversation)
    assert demo.ask(question, conversation).text == demo.ask(question, None).text


@pytest.mark.parametrize(
    ("question", "correction", "understood"),
    [
        ("Which elements did Marie Curie discover?", "No, I meant Pierre", "Pierre Curie"),
        ("¿Qué elementos descubrió Marie Curie?", "No, quería decir Pierre", "Pierre Curie"),
        ("What is the capital of South Korea?", "And Sudan?", "of Sudan"),
    ],
)
def test_a_correction_may_give_a_part_of_the_name(demo, question, correction, understood):
    conversation = demo.passing_conversation(question)
    demo.ask(question, conversation)
    assert understood in demo.ask(correction, conversation).details.understood
