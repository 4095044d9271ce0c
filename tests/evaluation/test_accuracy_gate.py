"""The whole grammar with its shipped weights, on the questions that the project ships.

The weights were trained on these too, so this catches a fall and does not measure accuracy.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.ranker.cases import Case
from benchmarks.ranker.fitting import fit
from benchmarks.ranker.report import rated
from benchmarks.run import outcomes
from benchmarks.sets import question_sets
from lexygen.evaluation.figures import figures
from lexygen.grammar.ranking.model import Finding
from lexygen.kg.pairs.question_record import Record


@pytest.mark.parametrize(
    ("name", "most", "least"),
    [
        ("everyday", 70, {"correct": 0.85, "precision": 0.92, "one_click": 0.92}),
        ("unseen", 15, {"correct": 0.35, "precision": 0.85, "one_click": 0.45}),
    ],
)
def test_accuracy_has_not_fallen(name, most, least, tmp_path):
    runs = question_sets(Path("no data"), tmp_path)[name]
    asked = ((run, run.records(unread=False, most=most)) for run in runs)
    found = figures([o for run, questions in asked for o in outcomes(run, questions, tmp_path)])
    assert {key: found[key] for key in least if found[key] < least[key]} == {}


def test_training_overrules_a_prior_that_the_answers_contradict():
    question = Record("q", "?", has_answer=True, answer=[["a"]])
    findings = [Finding(False, 1, frozenset([n]), frozenset([n])) for n in (1, 2)]
    features = [{"parse.word": 1.0, "misleading": 1.0}, {"parse.word": 2.0}]
    cases = [
        Case(f"graph {n}", question, features, findings, [False, True], "", []) for n in range(60)
    ]
    cases += [
        replace(case, features=[{"hopeless": 1.0}], findings=findings[:1], right=[False])
        for case in cases[:20]
    ]
    weights, by_fold = fit([(case, 5.0) for case in cases])
    for fitted in (weights, *by_fold):
        result = rated(cases[0], fitted)
        assert (result.rank, result.answers) == (1, True)
