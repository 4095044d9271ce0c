"""Ask the question sets with no language model, and print their figures.

    python -m benchmarks.run DATA [SET ...] [--all]

DATA is laid out as docs/benchmarks.md describes. By default the large sets are sampled, and of
the sets that the ranker was trained on, only the unread part is asked where there is one.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from lexygen.agent import Chat
from lexygen.evaluation.benchmark import with_gold
from lexygen.evaluation.figures import Outcome, figures_by_group
from lexygen.evaluation.runs import run as ask_all
from lexygen.kg.pairs.question_record import Record

from .sets import Run, question_sets

COLUMNS = ("n", "correct", "f1", "precision", "asked_back", "one_click", "p50_ms", "p95_ms")
# The most questions or conversations from one graph, unless --all is given.
SAMPLES = {"wide": 18, "qald9": 160, "geoquery": 200, "unseen": 40, "sciqa": 80, "nobel": 100}


def outcomes(run: Run, questions: list[Record], scratch: Path) -> list[Outcome]:
    with Chat(run.settings()) as chat, TemporaryDirectory(dir=scratch) as folder:

        def ask(question: Record, conversation: str) -> dict[str, object]:
            name = chat.passing_conversation(conversation) if question.conversation else None
            return dict(chat.ask(question.question, name))

        execute = chat.knowledge.graph.query
        questions = with_gold(questions, execute).questions
        return list(ask_all(questions, ask, execute, Path(folder, "turns")))


def rows(name: str, found: list[Outcome]) -> Iterator[str]:
    """One for all, for the answerable if some are not, and for each language of several."""
    groups = {k: v for k, v in figures_by_group(found).items() if not k.startswith("route:")}
    if "unanswerable" in groups:
        answerable = [outcome for outcome in found if outcome.question.answer is not None]
        groups = {"all": groups["all"], "answerable": figures_by_group(answerable)["all"]} | groups
    for group, figures in groups.items():
        if group == "all" or len(groups) > 2:
            yield f"| {name} | {group} | {' | '.join(_cell(c, figures[c]) for c in COLUMNS)} |"


def _cell(column: str, value: float | None) -> str:
    digits = 0 if column == "n" or column.endswith("_ms") else 2
    return "–" if value is None else f"{value:.{digits}f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds wide, native and so on")
    parser.add_argument("sets", nargs="*", help="the sets to run; by default all that are there")
    parser.add_argument("--all", action="store_true", help="ask every question, read or unread")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        sets = question_sets(options.data, Path(scratch))
        if missing := set(options.sets) - sets.keys():
            parser.error(f"{options.data} has no set {min(missing)}; there are {', '.join(sets)}")
        print("| set | questions |", " | ".join(COLUMNS), "|")
        print("|---" * (len(COLUMNS) + 2) + "|")
        for name in options.sets or sets:
            most = None if options.all else SAMPLES.get(name)
            for unread in (True, False):
                asked = [(run, run.records(unread=unread, most=most)) for run in sets[name]]
                found = [
                    o for run, some in asked if some for o in outcomes(run, some, Path(scratch))
                ]
                if found:
                    print(*rows(f"{name}, unread" if unread else name, found), sep="\n", flush=True)
                    if not options.all:
                        break


if __name__ == "__main__":
    main()
