import pytest

from lexygen.evaluation.benchmark import read_questions, sample, with_gold
from lexygen.evaluation.runs import RunFolder, run
from lexygen.kg.errors import LexygenError, QueryError
from lexygen.kg.pairs.question_record import Record
from lexygen.kg.stores.graph import Result

QUESTIONS = [
    Record(name, name, has_answer=True, answer=True, conversation=conversation)
    for name, conversation in [("a", None), ("b", "c1"), ("c", "c1"), ("d", None)]
]


def execute(sparql):
    if sparql != "ASK {}":
        raise QueryError("broken")
    return Result({"boolean": False})


def asked_in(folder, stop_at=None):
    asked = []

    def ask(question, conversation):
        if question.id == stop_at:
            raise KeyboardInterrupt
        asked.append(question.id)
        return {"status": "declined", "attempts": [{"sparql": "ASK {}", "error": "held back"}]}

    outcomes = list(run(QUESTIONS, ask, execute, folder.turns_file("one")))
    assert [outcome.executes for outcome in outcomes] == [True] * 4
    return asked


def test_an_interrupted_run_resumes_at_the_start_of_its_conversation(tmp_path):
    folder = RunFolder(tmp_path, {"seed": 1})
    with pytest.raises(KeyboardInterrupt):
        asked_in(folder, stop_at="c")
    with folder.turns_file("one").open("a") as file:
        file.write('{"id": "c", "sta')
    with pytest.raises(LexygenError, match="other settings"):
        RunFolder(tmp_path, {"seed": 2})
    assert asked_in(RunFolder(tmp_path, {"seed": 1})) == ["b", "c", "d"]
    assert asked_in(RunFolder(tmp_path, {"seed": 1})) == []
    folder.finish()
    assert asked_in(RunFolder(tmp_path, {"seed": 1})) == ["a", "b", "c", "d"]


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "report.md").write_text("mine")
    with pytest.raises(LexygenError, match="holds other files"):
        RunFolder(tmp_path, {})


def test_a_sample_keeps_conversations_whole():
    samples = {"".join(q.id for q in sample(QUESTIONS, 1, seed)) for seed in range(20)}
    assert samples == {"a", "bc", "d"}


def test_gold_comes_from_the_query_where_the_file_has_none_or_on_request():
    stored = Record("a", "?", sparql="ASK {}", has_answer=True, answer=True)
    questions = [stored, Record("b", "?", sparql="ASK {}"), Record("c", "?", sparql="oops")]
    benchmark = with_gold(questions, execute)
    assert [question.answer for question in benchmark.questions] == [True, False]
    assert benchmark.left_out == {"c": "broken"}
    assert with_gold([stored], execute, fresh=True).questions[0].answer is False


def test_ids_must_differ(tmp_path):
    (tmp_path / "q.jsonl").write_text('{"id": 1, "question": "a"}\n{"id": 1, "question": "b"}')
    with pytest.raises(LexygenError, match="2 questions with the id 1"):
        read_questions(tmp_path / "q.jsonl", ["en"])


def test_a_run_stops_when_every_turn_fails_and_asks_those_again(tmp_path):
    questions = [Record(str(n), "?", has_answer=True, answer=True) for n in range(9)]
    file = tmp_path / "turns.jsonl"
    with pytest.raises(LexygenError, match=r"5 turns in a row.*The server is down"):
        list(
            run(
                questions,
                lambda *_: {"status": "error", "text": "The server is down."},
                execute,
                file,
            )
        )
    outcomes = run(questions, lambda *_: {"status": "declined"}, execute, file)
    assert [outcome.turn["status"] for outcome in outcomes] == ["declined"] * 9


def test_each_choice_is_tried_apart_from_the_scored_conversation(tmp_path):
    chats = {}

    def ask(question, conversation):
        chats.setdefault(conversation, []).append(question.question)
        if question.question == "c":
            return {"status": "clarify", "choices": ["no", "yes", "never tried"]}
        return {"status": "answered", "results": {"boolean": question.question == "yes"}}

    outcomes = list(run(QUESTIONS, ask, execute, tmp_path / "turns.jsonl"))
    assert [outcome.within_one_click for outcome in outcomes] == [False, False, True, False]
    assert not any(outcome.correct for outcome in outcomes)
    assert list(chats.values()) == [["a"], ["b", "c"], ["b", "c", "no"], ["b", "c", "yes"], ["d"]]
