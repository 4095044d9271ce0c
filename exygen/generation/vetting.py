"""From a model's reply to a query that may run, and from its result to one that may be shown.

Only facts may reject a capable model's query. A small model's is as often wrong as right, so it is
also held against the profile and against the words of the question.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from ...kg.errors import QueryError
from ...kg.sparql.editing import canonical
from ...kg.stores.graph import Result
from ..checks.emptiness import NO_ROWS, cannot_match, why_empty
from ..checks.patterns import Outline, outline_of
from ..checks.schema import misfits, missing_terms
from ..checks.structure import structure_faults
from ..checks.verdict import Verdict
from ..grounding.catalogue import Catalogue
from ..grounding.question import Failures, Question
from ..method import Method
from ..models.model import Reply
from ..repair.dialect import mend_dialect
from ..repair.extraction import DECLINE, declines, extract_query, stated_language, stated_meaning
from ..repair.refitting import with_namesakes, with_one_reversed
from ..repair.terms import TermRepair
from .notation import Notation

MAX_FAULTS = 2
_CUT = "The reply was cut off. Write one short query and nothing else."


@dataclass(frozen=True)
class Draft:
    """A query that is ready to run if it has no fault. `final`: another try would be in vain."""

    sparql: str | None
    fault: str | None = None
    final: bool = False
    declined: bool = False
    # What the model took the question to mean, and the language that it found it to be in.
    meaning: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Vetting:
    question: Question
    catalogue: Catalogue
    notation: Notation
    terms: TermRepair
    method: Method
    small: bool

    def draft(self, reply: Reply, failures: Failures) -> Draft:
        meaning = None if self.small else stated_meaning(reply.text)
        draft = self._draft(reply, failures)
        return replace(draft, meaning=meaning, language=stated_language(reply.text))

    def review(self, sparql: str, result: Result, failures: Failures) -> str | None:
        """Why the result is not to be shown yet. A capable model takes one second look."""
        looked_again = self.method.tries == 1 or any(map(found_nothing, failures))
        if not self.method.checks or (looked_again and not self.small) or result.boolean:
            return None
        if result.boolean is False and self.small:
            return f"{NO_ROWS} A wrong query would say no as well."
        cells = {cell["value"] for row in result.bindings for cell in row.values()}
        if cells - {"0", ""} or len(result.bindings) > 1:
            return None
        outline = outline_of(sparql)
        if cells and not outline.uses("COUNT", "SUM", "AVG", "GROUP_CONCAT"):
            return None
        if result.boolean is False and not cannot_match(outline, self.catalogue):
            return None
        return why_empty(outline, self.catalogue)

    def _draft(self, reply: Reply, failures: Failures) -> Draft:
        if reply.cut:
            cut = self._in_full(reply.text)
            return Draft(cut, _CUT, final=self.small and bool(_errors_of(cut, failures)))
        if reply.calls:
            return Draft(None, "No more look-ups are possible.")
        if declines(reply.text):
            fault = "The model finds that the graph cannot answer this."
            return Draft(DECLINE, fault, final=True, declined=True)
        if (sparql := extract_query(reply.text)) is None:
            return Draft(None, "The reply holds no SELECT, ASK, CONSTRUCT or DESCRIBE query.")
        sparql = self._mended(sparql)
        if earlier := set(_errors_of(sparql, failures)) - {_CUT}:
            if not self.small and all(error.startswith(NO_ROWS) for error in earlier):
                return Draft(sparql)
            return Draft(sparql, "The model repeated a query that had failed.", final=True)
        try:
            faults = self._faults(outline_of(sparql)) if self.method.checks else iter(())
            return Draft(sparql, " ".join(islice(faults, MAX_FAULTS)) or None)
        except QueryError as error:
            return Draft(sparql, str(error))

    def _in_full(self, sparql: str) -> str:
        """The prompt left the prefixes out, so supplying them is no repair."""
        return self.notation.for_graph(sparql) if self.method.grounding else sparql

    def _mended(self, sparql: str) -> str:
        if not self.method.repair:
            return self._in_full(sparql)
        for_graph = self.notation.for_graph
        sparql = for_graph(mend_dialect(sparql))
        sparql = for_graph(self.terms.mend(sparql, self.question, guess=self.small))
        if self.small and self._fits(sparql) is False:
            for variants in (with_namesakes(sparql, self.question), with_one_reversed(sparql)):
                if len(fitting := {for_graph(it) for it in variants if self._fits(it)}) == 1:
                    return fitting.pop()
        return sparql

    def _fits(self, sparql: str) -> bool | None:
        """None for a query that does not parse."""
        try:
            outline = outline_of(sparql)
        except QueryError:
            return None
        return not any(
            chain(missing_terms(outline, self.catalogue), misfits(outline, self.catalogue))
        )

    def _faults(self, outline: Outline) -> Iterator[str]:
        yield from missing_terms(outline, self.catalogue, strict=self.small)
        if not outline.patterns and not outline.uses("SERVICE", "DESCRIBE"):
            # Facts in a reply come from the graph, never from the model's own memory.
            yield "The query reads nothing from the graph."
        if self.small:
            yield from misfits(outline, self.catalogue)
            yield from structure_faults(outline)
            yield from Verdict(outline, self.question, self.catalogue).faults()


def found_nothing(failure: Mapping[str, Any]) -> bool:
    return str(failure["error"]).startswith(NO_ROWS)


def _errors_of(sparql: str, failures: Failures) -> list[str]:
    key = canonical(sparql)
    return [failure["error"] or "" for failure in failures if canonical(failure["sparql"]) == key]
