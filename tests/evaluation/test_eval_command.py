"""`lexygen eval` and `lexygen examples`, through the real commands."""

import json

import pytest
from click.testing import CliRunner

from lexygen.agent.cli.evaluate import evaluate
from lexygen.agent.cli.examples import examples
from lexygen.agent.knowledge import parts as knowledge
from lexygen.kg.pairs.loading import read_pairs
from tests.exygen.library import ID, TURTLE, ScriptedModel, WordEmbedder

QUESTIONS = [
    {"question": "Who is the author of Emma?", "sparql": "SELECT ?a { id:b1 lib:author ?a }"},
    {"question": "Who is the scribbler of Emma?", "answer": [[ID + "a1"]]},
    {"question": "What is the girth of Emma?", "answer": [["474"]]},
    {"question": "Which <b>moon</b> is made of `cheese`?", "answer": None},
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    (folder / "graph.ttl").write_text(TURTLE, encoding="utf-8")
    lines = (json.dumps({"lang": "en", **question}) for question in QUESTIONS)
    (folder / "questions.jsonl").write_text("\n".join(lines))
    (folder / "en.csv").write_text(
        "word,kind,meaning\nscribbler,noun,lib:author\ngirth,noun,lib:pages\ntome,class,lib:Book\n"
    )
    return folder


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(knowledge, "SentenceEmbedder", lambda name: WordEmbedder())
    monkeypatch.setattr("lexygen.evaluation.report.draw_plot", lambda *_, **__: None)


def invoke(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def figures(files, *options):
    graph, questions = files / "graph.ttl", files / "questions.jsonl"
    return json.loads(invoke(evaluate, graph, questions, "--json", *options))


def test_a_run_writes_figures_misses_and_a_plot(files, tmp_path, monkeypatch):
    from lexygen.evaluation.plot import draw_plot

    monkeypatch.setattr("lexygen.evaluation.report.draw_plot", draw_plot)
    groups = figures(files, "--llm", "none", "--out", tmp_path)
    assert (groups["route:grammar"]["precision"], groups["unanswerable"]["correct"]) == (1, 1)
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "What is the girth of Emma?" in report
    assert "Who is the author" not in report
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    rescored = figures(files, "--answers", tmp_path / "turns" / "Lexygen.jsonl")
    assert rescored == groups


def test_entries_are_added_step_by_step_and_removed_by_frame(files):
    options = "--lexicon", files / "en.csv", "--experiment"
    steps = figures(files, *options, "incremental")
    assert [groups["all"]["correct"] for groups in steps.values()] == [0.5, 0.75, 1, 1]
    frames = figures(files, *options, "frames")
    correct = {name: groups["all"]["correct"] for name, groups in frames.items()}
    assert correct == {"all frames": 1, "without class": 1, "without noun": 0.5}


def test_the_model_route_alone_beside_the_plain_method(files, monkeypatch):
    model = ScriptedModel(*["SELECT ?a { id:b1 lib:author ?a }"] * 200)
    monkeypatch.setattr(knowledge, "open_model", lambda *_: model)
    monkeypatch.setattr(knowledge, "_SYNTHETIC_PAIRS", 8)
    ours, plain = (figures(files, *options)["en"] for options in (["--route", "llm"], ["--plain"]))
    assert (ours["PrefMis"], ours["Executability"], ours["correct"]) == (0, 1, 2 / 3)
    assert (plain["PrefMis"], plain["Executability"], plain["correct"]) == (1, 0, 0)
    contexts = figures(files, "--plain", "--experiment", "contexts", "--sample", 1)
    assert len(contexts) == 14


def test_generated_pairs_all_find_something(files, tmp_path):
    graph, pairs = files / "graph.ttl", tmp_path / "pairs.jsonl"
    pairs.write_text(invoke(examples, "generate", graph, "--count", 24), encoding="utf-8")
    assert {pair.language for pair in read_pairs(pairs)} == {"en", "de", "it", "es"}
    assert invoke(examples, "check", graph, "--examples", pairs) == ""
    assert invoke(examples, "show", graph, "--examples", pairs) == pairs.read_text(encoding="utf-8")
