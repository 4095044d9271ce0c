"""Facts about meaning trees and types that decide how they are best said."""

from collections.abc import Iterator
from itertools import islice

from ...kg.rdf.terms import Literal, Term
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Among,
    AnyOf,
    Compare,
    Condition,
    Expression,
    Function,
    IsA,
    OneOf,
    Operator,
    Related,
    Things,
    Value,
    split,
)
from ..meaning.paths import SELF, Path, inverse, unchecked
from ..schema.sorts import Schema, Sorts

# Stands for the thing that a column starts from: "the rivers that flow through that state".
THAT_ONE = Things((OneOf(()),))

_SERIAL = 5


def named(things: Things) -> tuple[Term, ...]:
    return things.only.terms if isinstance(things.only, OneOf) else ()


def simplified(things: Things) -> Things:
    """The same set, in the shape that takes the fewest words."""
    conditions = tuple(c for condition in things.conditions for c in _simplified(condition))
    measured = (
        things.ranking
        and isinstance(things.ranking.measure, Value)
        and things.ranking.measure.path.length > 1
    )
    known = (
        (*conditions, Related(unchecked(things.ranking.measure.path)))
        if things.ranking and measured
        else conditions
    )
    if any(isinstance(condition, IsA) for condition in conditions):
        known += tuple(Related(path, THAT_ONE) for path in _counted_above_none(things))
    conditions = tuple(c for c in conditions if not _is_implied(c, known))
    match conditions:
        case (Among(only),) if not (only.ranking and things.ranking):
            return simplified(only.ranked(only.ranking or things.ranking))
    return Things(conditions, things.ranking)


def _counted_above_none(things: Things) -> Iterator[Path]:
    """To have the most books, or more than two, is to have a book."""
    measures = [things.ranking.measure] if things.ranking and things.ranking.highest else []
    for condition in things.conditions:
        match condition:
            case Compare(measure, Operator.GREATER, Literal()):
                measures.append(measure)
    for measure in measures:
        if measure.function is Function.COUNT and measure.path.steps:
            yield unchecked(measure.path)


def _is_implied(condition: Condition, conditions: tuple[Condition, ...]) -> bool:
    """To have a capital in Europe is to have a capital."""
    match condition:
        case Related(path, Things((), None)) if not path.is_choice:
            return any(
                other != condition
                and all(longer.start(path.length) == path for longer in other.relation.options)
                for other in conditions
                if isinstance(other, Related)
            )
    return False


def _simplified(condition: Condition) -> tuple[Condition, ...]:
    match condition:
        case Related(relation, target) if relation == SELF:
            return (Among(target),)
        case Related(relation, Things(tests, None)) if len(tests) == 1:
            match tests[0]:
                case Compare(measure, operator, value) if measure == ITSELF:
                    return (Compare(Value(relation), operator, value),)
        case AnyOf(options):
            if all(map(named, options)):
                return (OneOf(tuple(term for option in options for term in named(option))),)
            links = [c for o in options for c in o.conditions if isinstance(c, Related)]
            alike = len({link.relation for link in links}) == 1 and len(links) == len(options)
            if alike and all(o.only for o in options):
                targets = tuple(link.target for link in links)
                if all(map(named, targets)):
                    return (Related(links[0].relation, simplified(Things((AnyOf(targets),)))),)
    return (condition,)


def reached_by(things: Things, column: Expression) -> Things:
    """A column's values over all the things, as a set of their own."""
    relation, target, value = split(column.path)
    if relation != SELF:
        things = Things((Related(inverse(relation), things),))
    if target != ANYTHING:
        closed = (Among(things),) if relation == SELF else things.conditions
        things = Things((*closed, *target.conditions), target.ranking)
    return things if value == SELF else Things((Related(inverse(value), things),))


def is_sayable(schema: Schema, iri: str) -> bool:
    """Whether a class is about the subject and has a name, unlike "Area108497294"."""
    description = schema.profile.descriptions.get(iri)
    has_name = bool(description and description.labels) or not iri[-_SERIAL:].isdigit()
    return has_name and schema.is_shown(iri)


def main_classes(schema: Schema, sorts: Sorts) -> tuple[str, ...]:
    """The narrowest class that all things of these sorts belong to, or else two that share them."""
    classes = list(islice((c for c in schema.terms(sorts) if is_sayable(schema, c)), 13))
    if sorts & ~schema.nodes or not 0 < len(classes) <= 12:
        return ()
    for candidate in sorted(classes, key=schema.size):
        if all(other == candidate or schema.includes(candidate, other) for other in classes):
            return (candidate,)
    described = schema.profile.descriptions
    parents = [p for c in classes if c in described for p in described[c].parents]
    for candidate in sorted({*classes, *parents}, key=lambda c: (schema.members(c).bit_count(), c)):
        if is_sayable(schema, candidate) and {*classes} <= {*schema.descendants(candidate)}:
            return (candidate,)
    widest = [c for c in classes if not any(schema.is_wider(other, c) for other in classes)]
    return tuple(sorted(widest, key=schema.size, reverse=True)) if len(widest) <= 2 else ()
