import pytest

from lexygen.evaluation.answer_metrics import cell_f1, is_correct, nearly_same, nearly_same_answer
from lexygen.evaluation.figures import Outcome, figures_by_group, precision_by_confidence
from lexygen.evaluation.query_metrics import has_prefix_mismatch, nearly_same_query, token_f1
from lexygen.kg.pairs.question_record import Record


def gold(answer, language="en", **fields):
    return Record("q", "?", language, has_answer=True, answer=answer, **fields)


def turn(rows, **fields):
    if isinstance(rows, bool):
        return {"status": "answered", "results": {"boolean": rows}, **fields}
    names = [f"v{at}" for at in range(len(rows[0]) if rows else 1)]
    bindings = [{n: {"value": c} for n, c in zip(names, row, strict=True) if c} for row in rows]
    results = {"head": {"vars": names}, "results": {"bindings": bindings}}
    return {"status": "answered" if rows else "empty", "results": results, **fields}


@pytest.mark.parametrize(
    ("answer", "given", "correct", "f1"),
    [
        ([["a"], ["b"]], turn([["b"], ["a"], ["a"]]), True, 1),
        ([["a"], ["b"]], turn([["a"]]), False, 2 / 3),
        ([["1"], ["0.333333333"]], turn([["1.0E0"], ["0.33333333333"]]), True, 1),
        ([["0"]], turn([["-0.0"]]), True, 1),
        ([["a", "b"]], turn([["x", "b", "y", "a"]]), True, 2 / 3),
        ([["a"]], turn([["a", "x", "y", "z"]]), False, 0.4),
        ([["a", "1"], ["b", "2"]], turn([["a", "2"], ["b", "1"]]), False, 1),
        ([["a", "a"]], turn([["a"]]), False, 1),
        ([["a", None]], turn([["a", None]]), True, 1),
        ([["Rome"]], turn([["urn:r"]], labels={"urn:r": "Rome"}), True, 0),
        (False, turn(False), True, 1),
        (True, turn([["true"]]), False, 0),
        ([["true"]], turn(True), False, 0),
        ([], turn([]), True, 1),
        ([], {"status": "declined"}, False, 0),
        (None, {"status": "clarify"}, True, 1),
        (None, turn([]), False, 0),
        ([["a"]], {}, False, 0),
    ],
)
def test_correct_and_f1(answer, given, correct, f1):
    assert is_correct(gold(answer), given) is correct
    assert cell_f1(gold(answer), given) == pytest.approx(f1)


def test_order_counts_only_where_the_question_says_so():
    ordered = gold([["a"], ["b"]], tags=("ordered",))
    assert is_correct(ordered, turn([["a"], ["b"]]))
    assert not is_correct(ordered, turn([["b"], ["a"]]))


def test_relaxed_matches_allow_one_edit_in_ten():
    assert nearly_same("0123456789", "012345678x")
    assert not nearly_same("0123456789", "01234567xx")
    assert nearly_same_answer(gold([["a", "b"], ["c", "d"]]), turn([["d", "c"], ["b", "a"]]))
    assert nearly_same_query("ASK { <a#b> ?p '#' }", "ASK {  # any\n<a#b> ?p '#' }")
    assert not nearly_same_query("ASK { <a#b> ?p ?o }", "ASK { <a#b>")


def test_query_f1_and_prefix_mismatch():
    assert token_f1("a b b c", "b b d") == pytest.approx(4 / 7)
    assert has_prefix_mismatch("PREFIX a: <urn:a> ASK { ?s b:p ?o }")
    assert not has_prefix_mismatch('PREFIX a: <urn:a> ASK { _:s a:p "b:c" } # d:e')


def test_figures_by_language_and_route():
    failed = {"status": "declined", "route": "llm", "attempts": [{"sparql": "x:a z", "error": "!"}]}
    groups = figures_by_group(
        [
            Outcome(gold([["a"], ["b"]], sparql="p q"), turn([["a"]], route="llm", sparql="p q")),
            Outcome(gold([["c"]], "de", sparql="x:a y"), failed),
            Outcome(gold([["d"]], "de"), turn([["d"]], route="grammar", elapsed_ms=9)),
            Outcome(gold(None), {"status": "declined"}),
        ]
    )
    sizes = {name: figures["n"] for name, figures in groups.items()}
    assert sizes == {"all": 4, "en": 1, "de": 2, "unanswerable": 1} | {
        "route:llm": 2,
        "route:grammar": 1,
        "route:none": 1,
    }
    expected = {
        **{"correct": 0.5, "answered": 0.5, "precision": 0.5, "p95_ms": 9},
        **{"Executability": 0.5, "EM-RelEx": 1 / 3, "EM-RelQ": 0.5, "PrefMis": 0.5},
        **{"F1": 0.75, "F1-succ": 1, "F1-fail": 0.5},
        **{"micro-P": 1, "micro-R": 0.5, "micro-F1": 2 / 3},
        **{"macro-P": 0.75, "macro-R": 0.625, "macro-F1": 2 / 3},
    }
    assert {name: groups["all"][name] for name in expected} == pytest.approx(expected)
    assert groups["route:none"]["precision"] is None


def test_precision_rises_as_coverage_falls():
    outcomes = [
        Outcome(gold([["a"]]), turn([["a"]], confidence=0.96)),
        Outcome(gold([["a"]]), turn([["b"]], confidence=0.82)),
        Outcome(gold([["a"]]), turn([["a"]], route="llm", confidence=None)),
        Outcome(gold([["a"]]), {"status": "declined"}),
    ]
    rows = precision_by_confidence(outcomes)
    both = {"n": 2, "coverage": 0.5, "precision": 0.5, "expected": 0.89}
    assert rows["confidence from 0.8"] == pytest.approx(both)
    assert rows["confidence from 0.9"] == {
        "n": 1,
        "coverage": 0.25,
        "precision": 1,
        "expected": 0.96,
    }
