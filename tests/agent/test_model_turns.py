import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.language_models import FakeListChatModel

from lexygen.agent import Chat
from lexygen.agent.config import limits
from lexygen.agent.turn.progress import Progress
from lexygen.kg.support.stopping import Stopped
from tests.programs import free_port

from .parts import EX, RUNAWAY, calling, serving, values

UNPARSED = "Which players are blorpy?"
OTTERS = "SELECT ?player WHERE { ?player a ex:Player ; ex:team ex:otters }"


@pytest.fixture
def chat(open_club, model):
    return open_club(llm=model.url)


def test_the_model_takes_what_the_grammar_cannot_and_the_reply_says_so(chat, model):
    model.replies = [f"Here it is:\n```sparql\n{OTTERS}\n```"]
    steps = []
    turn = chat.ask(UNPARSED, progress=Progress(steps.append))
    assert (turn.route, values(turn)) == ("llm", ["Ada Quill", "Bruno Vale"])
    assert turn.sparql.startswith(f"PREFIX ex: <{EX}>")
    assert steps == ["parse", "retrieve", "generate", "repair", "execute", "reply"]
    assert "A language model wrote this query" in turn.text
    assert "“Otters”" in turn.text
    assert any(turn.details.retrieved.values())
    assert values(chat.ask("What are their salaries?"))[:2] == ["1234567.5", "52000"]


def test_a_prefix_error_and_an_execution_error_are_each_mended_on_a_retry(chat, model):
    unknown_function = OTTERS.replace(" }", " FILTER(<urn:no-such-function>(?player)) }")
    model.replies = [OTTERS.replace("ex:team", "sports:zzz"), unknown_function, OTTERS]
    turn = chat.ask(UNPARSED)
    prefix, execution, none = (attempt["error"] for attempt in turn.attempts)
    assert "sports:" in prefix
    assert "no-such-function" in execution
    assert (none, values(turn)) == (None, ["Ada Quill", "Bruno Vale"])
    assert prefix in model.prompts[1]
    assert execution in model.prompts[2]


def test_after_three_tries_the_turn_is_declined_and_the_next_starts_afresh(chat, model):
    model.replies = ["DELETE WHERE { ?s ?p ?o }", "No idea.", "SELECT ?x WHERE { ?x", OTTERS]
    turn = chat.ask(UNPARSED)
    assert (turn.status, turn.results, len(turn.attempts)) == ("declined", None, 3)
    assert len(chat.ask(UNPARSED).attempts) == 1


def test_only_a_follow_up_shows_the_model_the_earlier_turns(chat, model):
    model.replies = [OTTERS] * 6
    first = chat.ask("What is the hometown of Bruno Vale?")
    follow_up = chat.ask("And is it a blorpier place than most?")
    assert first.details.understood in model.prompts[0]
    assert follow_up.details.stand_alone is None
    model.prompts.clear()
    assert chat.ask(UNPARSED).details.stand_alone == UNPARSED
    assert "blorpier" not in model.prompts[0]


def test_a_request_to_write_never_reaches_the_model(chat, model):
    assert chat.ask("Delete all players").status == "declined"
    assert model.prompts == []


def test_an_unknown_name_goes_to_the_model_which_may_translate_it(chat, model):
    model.replies = [OTTERS, "UNANSWERABLE"]
    assert values(chat.ask("Which players are in the team Lontre?")) == ["Ada Quill", "Bruno Vale"]
    turn = chat.ask("Who is the coach of Zebulon Pike?", None)
    assert turn.status == "declined"
    assert "finds no way to answer" in turn.text


def test_a_turn_goes_through_a_look_up_a_failed_query_and_its_retry(chat, model):
    model.replies = [
        calling("find_entity", name="otter"),
        OTTERS.replace("ex:team", "ex:squad"),
        f"Meaning: Which players are Otters?\nLanguage: en\n```sparql\n{OTTERS}\n```",
    ]
    steps = []
    turn = chat.ask(UNPARSED, progress=Progress(steps.append))
    assert values(turn) == ["Ada Quill", "Bruno Vale"]
    assert (
        " ".join(steps)
        == "parse retrieve generate look_up generate repair generate repair execute reply"
    )
    assert "took the question to mean: Which players are Otters?" in turn.text
    assert turn.details.look_ups[0]["result"].startswith("ex:otters, a ex:Team")
    *_, result, _, retry = model.requests[-1]["messages"]
    assert (result["role"], result["tool_call_id"]) == ("tool", "c1")
    assert "The graph has no ex:squad" in retry["content"]


def test_look_ups_pass_the_guard_and_are_bounded(chat, model):
    model.replies = [calling("try_query", sparql="DELETE WHERE { ?s ?p ?o }")] * 20
    turn = chat.ask(UNPARSED)
    assert (turn.status, len(turn.details.look_ups), len(model.prompts)) == ("declined", 5, 8)
    assert "only reads" in turn.details.look_ups[0]["result"]


def test_a_server_without_tool_calls_looks_things_up_in_text(chat, model):
    def refuse(connection):
        connection.send_error(400, "this model does not support tools")

    model.replies = [refuse, 'CALL try_query {"sparql": "SELECT ?t { ex:ada ex:team ?t }"}', OTTERS]
    assert values(chat.ask(UNPARSED)) == ["Ada Quill", "Bruno Vale"]
    assert "tools" not in model.requests[-1]
    assert model.prompts[-1].endswith("1 rows: t\nex:otters")


def test_the_table_retrieval_switches_a_source_off(open_club, model):
    model.replies = [OTTERS]
    assert (
        "shex"
        not in open_club(llm=model.url, retrieval={"shex": 0}).ask(UNPARSED).details.retrieved
    )


def test_any_langchain_chat_model_serves(open_club):
    chat = open_club(llm=FakeListChatModel(responses=[OTTERS]))
    assert values(chat.ask(UNPARSED)) == ["Ada Quill", "Bruno Vale"]


def test_a_language_without_a_pack_gets_its_own_labels_or_the_languages_that_work(model, tmp_path):
    (graph := tmp_path / "lands.ttl").write_text(
        f"PREFIX ex: <{EX}> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"
        ' ex:pl a ex:Country ; rdfs:label "Poland"@en, "Pologne"@fr ; ex:capital ex:w .'
        ' ex:w a ex:City ; rdfs:label "Warsaw"@en, "Varsovie"@fr, "Varsavia"@it .'
    )
    question = "Quelle est la capitale de la Pologne ?"
    model.replies = ["SELECT ?c { ex:pl ex:capital ?c }"]
    with Chat(graph, llm=model.url) as chat:
        assert chat.ask(question).details.answer == "The answer is Varsovie."
    with Chat(graph, llm="none") as chat:
        turn = chat.ask(question)
        assert turn.status == "declined"
        assert all(
            name in turn.text for name in ("French", "English", "German", "Italian", "Spanish")
        )
        assert chat.ask("What is the zxq of Côte d'Ivoire?").details.reason != "language"


def test_with_no_model_to_be_had_the_grammar_still_answers(open_club):
    chat = open_club(llm=f"http://127.0.0.1:{free_port()}/v1")
    turn = chat.ask(UNPARSED)
    assert turn.status == "error"
    assert "blorpy" in turn.text
    assert "127.0.0.1" in turn.text.splitlines()[0]
    assert values(chat.ask("What is the team of Ada Quill?")) == ["Otters"]


def test_a_server_that_dies_in_its_reply_costs_one_turn(chat, model):
    def die(connection):
        connection.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Length: 900\r\n\r\n{"choices": [')

    model.replies = [die] * 5
    assert chat.ask(UNPARSED).status == "error"
    model.replies = [OTTERS]
    assert chat.ask(UNPARSED).status == "answered"


def test_a_hanging_model_blocks_no_other_turn_and_can_be_stopped(open_club, model, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_QUEUE", 1)
    chat, progress = open_club(llm=model.url), Progress()
    asked, released = threading.Event(), threading.Event()
    model.replies = [lambda connection: (asked.set(), released.wait(60), OTTERS)[-1]]
    with ThreadPoolExecutor() as pool:
        hanging = pool.submit(chat.ask, UNPARSED, "slow", progress=progress)
        try:
            assert asked.wait(60)
            assert values(chat.ask("What is the team of Ada Quill?", None)) == ["Otters"]
            assert "which is the limit" in chat.ask(UNPARSED, None).text
            progress.stop()
            with pytest.raises(Stopped):
                hanging.result(10)
        finally:
            released.set()


def test_the_server_ends_on_a_signal_though_the_model_hangs(club_file, model, tmp_path):
    released = threading.Event()
    with serving(tmp_path / "log", club_file, "--llm", model.url) as (client, process):
        model.replies = [lambda connection: (process.terminate(), released.wait(100), None)[-1]]
        try:
            assert client.post("/api/ask", json={"question": UNPARSED}).status_code == 503
            assert process.wait(60) == 0
        finally:
            released.set()
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_a_runaway_query_is_stopped_or_timed_out(open_club):
    chat = open_club(timeout=60)
    progress = Progress(
        lambda step: step == "execute" and threading.Timer(0.3, progress.stop).start()
    )
    started = time.monotonic()
    with pytest.raises(Stopped):
        chat.ask(RUNAWAY, progress=progress)
    assert time.monotonic() - started < 30
    turn = open_club(timeout=1).ask(RUNAWAY)
    assert (turn.status, turn.results) == ("error", None)
    assert "time limit of 1 s" in turn.text
    assert values(chat.ask("What is the team of Ada Quill?")) == ["Otters"]


def test_what_a_person_vouched_for_wins(open_club, tmp_path):
    def pair(question, answer):
        sparql = f'SELECT ?x {{ ex:ada a ex:Player BIND("{answer}" AS ?x) }}'
        return json.dumps({"question": question, "lang": "en", "sparql": sparql}) + "\n"

    pairs, words = tmp_path / "pairs.jsonl", tmp_path / "en.csv"
    pairs.write_text(
        pair("What is the team of Ada Quill?", "by pair")
        + pair("What is the salary of Ada Quill?", "by pair")
    )
    words.write_text("word,kind,meaning\nteam,noun,ex:team\n")
    chat = open_club(examples=pairs, lexicon=words)
    assert values(chat.ask("what is the team of ada quill", None)) == ["by pair"]
    assert values(chat.ask("What is the team of Edda Wren?", None)) == ["by pair"]
    reworded = chat.ask("What is the salary of Edda Wren?", None)
    assert (reworded.route, values(reworded)) == ("example", ["by pair"])
    assert "I put “Edda Wren” in place of “Ada Quill”" in reworded.text
