"""Asking a grammar as the agent does, and reading its rows as plain text."""

from contextlib import contextmanager
from pathlib import Path

from lexygen.exygen.profiling import prepare
from lexygen.grammar import Grammar
from lexygen.grammar.understanding import Outcome
from lexygen.kg.rdf.terms import Iri

BOOKSHOP = Path(__file__).with_name("bookshop.ttl")


class Asker:
    takes_first_choice = False

    def __init__(self, prepared, entries=()):
        self._graph, self._names = prepared.graph, prepared.names
        self.grammar = Grammar(prepared.graph, prepared.view, prepared.names, entries)

    def ask(self, *turns, context=None):
        """The last turn's rows, each as "cell|cell"; a yes or a no; or why there is no reading."""

        for turn in turns:
            self.last = self.grammar.understand(turn, None, context)
            if self.takes_first_choice and self.last.outcome is Outcome.UNSURE:
                self.last = self.grammar.understand("1", None, self.last.context)
            context, answer = self.last.context, self.last.outcome.value
            if self.last.reading:
                result = self._graph.query(self.last.reading.sparql)
                context = self.grammar.remember(context, result, self.last.reading)
                rows = ["|".join(map(self._text, row)) for row in result.rows()]
                answer = rows if result.boolean is None else result.boolean
        return answer

    def _text(self, cell):
        if isinstance(cell, Iri):
            return self._names.labels([cell.value], "en")[cell.value]
        try:
            return f"{float(cell.value):.10g}" if cell else ""
        except ValueError:
            return cell.value


@contextmanager
def asker(source, folder):
    with prepare(source, folder) as prepared:
        yield Asker(prepared)


def matches(answer, expected):
    """A set expects its rows in any order, and a list in that order."""
    if isinstance(expected, set) and isinstance(answer, list):
        return sorted(answer) == sorted(expected)
    return answer == expected
