"""Follow-ups that take back one part of the last question: a number, an order or a condition."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from operator import ne

from ...kg.rdf.terms import XSD, Literal
from ..costs import feature
from ..meaning.nodes import AnyOf, Compare, Condition, IsA, Not, OneOf, Operator, Related, Things
from ..meaning.questions import Order
from ..meaning.trees import find
from .amounts import literal
from .attributes import columns_for
from .composer import Composer
from .constraints import constrain
from .edits import is_one, last_question, substituted
from .nominals import is_count
from .phrases import Attribute, Attributes, Constraint, Degree, Made, Phrase, Sort
from .registry import action
from .sorting import ordered

_TIMES = (XSD + "gYear", XSD + "date")


@action
def new_number(c: Composer, number: Decimal | int | date, operator: str = "") -> Made:
    """No, I meant 50. The comparison stays as it was, unless another is said."""
    for last in last_question(c):
        tests = [
            test
            for test in find(last.meaning, Compare)
            if isinstance(test.value, Literal)
            and (test.value.datatype in _TIMES) != isinstance(number, Decimal)
        ]
        for age, old in enumerate(reversed(tests)):
            # All things have at least none.
            kept = Operator.EQUAL if (old.operator, number) == (">=", 0) else old.operator
            new = Compare(old.measure, Operator(operator or kept), literal(number))
            yield substituted(c, last, old, new), feature("edit.earlier_number", age)
        if isinstance(number, Decimal) and is_count(number) and not operator:
            doubt = feature("edit.earlier_number", bool(tests))
            if last.limit:
                yield replace(last, limit=int(number)), doubt
            elif (ranking := last.head.ranking) and ranking.count:
                yield substituted(c, last, ranking, replace(ranking, count=int(number))), doubt


@action
def new_key(c: Composer, key: Attribute, direction: str = "") -> Made:
    """No, by price. It replaces what the things were sorted or ranked by."""
    for last in last_question(c):
        if last.order:
            descending = (
                direction in ("descending", "z_to_a") if direction else last.order[0].descending
            )
            for table, cost in ordered(c, last, Sort(key, descending)):
                if (first := last.head.ranking) and first.measure == last.order[0].column:
                    first = replace(first, measure=table.order[0].column, highest=descending)
                    table = replace(table, head=table.head.ranked(first))
                yield table, cost
        elif old := last.head.ranking:
            degree = Degree("size", old.highest, count=old.count, skip=old.skip)
            for head, cost in constrain(c, last.head.unranked(), Constraint(key, degree=degree)):
                yield replace(last, head=head), cost


@action
def other_direction(c: Composer) -> Made:
    """The other way round."""
    for last in last_question(c):
        if last.order:
            turned = tuple(Order(order.column, not order.descending) for order in last.order)
            yield replace(last, order=turned), 0.0


@action
def leave_out(c: Composer, things: Phrase) -> Made:
    """Without Spain. Things of the same kind as those listed are left out of the list."""
    for last in last_question(c):
        is_alike = not things.sorts & ~last.head.sorts or (
            things.named and things.sorts & last.head.sorts
        )
        if is_alike and not (is_one(last.head) or last.yes_no or things.open or things.is_bare):
            yield replace(last, head=c.add(last.head, Not(things.things))), 0.0


@action
def the_others(c: Composer, kind: Phrase | None = None) -> Made:
    """Which do not? The condition that was said last is denied, and the others stay."""
    for last in last_question(c):
        said = [k for k in last.head.things.conditions if not isinstance(k, IsA)]
        is_alike = kind is None or (kind.is_bare and kind.sorts & last.head.sorts)
        if said and is_alike and not (last.head.named or last.head.ranking or last.yes_no):
            denied = said[-1]
            opposite = (
                denied.things if isinstance(denied, Not) else Things((Not(Things((denied,))),))
            )
            rest = last.head.keeping(partial(ne, denied))
            if rest.things.conditions:
                yield replace(last, head=c.add(rest, opposite)), 0.0


@action
def add_name(c: Composer, new: Phrase) -> Made:
    """And also Italy. It joins the name of its kind, and does not take its place."""
    for last in last_question(c):
        for things in find(last.meaning, Things):
            is_named = isinstance(things.only, OneOf) and things != new.things
            if is_named and c.world.sorts(things) & new.sorts and not last.describes:
                yield substituted(c, last, things, Things((AnyOf((things, new.things)),))), 0.0


@action
def anywhere(c: Composer) -> Made:
    """And in the world? The condition that names a place is dropped."""

    def names_no_place(condition: Condition) -> bool:
        if not isinstance(condition, Related) or not isinstance(condition.target.only, OneOf):
            return True
        return not c.world.sorts(condition.target) & c.world.kinds.places

    for last in last_question(c):
        head = last.head.keeping(names_no_place)
        if head != last.head and head.things.conditions:
            yield replace(last, head=head), 0.0


@action
def fewer_columns(c: Composer, columns: Attributes) -> Made:
    """Remove the price. Only a column that is shown can go, and one must stay."""
    for last in last_question(c):
        named = [{found.column for found in columns_for(c, a, last.head)} for a in columns]
        kept = tuple(k for k in last.columns if not any(k in senses for senses in named))
        if kept and len(kept) == len(last.columns) - len(columns):
            yield replace(last, columns=kept), 0.0
