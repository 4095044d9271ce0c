"""Questions with all their candidate readings: each with its features, and whether it is right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from lexygen.agent.knowledge.parts import Knowledge
from lexygen.agent.reply.answers import is_empty, labels_for
from lexygen.evaluation.answer_metrics import is_correct
from lexygen.grammar import Grammar
from lexygen.grammar.costs import Features
from lexygen.grammar.dialogue.context import after_reading
from lexygen.grammar.dialogue.reader import Reader
from lexygen.grammar.ranking.choosing import Choice
from lexygen.grammar.ranking.diagnosis import diagnose
from lexygen.grammar.ranking.model import Finding
from lexygen.grammar.ranking.probing import Prober
from lexygen.grammar.ranking.ranker import finding_of
from lexygen.grammar.understanding import Context, Outcome
from lexygen.kg.errors import QueryError
from lexygen.kg.pairs.question_record import Record
from lexygen.kg.stores.graph import Graph, Result

_ROWS = 3_000
_SECONDS = 3.0
_CAUSES = {
    Outcome.UNKNOWN_NAME: "name",
    Outcome.UNKNOWN_WORDS: "word",
    Outcome.NOT_RECORDED: "word",
}


@dataclass(frozen=True)
class Case:
    graph: str
    question: Record
    features: list[Features]
    findings: list[Finding]
    right: list[bool]
    # What stands in the way if no candidate is right: a word, a name or the construction.
    obstacle: str
    sparql: list[str]


class RememberingGraph:
    """Runs each query once, for the grammar's probes and for the scoring."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._run = lru_cache(300)(self._result)

    def query(self, sparql: str, **_: object) -> Result:
        if isinstance(result := self._run(sparql), QueryError):
            raise result
        return result

    def close(self) -> None:
        self._graph.close()

    def _result(self, sparql: str) -> Result | QueryError:
        try:
            return self._graph.query(sparql, trusted=True, row_limit=_ROWS, work=_SECONDS)
        except QueryError as error:
            return error


class Collector:
    def __init__(self, name: str, knowledge: Knowledge, graph: RememberingGraph) -> None:
        self._name, self._names, self._graph = name, knowledge.names, graph

    def cases(self, grammar: Grammar, questions: Iterable[Record]) -> Iterator[tuple[Case, Reader]]:
        """A conversation goes on from the right reading where there is one, as after a pick."""
        contexts: dict[str | None, Context] = {}
        for question in questions:
            context = contexts.get(question.conversation, {})
            understanding, reader = grammar.read(question.question, None, context)
            if reader is None or not reader.parses:
                continue
            choices = [reader.choices(at)[0] for at in range(len(reader.options))]
            case = self._case(question, reader, choices)
            yield case, reader
            if question.conversation and reader.ratings:
                ranked = [*(rating.position for rating in reader.ratings), *range(len(choices))]
                choice = choices[next((at for at in ranked if case.right[at]), ranked[0])]
                after = after_reading(context, understanding.language, choice)
                result = self._result(choice) or Result({})
                contexts[question.conversation] = grammar.remember(after, result, choice.reading)

    def _case(self, question: Record, reader: Reader, choices: list[Choice]) -> Case:
        return Case(
            self._name,
            question,
            [option.features for option in reader.options],
            [
                finding_of(Prober(self._graph, self._names), option.parse, option.candidate.table)
                for option in reader.options
            ],
            [self._is_right(question, choice) for choice in choices],
            _CAUSES.get(diagnose(reader.parses[-1])[0], "construction"),
            [choice.reading.sparql for choice in choices],
        )

    def _result(self, choice: Choice) -> Result | None:
        try:
            return self._graph.query(choice.reading.sparql)
        except QueryError:
            return None

    def _is_right(self, question: Record, choice: Choice) -> bool:
        if question.answer is None or (result := self._result(choice)) is None:
            return False
        turn = {
            "status": "empty" if is_empty(result) else "answered",
            "results": result.json,
            "labels": labels_for(self._names, result, question.language or "en"),
        }
        return is_correct(question, turn)
