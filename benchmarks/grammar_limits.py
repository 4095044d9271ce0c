"""CPU time of the grammar at its limits: a long question, a large lexicon, a wide schema.

python benchmarks/grammar_limits.py DATA
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from lexygen.exygen.profiling import GraphOptions, prepare
from lexygen.grammar import Grammar
from lexygen.grammar.lexicon.loading import load_lexica
from lexygen.kg.pairs.question_files import read_records

LONG_QUESTIONS = {
    "nested": "What are the capitals of the states "
    + "that border the states " * 13
    + "that border Ohio?",
    "listed": "Which rivers flow through "
    + "Ohio or Utah or Iowa or Texas or Idaho or Maine or Kansas or Nevada or Oregon or " * 3
    + "Alaska or Montana?",
}


def seconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def long_questions(data: Path, cache: Path) -> None:
    with prepare(data / "geoquery/graph.ttl", cache) as graph:
        grammar = Grammar(graph.graph, graph.profile, graph.names)
        grammar.understand("rivers", "en")
        for name, question in LONG_QUESTIONS.items():
            took = seconds(partial(grammar.understand, question, "en"))
            outcome = grammar.understand(question, "en").outcome
            print(f"{len(question.split())} words, {name}: {took:.2f} s, {outcome}")


def large_lexicon(data: Path, cache: Path) -> None:
    folder = data / "qald9"
    options = GraphOptions(ontologies=(folder / "ontology.owl.gz",))
    questions = [r.question for r in read_records(folder / "train.jsonl") if r.language == "en"]
    with prepare(folder / "graph.nt.gz", cache, options) as graph:
        paper, _ = load_lexica([folder / "lexicon/en"], graph.profile, graph.names)
        copies = [
            replace(entry, word=replace(entry.word, lemma=prefix + entry.word.lemma, forms=()))
            for prefix in ("za", "ze", "zi", "zo", "zu", "xa", "xe", "xi", "xo")
            for entry in paper
        ]
        for entries in (paper, paper + copies):
            grammar = Grammar(graph.graph, graph.profile, graph.names, entries)
            grammar.understand("rivers", "en")
            times = [seconds(partial(grammar.understand, q, "en")) for q in questions[::3]]
            median = statistics.median(times)
            print(f"{len(entries)} entries: median {median:.3f} s, slowest {max(times):.2f} s")


def wide_schema(data: Path, cache: Path) -> None:
    with prepare(data / "scale/fb15k-wide.nt.gz", cache) as graph:
        took = seconds(lambda: Grammar(graph.graph, graph.profile, graph.names).entries("en"))
        print(f"Inducing the English lexicon of FB15k-wide: {took:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as cache:
        for task in (wide_schema, long_questions, large_lexicon):
            task(data, Path(cache))


if __name__ == "__main__":
    main()
