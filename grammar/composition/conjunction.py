"""Adding conditions to a set of things, so that equal meanings get equal trees."""

from collections.abc import Iterable

from ..meaning.nodes import (
    ANYTHING,
    Among,
    AnyOf,
    Compare,
    Condition,
    Contains,
    IsA,
    Not,
    OneOf,
    Related,
    Things,
)
from ..meaning.paths import NO_PATH, SELF, Path, Step

_RANK = {OneOf: 0, Related: 1, IsA: 2, AnyOf: 3, Among: 3, Contains: 4, Compare: 5, Not: 6}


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
    return Things(tuple(sorted(conditions, key=_place)), things.ranking)


def scoped(things: Things) -> Things:
    """The things, shielded so that further conditions do not change who wins a superlative."""
    return Things(things.as_conditions) if things.ranking else things


def _place(condition: Condition) -> tuple[int, Path]:
    rank = _RANK.get(type(condition), len(_RANK))
    return rank, condition.relation if isinstance(condition, Related) else NO_PATH


def _merge(known: Condition, new: Condition) -> Condition | None:
    if not (isinstance(known, Related) and isinstance(new, Related)):
        return None
    if known.relation == new.relation and ANYTHING in (known.target, new.target):
        return new if known.target == ANYTHING else known
    first, second = known.relation, new.relation
    if first.is_choice or second.is_choice or first.start(1) != second.start(1):
        return None
    left, right = after_first_step(known), after_first_step(new)
    if ANYTHING in (left, right):
        return new if left == ANYTHING else known
    # "Sold in Peru in 1999" is one sale. "Sold in Peru and in Chile" is two.
    onward, other = _onward_steps(left), _onward_steps(right)
    if first.length + second.length == 2 or onward is None or other is None or onward & other:
        return None
    return Related(first.start(1), conjoin(left, right.conditions))


def after_first_step(related: Related) -> Things:
    rest = related.relation.after(1)
    return related.target if rest == SELF else Things((Related(rest, related.target),))


def _onward_steps(things: Things) -> set[Step] | None:
    if not all(isinstance(condition, Related | IsA) for condition in things.as_conditions):
        return None
    return {c.relation.first for c in things.conditions if isinstance(c, Related)}
