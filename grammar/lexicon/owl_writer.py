"""Paths and sets of things as OWL and SHACL expressions in Turtle, which `references` reads."""

from collections.abc import Iterable, Mapping
from itertools import count

from ...kg.rdf.terms import XSD, Iri, Literal, Term, write_term
from ...kg.sparql.prefixes import shorten
from ..meaning.formulas import formula_of
from ..meaning.nodes import (
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    IsA,
    Not,
    OneOf,
    Operand,
    Operator,
    Related,
    Things,
    Where,
)
from ..meaning.paths import Leg, Path, Repeat, Step
from .lemon_terms import FACETS, OPERATIONS

_FACET_NAMES = {operator: name for name, operator in FACETS.items()}
_OPERATION_NAMES = {operation: name for name, operation in OPERATIONS.items()}


class OwlWriter:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes
        self._numbers = count(1)
        self._axioms: list[list[str]] = []

    def take_axioms(self) -> list[list[str]]:
        """The statements that the expressions since the last call depend on, each in lines."""
        axioms, self._axioms = self._axioms, []
        return axioms

    def path(self, path: Path) -> str:
        options = [self._sequence(legs) for legs in path.sequences]
        return f"[ sh:alternativePath {_list(options)} ]" if path.is_choice else options[0]

    def things(self, things: Things) -> str:
        parts = [self._condition(condition) for condition in things.conditions] or ["owl:Thing"]
        return f"[ owl:intersectionOf {_list(parts)} ]" if parts[1:] else parts[0]

    def classes(self, classes: tuple[str, ...]) -> str:
        names = [self.term(Iri(iri)) for iri in classes] or ["owl:Thing"]
        return f"[ owl:unionOf {_list(names)} ]" if names[1:] else names[0]

    def term(self, term: Term) -> str:
        return shorten(term.value, self._prefixes) if isinstance(term, Iri) else write_term(term)

    def _sequence(self, legs: tuple[Leg, ...]) -> str:
        parts = [*map(self._leg, legs)] or ["[ sh:zeroOrOnePath owl:bottomObjectProperty ]"]
        return f"[ owl:propertyChainAxiom {_list(parts)} ]" if parts[1:] else parts[0]

    def _leg(self, leg: Leg) -> str:
        if isinstance(leg, Step):
            formula = formula_of(leg.property)
            name = f"[ sh:values {self._operand(formula)} ]" if formula else None
            name = name or self.term(Iri(leg.property))
            return f"[ owl:inverseOf {name} ]" if leg.inverse else name
        if isinstance(leg, Repeat):
            return f"[ sh:oneOrMorePath {self.path(leg.path)} ]"
        assert isinstance(leg, Where)
        # A chain holds only properties, so the condition becomes one that leads nowhere else.
        name, class_ = f"_:where{next(self._numbers)}", self.things(leg.things)
        restriction = ["[] a owl:Restriction", f"owl:onProperty {name}", "owl:hasSelf true"]
        self._axioms.append([*restriction, f"owl:equivalentClass {class_}"])
        return name

    def _operand(self, operand: Operand) -> str:
        if isinstance(operand, Literal):
            return write_term(operand)
        if isinstance(operand, Arithmetic):
            parts = _list(map(self._operand, (operand.left, operand.right)))
            return f"[ sparql:{_OPERATION_NAMES[operand.operation]} {parts} ]"
        values = f"[ sh:path {self.path(operand.path)} ]"
        return f"[ sh:{operand.function} {values} ]" if isinstance(operand, Aggregate) else values

    def _condition(self, condition: Condition) -> str:
        match condition:
            case IsA(classes):
                return self.classes(classes)
            case OneOf(terms):
                return f"[ owl:oneOf {_list(map(self.term, terms))} ]"
            case Not(things):
                return f"[ owl:complementOf {self.things(things)} ]"
            case Compare(_, Operator.UNEQUAL, Literal() as value):
                return f"[ owl:datatypeComplementOf [ owl:oneOf ( {write_term(value)} ) ] ]"
            case Compare(_, operator, Literal() as value):
                datatype = self.term(Iri(value.datatype or XSD + "string"))
                facet = f"[ xsd:{_FACET_NAMES[operator]} {write_term(value)} ]"
                return f"[ owl:onDatatype {datatype} ; owl:withRestrictions ( {facet} ) ]"
            case Related(path, Things((OneOf((only,)),))):
                return self._restriction(path, f"owl:hasValue {self.term(only)}")
            case Related(path, target):
                return self._restriction(path, f"owl:someValuesFrom {self.things(target)}")
        raise ValueError(f"A lexicon has no notation for {condition}.")

    def _restriction(self, path: Path, values: str) -> str:
        return f"[ a owl:Restriction ; owl:onProperty {self.path(path)} ; {values} ]"


def _list(items: Iterable[str]) -> str:
    return f"( {' '.join(items)} )"
