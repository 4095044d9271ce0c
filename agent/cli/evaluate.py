"""lexygen eval"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

import click

from ...evaluation.benchmark import Benchmark, read_questions, sample, with_gold
from ...evaluation.figures import Outcome
from ...evaluation.report import coverage_table, tables, write_report
from ...evaluation.runs import RunFolder, read_turns, run
from ...exygen import Method
from ...exygen.method import ADDITIONS, SOURCES
from ...kg.errors import LexygenError
from ...kg.pairs.question_record import Record
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.stores.graph import Result
from ...kg.support.progress import progress
from .. import Chat
from ..config.home import kept_folder
from ..config.settings import LANGUAGES, Settings
from ..knowledge.parts import Knowledge
from .experiments import EXPERIMENTS, method_of
from .options import Command, with_graph

_FILE = click.Path(dir_okay=False, path_type=Path)


def _repeatable(name: str, choices: tuple[str, ...], text: str) -> Callable[[Command], Command]:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(name, type=kind, multiple=True, help=f"{text} Repeatable.")


@click.command("eval")
@with_graph
@click.argument("questions", type=_FILE)
@_repeatable("--only", LANGUAGES, "Ask only the questions in this language.")
@click.option("--sample", "size", type=click.IntRange(min=1), help="Ask this many, at random.")
@click.option("--seed", default=0, help="For --sample.")
@click.option("--fresh-gold", is_flag=True, help="Run the gold queries; ignore stored answers.")
@_repeatable("--route", ("grammar", "example", "llm"), "Answer by this route alone.")
@click.option("--plain", is_flag=True, help="The model route alone, as in the EXYGEN paper.")
@_repeatable("--without", ADDITIONS, "Switch off this addition to the paper's method.")
@_repeatable("--context", (*SOURCES, "none"), "Retrieve from this index alone.")
@click.option("--experiment", type=click.Choice(list(EXPERIMENTS)), help="Compare variants.")
@click.option("--answers", type=_FILE, help="Score this output of `ask --batch`; ask nothing.")
@click.option("--out", type=click.Path(path_type=Path), help="The folder for the report.")
@click.option("--restart", is_flag=True, help="Do not resume an interrupted run.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def evaluate(
    settings: Settings,
    questions: Path,
    out: Path | None,
    restart: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Score a benchmark, and write a report with the misses and a plot."""
    if choices["answers"] and choices["experiment"]:
        raise click.UsageError("--answers scores one run, so it cannot go with --experiment.")
    records = read_questions(questions, choices["only"] or LANGUAGES)
    records = sample(records, choices["size"], choices["seed"]) if choices["size"] else records
    settings = _switched(settings, choices)
    with Knowledge(settings) as knowledge:
        benchmark = with_gold(records, partial(_gold, knowledge), fresh=choices["fresh_gold"])
        variants = {"Lexygen": settings}
        if choices["experiment"]:
            variants = EXPERIMENTS[choices["experiment"]](settings, knowledge.entries)
    # The order in which a set is written changes from one process to the next.
    identity = (replace(settings, routes=frozenset()), sorted(choices.items()), records)
    folder = _folder(out, questions, repr(identity), restart)
    if choices["answers"]:
        outcomes = {"Lexygen": _scored(benchmark, choices["answers"])}
    else:
        outcomes = {name: _asked(benchmark, it, name, folder) for name, it in variants.items()}
    title = f"{questions.name} on {settings.display_title}"
    curve = choices["experiment"] == "incremental"
    summary = write_report(folder.path, title, outcomes, benchmark.left_out, curve=curve)
    folder.finish()
    figures = summary if choices["experiment"] else summary["Lexygen"]
    click.echo(json.dumps(figures) if as_json else tables(summary))
    if not as_json and not choices["experiment"]:
        click.echo(coverage_table(outcomes["Lexygen"]))
    if benchmark.left_out:
        click.echo(f"{len(benchmark.left_out)} questions have no gold answer.", err=True)
    click.echo(f"Report: {folder.path / 'report.md'}", err=True)


def _switched(settings: Settings, choices: dict[str, Any]) -> Settings:
    method = reduce(Method.without, choices["without"], method_of(settings))
    method = method.plain() if choices["plain"] else method
    method = method.only(*choices["context"]) if choices["context"] else method
    routes = frozenset(choices["route"] or (["llm"] if choices["plain"] else settings.routes))
    if routes == {"llm"} and settings.llm == "none":
        raise click.UsageError("The model route needs a model, but --llm is none.")
    # A benchmark's misses are no gaps in what real users asked.
    return replace(settings, method=method, routes=routes, record_failures=False)


def _gold(knowledge: Knowledge, sparql: str) -> Result:
    """Published queries count on prefixes that their endpoint predefines."""
    return knowledge.graph.query(declare_prefixes(sparql, knowledge.profile.prefixes))


def _folder(out: Path | None, questions: Path, identity: str, restart: bool) -> RunFolder:
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]
    path = out or kept_folder() / "evaluations" / f"{questions.name.partition('.')[0]}-{digest}"
    try:
        folder = RunFolder(path, {"digest": digest}, restart=restart)
    except OSError as error:
        raise LexygenError(f"Cannot write the report to {path}: {error.strerror}.") from error
    if folder.resumed:
        click.echo("Resuming an interrupted run. Pass --restart to begin anew.", err=True)
    return folder


def _scored(benchmark: Benchmark, answers: Path) -> list[Outcome]:
    turns = read_turns(answers) if answers.is_file() else {}
    if not any(question.id in turns for question in benchmark.questions):
        raise LexygenError(f"{answers} holds no turn with the id of one of the questions.")
    return [Outcome(question, turns.get(question.id, {})) for question in benchmark.questions]


def _asked(benchmark: Benchmark, settings: Settings, name: str, folder: RunFolder) -> list[Outcome]:
    conversations: set[str] = set()
    with Chat(settings, method=replace(method_of(settings), patient=True)) as chat:

        def ask(question: Record, conversation: str) -> dict[str, Any]:
            if not question.conversation:
                return dict(chat.ask(question.question, None))
            conversations.add(conversation)
            return dict(chat.ask(question.question, conversation))

        if chat.knowledge.uses_model:
            chat.knowledge.model_route.model.check()
        outcomes = run(
            benchmark.questions, ask, chat.knowledge.graph.query, folder.turns_file(name)
        )
        try:
            return list(progress(outcomes, name, "questions", len(benchmark.questions)))
        finally:
            for conversation in conversations:
                chat.forget(conversation)
