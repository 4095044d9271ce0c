"""The questions of a benchmark, each with its gold answer."""

import random
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..kg.errors import LexygenError, QueryError
from ..kg.pairs.question_files import read_records, rows_of
from ..kg.pairs.question_record import Record
from ..kg.stores.graph import Result

Execute = Callable[[str], Result]


@dataclass
class Benchmark:
    questions: list[Record] = field(default_factory=list)
    # Why each question that has no usable gold was left out, by id.
    left_out: dict[str, str] = field(default_factory=dict)


def read_questions(path: Path, languages: Collection[str]) -> list[Record]:
    """Those in the given languages, and those that name none."""
    records = [record for record in read_records(path) if record.language in (None, *languages)]
    if not records:
        raise LexygenError(f"{path} holds no question in {', '.join(languages)}.")
    name, count = Counter(record.id for record in records).most_common(1)[0]
    if count > 1:
        raise LexygenError(f"{path} has {count} questions with the id {name}. Give each its own.")
    return records


def sample(questions: list[Record], size: int, seed: int) -> list[Record]:
    """That many questions or whole conversations, in the file's order."""
    units = list(dict.fromkeys(map(_unit, questions)))
    # A larger sample with the same seed contains the smaller one.
    random.Random(seed).shuffle(units)
    chosen = set(units[:size])
    return [question for question in questions if _unit(question) in chosen]


def with_gold(questions: list[Record], execute: Execute, *, fresh: bool = False) -> Benchmark:
    """Run the gold query where the file gives no answer; with `fresh`, wherever there is one."""
    benchmark = Benchmark()
    for question in questions:
        try:
            runs = (fresh and question.sparql) or not question.has_answer
            benchmark.questions.append(_answered(question, execute) if runs else question)
        except QueryError as error:
            benchmark.left_out[question.id] = str(error)
    if not benchmark.questions:
        cause = next(iter(benchmark.left_out.values()), "There are no questions.")
        raise LexygenError(f"No question can be scored. {cause}")
    return benchmark


def _answered(question: Record, execute: Execute) -> Record:
    if not question.sparql:
        raise QueryError("The question has neither an answer nor a query.")
    result = execute(question.sparql)
    if result.cut:
        raise QueryError("The result of the gold query was cut.")
    return replace(question, has_answer=True, answer=rows_of(result.json))


def _unit(question: Record) -> tuple[str | None, str | None]:
    return (question.conversation, None) if question.conversation else (None, question.id)
