"""Fit how the embedded model's judgement and the grammar's confidence add up.

    python -m benchmarks.judge DATA [--count 12]

From each graph of the read sets it takes so many questions that end in choices, and has the model
judge the first choice. It prints each judgement, then the weights for agent/turn/consulting.py.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from lexygen.agent import Chat
from lexygen.agent.turn.consulting import Consultation, log_odds_of
from lexygen.evaluation.answer_metrics import is_correct
from lexygen.evaluation.benchmark import with_gold
from lexygen.exygen import open_model
from lexygen.exygen.generation.advice import agreement
from lexygen.exygen.models.model import LanguageModel

from .sets import Run, question_sets

SETS = ("styles", "everyday-more", "unseen", "native-more")


def judged(run: Run, model: LanguageModel, count: int) -> Iterator[tuple[float, float, bool]]:
    """The model's log odds, the grammar's, and whether the choice is right."""
    with Chat(run.settings()) as chat:
        knowledge = chat.knowledge
        for question in with_gold(run.records(unread=False), knowledge.graph.query).questions:
            found = knowledge.grammar.understand(question.question)
            readings = Consultation(knowledge, question.question, found.language).to_judge(found)
            if count and found.reading is None and readings:
                count, reading = count - 1, readings[0]
                chat.ask(question.question, conversation := chat.passing_conversation(question.id))
                right = is_correct(question, dict(chat.ask(reading.distinction, conversation)))
                odds = agreement(model, question.question, reading.question)
                print(f"{odds:.1f}\t{reading.confidence:.2f}\t{right}", end="\t")
                print(question.question, reading.question, sep="\t", flush=True)
                yield odds, log_odds_of(reading), right


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=12)
    options, model = parser.parse_args(), open_model("local")
    with TemporaryDirectory() as scratch:
        sets = question_sets(options.data, Path(scratch))
    runs = [run for name in SETS for run in sets.get(name, ())]
    rows = [row for run in runs for row in judged(run, model, options.count)]
    evidence, right = [row[:2] for row in rows], [row[2] for row in rows]
    fit = LogisticRegression().fit(evidence, right)
    scores = {
        "the model": [row[0] for row in rows],
        "the grammar": [row[1] for row in rows],
        "both": fit.decision_function(evidence),
    }
    print(f"{len(rows)} choices, {sum(right)} of them right.")
    for name, values in scores.items():
        print(f"Area under the ROC curve, by {name}: {roc_auc_score(right, values):.2f}")
    print("Model, grammar, bias:", *fit.coef_[0].round(2), fit.intercept_[0].round(2))


if __name__ == "__main__":
    main()
