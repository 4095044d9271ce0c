"""Adding conditions to a set of things, so that equal meanings get equal trees."""

from collections.abc import Iterable

from ..meaning.nodes import (
    AnyOf,
    Compare,
    Condition,
    Contains,
    Extreme,
    IsA,
    Not,
    OneOf,
    Related,
    Relation,
    Step,
    Things,
)

_RANK = {OneOf: 0, Related: 1, IsA: 2, AnyOf: 3, Contains: 4, Compare: 5, Not: 6, Extreme: 7}


def conjoin(things: Things, added: Iterable[Condition]) -> Things:
    conditions = list(things.conditions)
    for condition in added:
        if condition in conditions:
            continue
        for position, known in enumerate(conditions):
            if merged := _merge(known, condition):
                conditions[position] = merged
                break
        else:
            conditions.append(condition)
    return Things(tuple(sorted(conditions, key=_place)))


def scoped(things: Things) -> Things:
    """The things, shielded so that further conditions do not change who wins a superlative."""
    if any(isinstance(condition, Extreme) for condition in things.conditions):
        return Things((AnyOf((things,)),))
    return things


def _place(condition: Condition) -> tuple[int, Relation]:
    return _RANK[type(condition)], condition.relation if isinstance(condition, Related) else ()


def _merge(known: Condition, new: Condition) -> Condition | None:
    if not (isinstance(known, Related) and isinstance(new, Related)):
        return None
    if known.relation == new.relation and Things() in (known.target, new.target):
        return new if known.target == Things() else known
    if len(known.relation) > 1 or len(new.relation) > 1:
        return None
    first, second = known.relation[0], new.relation[0]
    if first[0] != second[0]:
        return None
    left, right = _after_first_step(known), _after_first_step(new)
    if Things() in (left, right):
        return new if left == Things() else known
    # "Sold in Peru in 1999" is one sale. "Sold in Peru and in Chile" is two.
    onward, other = _onward_steps(left), _onward_steps(right)
    if len(first) + len(second) == 2 or onward is None or other is None or onward & other:
        return None
    return Related((first[:1],), conjoin(left, right.conditions))


def _after_first_step(related: Related) -> Things:
    rest = related.relation[0][1:]
    return Things((Related((rest,), related.target),)) if rest else related.target


def _onward_steps(things: Things) -> set[Step] | None:
    if not all(isinstance(condition, Related | IsA) for condition in things.conditions):
        return None
    return {c.relation[0][0] for c in things.conditions if isinstance(c, Related)}
