import json
import os
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner
from pyoxigraph import RdfFormat, parse

from lexygen.agent.cli import lexygen as command
from lexygen.agent.cli.plain import plain
from tests.programs import free_port

from .parts import CLUB, EX, lexygen, values
from .quick_embedder import TrigramEmbedder

TEAM = "What is the team of Ada Quill?"


def run(*arguments, input=None):
    return CliRunner().invoke(command, list(map(str, arguments)), input, catch_exceptions=False)


@pytest.fixture
def graph(tmp_path, club_file):
    """Settings for the club, with lessons and failures of its own."""
    file = tmp_path / "lexygen.toml"
    file.write_text(f"graph = '{club_file}'\nllm = 'none'\nname = '{tmp_path.name}'")
    return file


def test_a_grammar_answer_loads_no_model_and_writes_nothing_here(tmp_path):
    question = "Wer entdeckte Radium?"
    script = [sys.executable, "-X", "importtime", "-m", "lexygen.agent.cli"]
    done = subprocess.run(
        [*script, "ask", "demo", question, "--json"], cwd=tmp_path, capture_output=True, text=True
    )
    assert values(json.loads(done.stdout)) == ["Marie Curie", "Pierre Curie"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "langgraph" in imported
    assert not imported & {"torch", "transformers", "chromadb", "chainlit", "rdflib"}
    assert list(tmp_path.iterdir()) == []


def test_a_batch_keeps_its_order_ids_and_conversations(graph):
    lines = [
        {"id": "a", "question": TEAM, "conversation": 0, "answer": "ignored"},
        {"id": 2, "question": "And of Edda Wren?"},
        {"id": 3, "question": "What is the salary of Ada Quill?", "conversation": "other"},
        {"id": 4, "question": "And of Edda Wren?", "conversation": 0},
    ]
    text = "\ufeff" + "\r\n\r".join(map(json.dumps, lines))
    done = run("ask", graph, "--batch", "-", input=text.encode())
    turns = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.exit_code, [turn["id"] for turn in turns]) == (0, ["a", 2, 3, 4])
    assert values(turns[1]) != values(turns[3]) == ["Herons"]
    again = run("ask", graph, "--batch", "-", input=json.dumps(lines[3]))
    assert values(json.loads(again.stdout)) != ["Herons"]


def test_the_terminal_is_one_conversation(graph):
    typed = (
        f"{TEAM}\n\nAnd of Edda Wren?\nSELECT ?p ?t {{\n\n?p ex:team ?t }}\nORDER BY ?p\n\nexit\nHi"
    )
    printed = run("ask", graph, input=typed).stdout
    assert printed.index("is Otters.") < printed.index("is Herons.")
    assert "Bruno Vale  Otters" in printed
    assert "ORDER BY ?p" in printed
    assert "Hello" not in printed


def test_a_table_in_the_terminal_is_not_told_twice(graph):
    printed = run("ask", graph, "SELECT ?p ?pay { ?p ex:salary ?pay } ORDER BY ?pay").stdout
    assert printed.splitlines()[:7] == [
        "There are 3 results.",
        "",
        "p                   pay",
        "----------  -----------",
        "Edda Wren        48,000",
        "Bruno Vale       52,000",
        "Ada Quill   1,234,567.5",
    ]


def test_a_label_cannot_steer_the_terminal():
    assert plain("a\x1b[2J\x9b1m\rb\n\ud800") == "a [2J 1m b\n?"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ask missing.ttl Hi", "missing.ttl does not exist"),
        ("ask Anyone?", 'lexygen ask demo "Anyone?"'),
        ("ask broken.ttl Hi", "line 3"),
        ("ask {closed} Hi", "127.0.0.1"),
        ("ask club.ttl Hi --lexicon missing.csv", "missing.csv"),
        ("ask club.ttl Hi --examples missing.jsonl", "missing.jsonl"),
        ("ask club.ttl --batch missing.jsonl", "missing.jsonl"),
        ("ask club.ttl --batch broken.jsonl", "broken.jsonl, line 2"),
        ("chat club.ttl --host 0.0.0.0", "lexygen users add"),
        ("chat club.ttl --port {taken}", "Change --port"),
        ("users token club.ttl nobody", "no account nobody"),
        ("lessons word club.ttl gaffer coac", f"Did you mean {EX}coach"),
    ],
)
def test_an_expected_failure_is_one_message(arguments, cause, tmp_path, monkeypatch, fresh_home):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.ttl").write_text(CLUB)
    (tmp_path / "broken.ttl").write_text("<a:a> <a:b> <a:c> .\n\n<a:a> <a:b> .\n")
    (tmp_path / "broken.jsonl").write_text('{"question": "Hi"}\n{"question": 4}\n')
    with socket.create_server(("127.0.0.1", 0)) as taken:
        closed = f"http://127.0.0.1:{free_port()}/sparql"
        done = run(*arguments.format(closed=closed, taken=taken.getsockname()[1]).split())
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    "arguments",
    ["ask", "ask demo Hi --batch x", "ask demo --llm gpt", "ask demo --lang fr", "nope"],
)
def test_wrong_usage_is_status_2(arguments):
    assert run(*arguments.split()).exit_code == 2


def test_help_lists_every_command():
    listed = run("--help").stdout
    assert all(f"  {name} " in listed for name in command.list_commands(None))


def test_a_model_that_cannot_be_downloaded_is_one_message(club_file, tmp_path):
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HOME": str(tmp_path)}
    unparsed = "Which players not than the salary of of team?"
    lines = "".join(json.dumps({"question": question}) + "\n" for question in (unparsed, TEAM))
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | hub
    done = lexygen("ask", club_file, "--batch", "-", input=lines, env=environment)
    failed, answered = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, failed["status"], values(answered)) == (0, "declined", ["Otters"])
    assert "SmolLM3" in failed["text"]
    assert "Traceback" not in done.stderr


def test_void_shex_and_sample(graph):
    void = list(parse(run("void", graph).stdout, RdfFormat.TURTLE))
    assert f"<{EX}Player>" in {str(quad.object) for quad in void}
    assert "ex:salary" in run("shex", graph).stdout
    sample = run("sample", graph)
    assert set(parse(sample.stdout, RdfFormat.N_TRIPLES)) <= set(parse(CLUB, RdfFormat.TURTLE))
    assert "PredCov 100.00%" in sample.stderr


def test_the_steward_sees_what_failed_and_teaches_it(graph):
    run("ask", graph, "How many kickers are there?")
    assert json.loads(run("failures", graph, "--json").stdout)["words"] == "kickers"
    lesson = run("lessons", "word", graph, "kickers", "ex:Player").stdout.strip()
    assert "There are 3." in run("ask", graph, "How many kickers are there?").stdout
    assert run("failures", graph).stdout == ""
    assert lesson in run("lessons", "list", graph).stdout
    assert "ex:Player" in run("lessons", "export", graph, "words").stdout
    run("lessons", "undo", graph, lesson)
    assert "How many kickers are there?" in run("failures", graph).stdout


def test_index_prepares_and_doctor_checks(graph, model, tmp_path, monkeypatch):
    assert "Retrieval indexes: ready" in run("index", graph, "--llm", model.url).stderr
    monkeypatch.setattr(TrigramEmbedder, "name", str(tmp_path))
    well = run("doctor", graph, "--llm", model.url)
    assert (well.exit_code, well.stdout.count("ok  ")) == (0, 8)
    monkeypatch.setenv("LEXYGEN_CHROMA", f"http://127.0.0.1:{free_port()}")
    model.replies = [lambda connection: connection.send_error(404, "no such model")]
    ill = run("doctor", graph, "--llm", model.url, "--model", "other", "--lexicon", "none.csv")
    failed = [line.split()[1] for line in ill.stdout.splitlines() if line.startswith("FAILED")]
    assert (ill.exit_code, failed) == (1, ["lexicon:", "model:", "vectors:"])
    assert "It offers scripted-70b" in ill.stdout
