"""The lines of orders and invoices: what they earn, and how much they sell."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from math import prod

import numpy as np
import pyoxigraph as ox

from ...rdf.terms import XSD
from ...rdf.triple_table import Numbers, distinct
from ..definitions import Condition, Hop, Route, along, joined
from ..draft import MOSTLY, Draft
from ..view import Shortcut
from ..vocabulary import own_words
from ..walking import Pairs
from .statements import called

_IDIOM = "order lines"
_MOST_STEPS = 3
_Steps = tuple[tuple[str, bool], ...]


def order_lines(draft: Draft) -> None:
    """A line has a quantity and a unit price, and belongs to an order and to a product."""
    for iri, class_ in draft.profile.classes.items():
        own = tuple(p for p in class_.properties if draft.view.is_shown(p) and p not in draft.links)
        quantity = called(draft, own, "quantity")
        if not quantity or class_.naming or not (price := called(draft, own, "unit_price")):
            continue
        lines = draft.instances(iri)
        ways = list(_outward(draft, lines, ()))
        orders = [way for way in ways if len(way) == 1 and _is_order(draft, lines, way)]
        if len(orders) != 1 or draft.share(lines, quantity, price) < MOSTLY:
            continue
        date = _date(draft, lines, orders[0])
        dimensions = [way[0][0] for way in ways if len(way) == 1 and not way[0][1]]
        sold = draft.derive(own_words("units_sold"), (along(quantity),), _IDIOM)
        revenue = _revenue(draft, lines, price, quantity, called(draft, own, "discount"))
        for measure in filter(None, (sold, revenue)):
            draft.view.measures[measure] = [*dimensions, *filter(None, [date])]
            draft.view.additive.add(measure)
            draft.view.sales.add(measure)
            draft.view.redundant.add(measure)
            for way in ways:
                back = ((prop, not inverse) for prop, inverse in reversed(way))
                draft.view.shortcuts.append(Shortcut(measure, (*back, (measure, False))))
        return


def _outward(draft: Draft, nodes: Numbers, way: _Steps) -> Iterator[_Steps]:
    """The ways to things that a line has one of: its product, and that product's category."""
    for prop in draft.link_properties() if len(way) < _MOST_STEPS else ():
        for inverse in (False, True)[: 1 if way else 2]:
            pairs = (draft.pairs(prop).turned() if inverse else draft.pairs(prop)).from_(nodes)
            is_single = MOSTLY * len(nodes) <= len(distinct(pairs.starts)) == pairs.size
            if is_single and not np.isin(pairs.ends, nodes).any():
                yield (longer := (*way, (prop, inverse)))
                yield from _outward(draft, distinct(pairs.ends), longer)


def _reached(draft: Draft, lines: Numbers, way: _Steps) -> Numbers:
    return distinct(draft.walker.pairs(draft.view.along(way)).from_(lines).ends)


def _is_order(draft: Draft, lines: Numbers, way: _Steps) -> bool:
    names = {word.value.lower() for word in own_words("order")}
    classes = draft.classes_of(_reached(draft, lines, way))
    return any(draft.english(iri).removesuffix("s") in names for iri in classes)


def _date(draft: Draft, lines: Numbers, to_order: _Steps) -> str | None:
    own = tuple(draft.properties_of(_reached(draft, lines, to_order)))
    if not (date := called(draft, own, "order_date")):
        return None
    routes = joined(draft.view.along(to_order), draft.routes(date))
    if iri := draft.derive([*own_words("date"), *draft.labels(date)], routes, _IDIOM):
        draft.view.redundant.add(iri)
    return iri


def _revenue(draft: Draft, lines: Numbers, price: str, quantity: str, discount: str) -> str | None:
    """A discount must be a fraction that every line has: any other could mean several things."""
    factors = [_numbers(draft, lines, prop) for prop in (price, quantity)]
    formula, tests = "{xsd.decimal}({0}) * {xsd.decimal}({1})", [Condition(quantity)]
    if discount:
        cuts = _numbers(draft, lines, discount)
        if len(cuts) < len(lines) or max(cuts.values()) >= 1:
            return None
        factors.append({line: 1 - cut for line, cut in cuts.items()})
        formula, tests = formula + " * (1 - {xsd.decimal}({2}))", [Condition(discount), *tests]
    priced = [line for line in factors[0] if line in factors[1]]
    if not priced:
        return None
    decimal = ox.NamedNode(XSD + "decimal")
    amounts = (prod(factor[line] for factor in factors) for line in priced)
    ends = [draft.number(ox.Literal(f"{amount:f}", datatype=decimal)) for amount in amounts]
    route = Route((Hop(conditions=tuple(tests)), Hop(price)), formula)
    iri = draft.new_iri(words := own_words("revenue"))
    draft.extend(iri, (route,), Pairs.of(np.array(priced), np.array(ends)), _IDIOM, is_new=True)
    draft.name(iri, words)
    return iri


def _numbers(draft: Draft, lines: Numbers, prop: str) -> dict[int, Decimal]:
    found = {}
    for line, value in zip(*map(np.ndarray.tolist, draft.pairs(prop).from_(lines)), strict=True):
        with suppress(InvalidOperation):
            if (number := Decimal(draft.table.terms[value].value)).is_finite():
                found[line] = number
    return found
