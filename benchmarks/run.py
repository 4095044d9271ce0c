"""Run the question sets through `lexygen ask --batch`, with no language model, and print figures.

    python benchmarks/run.py DATA [SET ...]

DATA is laid out as docs/benchmarks.md describes.
"""

import argparse
import json
import subprocess
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lexygen.evaluation.figures import Outcome, figures_by_group
from lexygen.kg.pairs.question_files import read_records

HERE = Path(__file__).resolve().parent
SPIDER_HELD_OUT = ("battle_death", "course_teach", "tvshow")
COLUMNS = ("n", "correct", "f1", "precision", "p50_ms", "p95_ms")


@dataclass(frozen=True)
class Run:
    folder: Path
    questions: str = "questions.jsonl"
    options: tuple[str | Path, ...] = ()
    # Whether a fifth of its questions was set aside, each with its translations.
    split: bool = False


def question_sets(data: Path) -> dict[str, list[Run]]:
    geoquery = Run(data / "geoquery", "train.jsonl", split=True)
    qald, sciqa = data / "qald9", data / "sciqa"
    paper = ("--lexicon", qald / "lexicon", "--ontology", qald / "ontology.owl.gz")
    spider = [Run(path.parent) for path in sorted(data.glob("spider/*/questions.jsonl"))]
    unseen = [Run(path.parent) for path in sorted(HERE.glob("unseen/*/questions.jsonl"))]
    nobel = [Run(data / "nobel")]
    sets = {
        "geoquery-lexicon": [replace(geoquery, options=("--lexicon", HERE / "geoquery/lexicon"))],
        "qald9": [Run(qald, "train.jsonl", paper, split=True)],
        "geoquery": [geoquery],
        "nobel": nobel,
        "spider": spider,
        "ck25": [Run(data / "ck25")],
        "unseen": unseen,
        "sciqa": [Run(sciqa, "valid.jsonl", ("--examples", sciqa / "train.jsonl"))],
    }
    for name, runs in (("nobel", nobel), ("spider", spider), ("unseen", unseen)):
        sets[f"{name}-dialogues"] = [replace(run, questions="dialogues.jsonl") for run in runs]
    return sets


def outcomes(run: Run) -> Iterator[tuple[Outcome, bool]]:
    """Each question's outcome, and whether the question is held out."""
    questions, graph = run.folder / run.questions, next(run.folder.glob("graph.*"))
    command = [sys.executable, "-m", "lexygen.agent.cli", "ask", graph, "--llm", "none"]
    command += [*run.options, "--batch", questions]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    for record, line in zip(read_records(questions), output.splitlines(), strict=True):
        question = (record.id or "").rpartition("-")[0]
        set_aside = run.split and zlib.crc32(question.encode()) % 5 == 0
        yield Outcome(record, json.loads(line)), set_aside or run.folder.name in SPIDER_HELD_OUT


def print_rows(name: str, found: list[Outcome]) -> None:
    groups = {k: v for k, v in figures_by_group(found).items() if not k.startswith("route:")}
    for group, figures in groups.items():
        if group == "all" or len(groups) > 2:
            cells = (_cell(column, figures[column]) for column in COLUMNS)
            print("|", " | ".join((name, group, *cells)), "|", flush=True)


def _cell(column: str, value: float | None) -> str:
    digits = 2 if column in ("correct", "f1", "precision") else 0
    return "–" if value is None else f"{value:.{digits}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds geoquery, qald9 and so on")
    parser.add_argument("sets", nargs="*", help="the sets to run; all by default")
    options = parser.parse_args()
    sets = question_sets(options.data)
    if unknown := set(options.sets) - sets.keys():
        parser.error(f"there is no set {min(unknown)}; choose among {', '.join(sets)}")
    print("| set | questions |", " | ".join(COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for name in options.sets or sets:
        runs = sets[name]
        if not runs or not all((run.folder / run.questions).exists() for run in runs):
            print(f"Skipping {name}: its files are not in {options.data}.", file=sys.stderr)
            continue
        found = [pair for run in runs for pair in outcomes(run)]
        print_rows(name, [outcome for outcome, _ in found])
        if held_out := [outcome for outcome, held in found if held]:
            print_rows(f"{name}, held out", held_out)


if __name__ == "__main__":
    main()
