"""Conditions in the few forms that the compiler writes, and which of them find their own things."""

from decimal import Decimal
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

from ...kg.rdf.terms import Literal
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    Aggregate,
    Among,
    AnyOf,
    Compare,
    Condition,
    Function,
    Not,
    OneOf,
    Operator,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Summary,
    Things,
    Value,
    Where,
    binds,
    is_filter,
    narrowed,
)
from ..meaning.paths import Path, either
from ..meaning.trees import find
from ..schema.sorts import Schema

TESTS = dict(zip(Operator, (eq, ne, lt, le, gt, ge), strict=True))


@lru_cache(10_000)
def lowered(things: Things) -> Things:
    conditions = (c for condition in things.conditions for c in _lowered(condition))
    return Things(tuple(dict.fromkeys(conditions)), things.ranking)


def _lowered(condition: Condition) -> tuple[Condition, ...]:
    match condition:
        case RelatedToAll(relation, target):
            reached = Aggregate(Function.COUNT, Value(narrowed(relation, target)))
            enough = Compare(reached, Operator.EQUAL, Summary(target, COUNT))
            return (*_lowered(Related(relation, target)), enough)
        case RelatedOnlyTo(relation, target):
            others = Related(relation, Things((Not(target),)))
            return (*_lowered(Related(relation, target)), Not(Things((others,))))
        case Related(relation, target) if any(not option.steps for option in relation.options):
            # An option that stays where it is says that the thing is among the target.
            moving = either(option for option in relation.options if option.steps)
            options = [Things((Related(moving, target),))] if moving else []
            for option in (option for option in relation.options if not option.steps):
                checks = (leg.things for leg in option.legs if isinstance(leg, Where))
                options.append(Things(tuple(c for t in (*checks, target) for c in t.as_conditions)))
            return _lowered(AnyOf(tuple(options)))
        case AnyOf((only,)) | Among(only) if not only.ranking:
            return lowered(only).conditions
        case AnyOf(options) if all(isinstance(option.only, OneOf) for option in options):
            # Virtuoso finds nothing in a UNION of VALUES.
            return (OneOf(tuple(term for named in find(options, OneOf) for term in named.terms)),)
    return (condition,)


def is_retraced(condition: Condition, conditions: list[Condition]) -> bool:
    """Whether it only asks for a step that another condition takes too. Both would multiply."""
    if not (isinstance(condition, Related) and condition.relation.is_step):
        return False
    others = (it.relation for it in conditions if isinstance(it, Related) and it != condition)
    return condition.target == ANYTHING and any(
        not path.is_choice and path.legs[:1] == condition.relation.legs for path in others
    )


def may_be_zero(compare: Compare) -> bool:
    """False if it tests a count in a way that a count of none fails."""
    if compare.measure.function is not Function.COUNT or not isinstance(compare.value, Literal):
        return True
    return bool(TESTS[compare.operator](0, Decimal(compare.value.value)))


def yields(condition: Condition) -> bool:
    """Whether its patterns bind the thing, so that they may come first in a group."""
    match condition:
        case AnyOf():
            return not is_filter(condition)
        case Among():
            return True
        case Compare(measure):
            if isinstance(measure, Aggregate):
                is_required = measure.function is not Function.COUNT or not may_be_zero(condition)
                return is_required and isinstance(measure.of, Value) and _moves(measure.path)
            return isinstance(measure, Value) and _moves(measure.path)
    return binds(condition)


def _moves(path: Path) -> bool:
    return all(option.steps for option in path.options)


def is_single_valued(schema: Schema, path: Path) -> bool:
    """Whether the counts of the whole graph prove that a thing reaches one other at most."""
    if path.repeats or path.is_choice or schema.profile.sampled:
        return False
    return all(
        (used := schema.profile.properties.get(step.property))
        and used.triples == (used.distinct_objects if step.inverse else used.distinct_subjects)
        for step in path.steps
    )
