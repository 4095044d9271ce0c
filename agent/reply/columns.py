"""How the numbers of a result are written. The property that a column came from decides."""

import math
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ...grammar.induction.numbers import Numbers, NumberStyle
from ...grammar.language.replies import replies
from ...kg.rdf.terms import XSD, Iri
from ...kg.sparql.editing import split_prologue, term_of
from ...kg.sparql.tokens import Kind, Token
from ..turn_record import Figure

Row = Mapping[str, Mapping[str, Any]]

_NUMBER = re.compile(
    re.escape(XSD)
    + r"(decimal|double|float|\w*[iI]nteger|(unsigned)?([iI]nt|[lL]ong|[sS]hort|[bB]yte))"
)
_WHOLE = re.compile(r"([-+]?\d{1,30})(\.0*)?")
# Functions and casts whose result is of the same kind, and in the same unit, as their argument.
_KEEPING = {"MIN", "MAX", "AVG", "SUM", "SAMPLE", "DISTINCT", "STR", "COALESCE", "ROUND"}
_ARITHMETIC = {"+", "-", "*", "/"}


def number_in(cell: Mapping[str, str]) -> float | None:
    if not _NUMBER.fullmatch(cell.get("datatype", "")):
        return None
    try:
        number = float(cell["value"])
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class Columns:
    """The columns of one query, with the labels of its result."""

    def __init__(
        self,
        numbers: Numbers,
        sparql: str,
        labels: Mapping[str, str],
        language: str,
        figure: Figure | None = None,
        styles: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.labels = labels
        self._sparql = sparql
        self._replies = replies(language)
        self._numbers = numbers
        self._sources: dict[str, NumberStyle | str] = {}
        if figure:
            own = Columns(numbers, figure["sparql"], labels, language)
            self._sources[figure["variable"]] = own.style(figure["variable"])
        self._sources |= {name: NumberStyle(**style) for name, style in (styles or {}).items()}

    def style(self, variable: str, row: Row | None = None) -> NumberStyle:
        """In a row of `?property ?value`, the style is that of the row's property."""
        if variable not in self._sources:
            named = self._of_property(f"variable:{variable}")
            self._sources[variable] = self._source(variable, frozenset()) or named
        source = self._sources[variable]
        if isinstance(source, NumberStyle):
            return source
        return self._of_property(row[source]["value"]) if row and source in row else NumberStyle()

    def text(self, row: Row, variable: str, *, with_unit: bool = False) -> str:
        cell = row.get(variable)
        text = self._replies.value(cell, self.labels)
        if cell is None or number_in(cell) is None:
            return text
        style = self.style(variable, row)
        if not style.grouped and (whole := _WHOLE.fullmatch(cell["value"].strip())):
            return whole[1]
        return f"{text} {style.unit}" if with_unit and style.unit else text

    def _of_property(self, iri: str) -> NumberStyle:
        return self._numbers.style(iri, self._replies.language)

    @cached_property
    def _query(self) -> tuple[dict[str, str], list[Token]]:
        return split_prologue(self._sparql)

    def _source(self, variable: str, seen: frozenset[str]) -> NumberStyle | str | None:
        """The style of what binds the variable, or the variable that holds its property."""
        prefixes, tokens = self._query
        for at, token in enumerate(tokens[2:], 2):
            if token.kind is not Kind.VARIABLE or token.text[1:] != variable:
                continue
            before = tokens[at - 1]
            if before.key == "AS":
                return self._computed(_expression(tokens[: at - 1]), seen | {variable})
            ends_triple = tokens[at + 1 : at + 2] and tokens[at + 1].text in (".", ";", "}", "]")
            if isinstance(term := term_of(before, prefixes), Iri) and tokens[at - 2].text != "^":
                # A value node's rdf:value says nothing; the variable's name may.
                style = self._of_property(term.value)
                return None if term.value.endswith("#value") and not style.unit else style
            if ends_triple and before.kind is Kind.VARIABLE:
                return before.text[1:]
        return None

    def _computed(self, expression: list[Token], seen: frozenset[str]) -> NumberStyle | str | None:
        words = {token.key for token in expression if token.kind is Kind.WORD}
        variables = {token.text[1:] for token in expression if token.kind is Kind.VARIABLE}
        if "COUNT" in words or any(token.text in _ARITHMETIC for token in expression):
            return NumberStyle()
        if "YEAR" in words:
            return NumberStyle("year")
        if words <= _KEEPING and len(variables) == 1 and not variables & seen:
            return self._source(variables.pop(), seen)
        return None


def _expression(before_as: list[Token]) -> list[Token]:
    depth = 0
    for at in range(len(before_as) - 1, -1, -1):
        depth += (before_as[at].text == ")") - (before_as[at].text == "(")
        if depth < 0:
            return before_as[at + 1 :]
    return []
