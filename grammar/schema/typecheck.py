"""The type of each value in a meaning, and whether a meaning fits the graph's profile."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import XSD, Literal
from ..meaning.nodes import (
    Aggregate,
    Among,
    AnyOf,
    Arithmetic,
    At,
    Compare,
    Converted,
    DatePart,
    Elapsed,
    Function,
    IsA,
    Not,
    Operand,
    Operation,
    Operator,
    Period,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Summary,
    Things,
    Value,
    Where,
    aggregates,
    narrowed,
)
from ..meaning.paths import Path, Step, inverse
from ..meaning.questions import Groups, Meaning, Rows, Totals
from ..meaning.trees import find
from .sorts import Schema
from .values import ValueKind, ValueType

NUMBER = ValueType(ValueKind.NUMBER, frozenset([XSD + "decimal"]))
YEAR = ValueType(ValueKind.YEAR, frozenset([XSD + "integer"]))
TEXT = ValueType(ValueKind.TEXT, frozenset([XSD + "string"]))
DATE = ValueType(ValueKind.DATE, frozenset([XSD + "date"]))
DURATION = ValueType(ValueKind.DURATION, frozenset([XSD + "duration"]))

_TIMES = {ValueKind.DATE, ValueKind.YEAR}
_AMOUNTS = {ValueKind.NUMBER, ValueKind.YEAR, ValueKind.DURATION}
_LITERALS = {XSD + "gYear": YEAR, XSD + "date": DATE}
_LITERALS |= dict.fromkeys((XSD + "duration", XSD + "dayTimeDuration"), DURATION)

# None is the type of nodes.
Type = ValueType | None


def type_of_path(schema: Schema, path: Path, start: Type = None) -> Type:
    if not path.steps:
        return start
    known = schema.value_types
    found = [
        known[s.property] for s in sorted(path.last_steps) if not s.inverse and s.property in known
    ]
    return reduce(or_, found) if found else None


def type_of_things(schema: Schema, things: Things) -> Type:
    for condition in things.conditions:
        found: list[Type] = []
        match condition:
            case Related(relation) | RelatedToAll(relation) | RelatedOnlyTo(relation):
                found = [type_of_path(schema, inverse(relation))]
            case Among(inner):
                found = [type_of_things(schema, inner)]
            case AnyOf(options):
                found = [type_of_things(schema, option) for option in options]
        if types := [one for one in found if one]:
            return reduce(or_, types)
    return None


def type_of(schema: Schema, operand: Operand, own: Type = None) -> Type:
    """`own` is the type of the thing that the expression is asked of."""
    match operand:
        case Literal(_, datatype):
            return _LITERALS.get(datatype or "", NUMBER)
        case Value(path):
            return type_of_path(schema, path, own)
        case At(way, of):
            return type_of(schema, of, type_of_path(schema, way, own))
        case Summary(things, figure):
            return type_of(schema, figure, type_of_things(schema, things))
        case Aggregate(function, of) if function is not Function.COUNT:
            return type_of(schema, of, own)
        case DatePart(Period.YEAR | Period.DECADE):
            return YEAR
        case DatePart(Period.MONTH):
            return TEXT
        case DatePart(Period.DAY):
            return DATE
        case Arithmetic(Operation.PLUS | Operation.MINUS | Operation.GAP, left):
            found = type_of(schema, left, own)
            return DURATION if found and found.kind is ValueKind.DURATION else NUMBER
    return NUMBER


def type_faults(schema: Schema, meaning: Meaning) -> list[str]:
    """Why the meaning cannot be asked of this graph; nothing if it can."""
    profile, own = schema.profile, type_of_things(schema, meaning.things)
    faults = list(_faults(schema, meaning.things, None))
    asked = [*meaning.columns]
    if isinstance(meaning, Rows | Groups):
        asked += [order.column for order in meaning.order]
    if isinstance(meaning, Totals | Groups):
        figures = meaning.figures if isinstance(meaning, Groups) else meaning.columns
        faults += ["A figure about many things must aggregate."] * (
            not all(map(aggregates, figures))
        )
    if isinstance(meaning, Groups):
        ranked = Things(meaning.tests, meaning.ranking)
        faults += _faults(schema, ranked, own)
    faults += [fault for one in asked for fault in _operand_faults(schema, one, own)]
    if not profile.sampled:
        properties = {step.property for step in find(meaning, Step)} - profile.properties.keys()
        faults += [f"The graph does not use the property {iri}." for iri in sorted(properties)]
        for kind in find(meaning, IsA):
            known = (c in profile.descriptions or schema.members(c) for c in kind.classes)
            if not any(known) and UNTYPED not in kind.classes:
                faults.append(f"The graph has no class {kind.classes[0]}.")
    return faults


def _faults(schema: Schema, things: Things, own: Type) -> Iterator[str]:
    own = own or type_of_things(schema, things)
    for condition in things.conditions:
        match condition:
            case Related(path, target) | RelatedToAll(path, target) | RelatedOnlyTo(path, target):
                yield from _operand_faults(schema, Value(narrowed(path, target)), own)
            case Not(inner) | Among(inner):
                yield from _faults(schema, inner, own)
            case AnyOf(options):
                yield from (fault for option in options for fault in _faults(schema, option, own))
            case Compare(left, operator, right):
                yield from _operand_faults(schema, left, own)
                yield from _operand_faults(schema, right, own)
                kinds = {_kind(schema, side, own) for side in (left, right)}
                is_ordering = operator not in (Operator.EQUAL, Operator.UNEQUAL)
                fit = kinds <= _TIMES or kinds <= {ValueKind.NUMBER, ValueKind.YEAR}
                if not (fit or len(kinds) == 1) or (is_ordering and None in kinds):
                    yield "The two sides of a comparison are not of one kind."
    if ranking := things.ranking:
        for part in (ranking.measure, *ranking.per):
            yield from _operand_faults(schema, part, own)
        if _kind(schema, ranking.measure, own) is None:
            yield "Only values can be ranked."


def _operand_faults(schema: Schema, operand: Operand, own: Type) -> Iterator[str]:
    parts: list[Operand] = []
    allowed: set[ValueKind] | None = _AMOUNTS
    match operand:
        case Value(path):
            for legs in path.sequences:
                for at, leg in enumerate(legs):
                    if isinstance(leg, Where):
                        reached = type_of_path(schema, Path.of(*legs[:at]), own)
                        yield from _faults(schema, leg.things, reached)
        case At(way, of):
            yield from _operand_faults(schema, Value(way), own)
            yield from _operand_faults(schema, of, type_of_path(schema, way, own))
        case Summary(things, figure):
            yield from _faults(schema, things, None)
            yield from _operand_faults(schema, figure, type_of_things(schema, things))
        case Aggregate(function, of):
            parts = [of]
            if function not in (Function.SUM, Function.AVERAGE):
                allowed = None if function is Function.COUNT else set(ValueKind)
        case Arithmetic(_, left, right):
            parts = [left, right]
        case Converted(of):
            parts = [of]
        case DatePart(period, of):
            by_year = period in (Period.YEAR, Period.DECADE, Period.CENTURY)
            parts, allowed = [of], _TIMES if by_year else {ValueKind.DATE}
        case Elapsed(period, start, end):
            parts = [start, end] if end else [start]
            allowed = _TIMES if period is Period.YEAR else {ValueKind.DATE}
    for part in parts:
        yield from _operand_faults(schema, part, own)
        if allowed and _kind(schema, part, own) not in allowed:
            yield f"{type(operand).__name__} is put to values of the wrong kind."


def _kind(schema: Schema, operand: Operand, own: Type) -> ValueKind | None:
    found = type_of(schema, operand, own)
    return found.kind if found else None
