"""Measure the model route behind a server, and the prompts that it sends there.

    python benchmarks/capable_model.py URL FOLDER... [--questions FILE_NAME]

Each FOLDER holds graph.*, questions.jsonl and perhaps ontology.*. Behind a server that replies with
the gold queries, this measures what Lexygen loses, and no model's accuracy.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path

from lexygen.agent import Chat
from lexygen.evaluation.figures import Outcome, figures_by_group
from lexygen.kg.pairs.question_files import read_records
from lexygen.kg.rdf.terms import RDF_TYPE, Iri
from lexygen.kg.sparql.editing import constants


class Recorder:
    """Stands before a model, and keeps the text of each request."""

    def __init__(self, model):
        self._model, self.prompts = model, []

    def __getattr__(self, name):
        return getattr(self._model, name)

    def converse(self, messages, tools):
        self.prompts.append("\n".join([*(it["content"] for it in messages), json.dumps(tools)]))
        return self._model.converse(messages, tools)


def lacking(prompt, sparql, catalogue):
    """The classes and properties of a query that the prompt does not show."""
    profile, iris = catalogue.profile, {t.value for _, t in constants(sparql) if isinstance(t, Iri)}
    terms = iris & ({*profile.classes, *profile.properties} | _superclasses(catalogue, iris))
    shown = {word.strip("@^,;.(){}[]*+?") for word in prompt.replace("|", " ").split()}
    return sorted(name for name in map(catalogue.short, terms - {RDF_TYPE}) if name not in shown)


def _superclasses(catalogue, iris):
    return {iri for iri in iris if catalogue.subclasses(iri)}


def measure(folder, url, questions, misses):
    options = {"ontology": list(folder.glob("ontology.*")), "llm": url}
    with Chat(next(folder.glob("graph.*")), **options) as chat:
        route = chat.knowledge.model_route
        route.model = recorder = Recorder(route.model)
        for record in read_records(folder / questions):
            recorder.prompts.clear()
            outcome = Outcome(record, dict(chat.ask(record.question, None)))
            prompts = list(recorder.prompts)
            absent = None
            if prompts and record.sparql:
                absent = lacking(prompts[0], record.sparql, chat.knowledge.catalogue)
            if misses and (absent or not figures_by_group([outcome])["all"]["correct"]):
                turn = outcome.turn
                errors = [it["error"] for it in turn["attempts"]]
                print(record.id, turn["status"], turn["route"], record.question, absent, errors)
            yield outcome, prompts, absent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--questions", default="questions.jsonl")
    parser.add_argument("--misses", action="store_true", help="list the questions that were missed")
    options = parser.parse_args()
    asked = (measure(it, options.url, options.questions, options.misses) for it in options.folders)
    turns = [turn for of_graph in asked for turn in of_graph]
    by_grammar = Counter[bool]()
    for outcome, _, _ in turns:
        answered = outcome.turn["status"] in ("answered", "empty")
        by_grammar[answered and outcome.turn["route"] == "grammar"] += 1
    left = [
        outcome
        for outcome, _, _ in turns
        if outcome.turn["route"] != "grammar" or outcome.turn["status"] == "clarify"
    ]
    for name, outcomes in (("All", [it for it, _, _ in turns]), ("Left by the grammar", left)):
        figures = figures_by_group(outcomes)["all"]
        print(f"{name}: {len(outcomes)} questions, correct {figures['correct']:.3f}")
    print(f"Answered by the grammar: {by_grammar[True] / len(turns):.2f}")
    sizes = [len(prompts[0]) for _, prompts, _ in turns if prompts]
    print(f"First prompt: median {statistics.median(sizes):.0f} characters, at most {max(sizes)}")
    complete = [not absent for _, _, absent in turns if absent is not None]
    print(f"It holds all terms of the gold query: {statistics.mean(complete):.3f}")
    print(f"Calls a question: median {statistics.median(len(p) for _, p, _ in turns if p)}")


if __name__ == "__main__":
    main()
