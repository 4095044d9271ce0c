"""What the embedded model makes of the questions that the grammar leaves open.

    python -m benchmarks.small_model DATA [--count 24]

They are drawn from nobel and from the unread half of native.
"""

import argparse
import random
import statistics
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from lexygen.agent import Chat
from lexygen.evaluation.figures import Outcome
from lexygen.exygen import open_model

from .sets import question_sets

ANSWERED = ("answered", "empty")


def open_questions(data, count):
    """By the graph's run, in a seeded sample."""
    with TemporaryDirectory() as scratch:
        sets = question_sets(data, Path(scratch))
    runs = [(run, False) for run in sets["nobel"]] + [(run, True) for run in sets["native"]]
    drawn = [(at, it) for at, (run, unread) in enumerate(runs) for it in run.records(unread=unread)]
    random.Random(0).shuffle(drawn)
    chats, found = {}, {}
    with ExitStack() as opened:
        for at, record in drawn:
            if at not in chats:
                chats[at] = opened.enter_context(Chat(runs[at][0].settings()))
            if chats[at].ask(record.question, None).status not in ANSWERED:
                found.setdefault(at, []).append(record)
            if sum(map(len, found.values())) == count:
                break
    return [(runs[at][0], records) for at, records in found.items()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=24)
    options = parser.parse_args()
    model, outcomes = open_model("local"), []
    for run, records in open_questions(options.data, options.count):
        with Chat(run.settings(), llm="local") as chat:
            vars(chat.knowledge)["model"] = model
            outcomes += [Outcome(it, dict(chat.ask(it.question, None))) for it in records]
        answered = [it for it in outcomes if it.turn["status"] in ANSWERED]
        seconds = statistics.median(it.turn["elapsed_ms"] for it in outcomes) / 1000
        print(
            f"After {run.name}: {len(outcomes)} open,"
            f" {sum(it.question.answer is not None for it in outcomes)} answerable,"
            f" {len(answered)} answered, {sum(it.correct for it in answered)} right;"
            f" median {seconds:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
