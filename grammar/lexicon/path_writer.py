"""Writing a path as `path_reader` reads it."""

import re
from collections.abc import Mapping

from ...kg.rdf.terms import Iri, Literal, Term
from ...kg.sparql.prefixes import shorten
from ..meaning.formulas import Formula, formula_of
from ..meaning.nodes import (
    ANYTHING,
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    IsA,
    Not,
    OneOf,
    Operand,
    Related,
    Things,
    Where,
)
from ..meaning.paths import Leg, Path, Repeat, Step
from .graph_terms import plain_datatype
from .path_reader import OPERATIONS, SELF_NAME

_SIGNS = {operation: sign for sign, operation in OPERATIONS.items()}


class PathWriter:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes

    def path(self, path: Path) -> str:
        match path.sequences:
            case ((Step(prop, False),),) if formula := formula_of(prop):
                return self._formula(formula)
            case ((Repeat(again),), ()):
                return self._repeated(again, "*")
        return "|".join(map(self._sequence, path.sequences))

    def classes(self, classes: tuple[str, ...]) -> str:
        return "|".join(shorten(iri, self._prefixes) for iri in classes)

    def value(self, value: Term) -> str:
        if isinstance(value, Iri):
            return shorten(value.value, self._prefixes)
        if value.datatype and value.datatype == plain_datatype(value.value):
            return value.value
        quoted = '"' + re.sub(r'(["\\])', r"\\\1", value.value) + '"'
        if value.language:
            return f"{quoted}@{value.language}"
        return f"{quoted}^^{shorten(value.datatype, self._prefixes)}" if value.datatype else quoted

    def _sequence(self, legs: tuple[Leg, ...]) -> str:
        text = ""
        for leg in legs:
            # Brackets side by side are read as one leg.
            joined = not text or (isinstance(leg, Where) and not text.endswith("]"))
            text += ("" if joined else "/") + self._leg(leg)
        return text or SELF_NAME

    def _leg(self, leg: Leg) -> str:
        if isinstance(leg, Step):
            formula = formula_of(leg.property)
            name = f"({self._formula(formula)})" if formula else self.value(Iri(leg.property))
            return "^" * leg.inverse + name
        if isinstance(leg, Repeat):
            return self._repeated(leg.path, "+")
        assert isinstance(leg, Where)
        return self._brackets(leg.things)

    def _repeated(self, path: Path, sign: str) -> str:
        return self.path(path) + sign if path.is_step else f"({self.path(path)}){sign}"

    def _brackets(self, things: Things) -> str:
        return "".join(f"[{self._condition(condition)}]" for condition in things.conditions)

    def _condition(self, condition: Condition) -> str:
        if test := self._test(condition):
            return f"{SELF_NAME} {test}"
        match condition:
            case IsA(classes):
                return f"a {self.classes(classes)}"
            case Not(things) if things.only:
                return f"not {self._condition(things.only)}"
            case Not(things):
                return f"not {self._brackets(things)}"
            case Related(path, target) if target.only and (test := self._test(target.only)):
                return f"{self.path(path)} {test}"
            case Related(path, target):
                text = self.path(path)
                is_compound = path.is_choice and target != ANYTHING
                return (f"({text})" if is_compound else text) + self._brackets(target)
        raise ValueError(f"A lexicon has no notation for {condition}.")

    def _test(self, condition: Condition) -> str:
        match condition:
            case OneOf(values):
                return f"= {'|'.join(map(self.value, values))}"
            case Not(Things((OneOf(values),))):
                return f"!= {'|'.join(map(self.value, values))}"
            case Compare(_, operator, Literal() as value):
                return f"{operator} {self.value(value)}"
        return ""

    def _formula(self, formula: Formula) -> str:
        if isinstance(formula, Aggregate):
            return f"{formula.function}({self.path(formula.path)})"
        left, right = self._operand(formula.left), self._operand(formula.right)
        return f"{left} {_SIGNS[formula.operation]} {right}"

    def _operand(self, operand: Operand) -> str:
        if isinstance(operand, Literal):
            return operand.value
        if isinstance(operand, Arithmetic):
            return f"({self._formula(operand)})"
        return self._formula(operand) if isinstance(operand, Aggregate) else self.path(operand.path)
