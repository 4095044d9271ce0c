"""Values that do not compare as they are stored: amounts with units, and years as IRIs."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import pyoxigraph as ox

from ...rdf.terms import XSD, Iri, Literal, Term, local_name
from ...rdf.triple_table import Numbers, distinct, plain_literal
from ..definitions import Condition, Route, Routes, along, joined
from ..draft import MOSTLY, Draft
from ..vocabulary import own_words, vocabularies
from ..walking import merged
from .values import by_kind

_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]+)?"
_AMOUNT = re.compile(rf"({_NUMBER}) ?([^\W\d_]+[²³]?(?:/[^\W\d_]+)?|°[CF]|[%€$£])")
_CURRENCY = re.compile(r"[A-Z]{3}|[%€$£]")
_MOST_UNITS = 12
_PERIOD = re.compile(r".*[/#:_]((?:1[5-9]|2[01])\d\d)(-\d\d(?:-\d\d)?|-?[QHS]\d|[-/]\d{4})?/?")
_ABOUT_TIME = re.compile(r"year|period|time|date|month|quarter|jahr|anno|año|anio", re.IGNORECASE)


def quantity_nodes(draft: Draft) -> None:
    """A node with a number and a unit. All are compared in the unit that most have."""
    numbers, unit_properties = draft.with_role("value"), draft.with_role("unit")
    for prop in draft.link_properties() if numbers and unit_properties else ():
        nodes = distinct(draft.pairs(prop).ends)
        number = next((p for p in numbers if draft.share(nodes, p) > 0.5), None)
        unit = next((p for p in unit_properties if draft.share(nodes, p) > 0.5), None)
        if number is None or unit is None or prop in unit_properties:
            continue
        made = [_quantity(draft, *kind, number, unit) for kind in by_kind(draft, prop)]
        if any(made):
            draft.replace(prop)
            draft.view.plumbing.update((number, unit))


def _quantity(
    draft: Draft, words: list[Literal], routes: Routes, number: str, unit: str
) -> str | None:
    nodes = distinct(draft.walker.pairs(routes).ends)
    used = Counter(draft.pairs(unit).from_(nodes).ends.tolist())
    units = [_term(draft.table.terms[node]) for node, _ in used.most_common(_MOST_UNITS + 1)]
    symbols = [_symbol(draft, term) for term in units]
    factors = _factors(symbols)
    if not factors:
        return None
    stored = joined(routes, (along(number),))
    if len(set(factors)) == 1:
        return draft.derive(_in_unit(words, symbols[0]), stored, "quantities")
    iri, links = draft.new_iri(words), []
    scaled: list[Route] = []
    for term, factor in zip(units, factors, strict=True):
        value = along(number)._replace(formula=f"{{xsd.decimal}}(STR({{0}})) * {factor:f}")
        own = tuple(route.where(Condition(unit, (term,))).then(value) for route in routes)
        scaled += own
        links.append(
            draft.converted(draft.walker.pairs(own), lambda it, by=factor: _times(it.value, by))  # type: ignore[misc]
        )
    draft.extend(iri, tuple(scaled), merged(links), "quantities", is_new=True)
    draft.name(iri, _in_unit(words, symbols[0]))
    return iri


def _term(term: Any) -> Term:
    return plain_literal(term) if type(term) is ox.Literal else Iri(term.value)


def _symbol(draft: Draft, unit: Term) -> str:
    key = local_name(unit.value) if isinstance(unit, Iri) else unit.value
    for vocabulary in vocabularies().values():
        if key in vocabulary.data.get("units", ()):
            return str(vocabulary.data["units"][key])
    return (draft.english(unit.value) if isinstance(unit, Iri) else "") or key


def _factors(symbols: Sequence[str]) -> list[Decimal]:
    """What each unit is in the first. Empty if they are not all multiples of it."""
    if len(set(symbols)) == 1:
        return [Decimal(1)] * len(symbols)
    if not symbols or len(symbols) > _MOST_UNITS:
        return []
    import pint

    registry = pint.get_application_registry()  # type: ignore[no-untyped-call]
    try:
        sizes = [
            [registry.Quantity(n, s).to(symbols[0]).magnitude for n in (0, 1)] for s in symbols
        ]
    except (pint.PintError, ValueError, TypeError, AssertionError):
        return []
    return [] if any(zero for zero, _ in sizes) else [Decimal(f"{one:.12g}") for _, one in sizes]


def _times(text: str, factor: Decimal) -> ox.Literal | None:
    if not re.fullmatch(_NUMBER, text):
        return None
    return ox.Literal(f"{Decimal(text) * factor:f}", datatype=ox.NamedNode(XSD + "decimal"))


def _in_unit(words: list[Literal], symbol: str) -> list[Literal]:
    return [Literal(f"{word.value} ({symbol})", None, word.language) for word in words]


def quantity_texts(draft: Draft) -> None:
    """Texts such as "12 kg" compare as numbers."""
    for prop, samples in draft.profile.samples.items():
        if not draft.view.is_shown(prop) or prop in (*draft.links, *draft.label_properties):
            continue
        if sum(bool(_AMOUNT.fullmatch(it.value)) for it in samples) < MOSTLY * len(samples):
            continue
        found = (_AMOUNT.fullmatch(value.value) for _, value in draft.table.values(prop))
        symbols = [s for s, _ in Counter(match[2] for match in found if match).most_common()]
        if symbols and _are_units(symbols) and (factors := _factors(symbols)):
            _read_amounts(draft, prop, dict(zip(symbols, factors, strict=True)))


def _are_units(symbols: list[str]) -> bool:
    """A house number "12 A" is no current, and "2nd" no amount."""
    known = {s for v in vocabularies().values() for s in v.data.get("units", {}).values()}
    return all(s in known or _CURRENCY.fullmatch(s) for s in symbols) and not all(
        len(s) == 1 and s.isupper() and s not in "WV" for s in symbols
    )


def _read_amounts(draft: Draft, prop: str, factors: dict[str, Decimal]) -> None:
    def convert(text: Any) -> ox.Literal | None:
        match = _AMOUNT.fullmatch(text.value)
        return _times(match[1], factors[match[2]]) if match else None

    formula = '{xsd.decimal}(REPLACE(STR({0}), " ?[^0-9.+-]+$", ""))'
    others = [(symbol, factor) for symbol, factor in factors.items() if factor != 1]
    if others:
        unit = 'REPLACE(STR({0}), "^[0-9.+-]+ ?", "")'
        cases = "".join(f'IF({unit} = "{symbol}", {factor:f}, ' for symbol, factor in others)
        formula += f" * {cases}1{')' * len(others)}"
    if draft.define(prop, (along(prop)._replace(formula=formula),), "amounts in texts", convert):
        draft.view.as_stored[prop] = (along(prop),)
        _add_unit(draft, prop, next(iter(factors)))


def name_unit(draft: Draft, prop: str, nodes: Numbers) -> None:
    """Put the unit of these nodes in the property's name. With several, it is not offered."""
    used = merged(draft.pairs(unit).from_(nodes) for unit in draft.with_role("unit")).ends
    units = [_term(draft.table.terms[unit]) for unit in distinct(used).tolist()]
    if len(units) == 1:
        _add_unit(draft, prop, _symbol(draft, units[0]))
    elif units:
        draft.view.plumbing.add(prop)


def _add_unit(draft: Draft, prop: str, symbol: str) -> None:
    words = _in_unit(draft.labels(prop), symbol)
    description = draft.describe(prop)
    description.labels, description.alternative_labels = [], []
    draft.name(prop, words)


def year_iris(draft: Draft) -> None:
    """A period that is an IRI, such as <http://reference.data.gov.uk/id/year/2010>, is a time."""
    for prop in draft.link_properties():
        periods = _periods(draft, distinct(draft.pairs(prop).ends))
        if not periods or not _ABOUT_TIME.search(f"{periods[0].string} {draft.english(prop)}"):
            continue
        is_date = all(re.fullmatch(r"-\d\d(-\d\d)?", period[2] or "") for period in periods)
        stored = draft.routes(prop)
        time = "[12][0-9][0-9][0-9]" + "-[0-9-]+" * is_date
        part = f'REPLACE(STR({{0}}), "^.*?[/#:_]({time})([-/QHS][^/]*)?/?$", "$1")'
        formula = part if is_date else f"{{xsd.integer}}({part})"
        routes = tuple(Route(route.hops, formula) for route in stored)
        nodes = distinct(draft.pairs(prop).ends)
        if draft.define(prop, routes, "years as IRIs", _date if is_date else _year):
            draft.view.as_stored[prop] = stored
            if not is_date and len(draft.table) >= draft.profile.triples:
                draft.view.years[prop] = {period.string: int(period[1]) for period in periods}
            draft.name(prop, own_words("date" if is_date else "year"), first=not is_date)
            draft.hide_classes(nodes)


def _periods(draft: Draft, nodes: Numbers) -> list[re.Match[str]]:
    """Empty unless every node is one."""
    found = []
    for node in nodes:
        if not (match := _PERIOD.fullmatch(draft.table.iris.get(int(node), ""))):
            return []
        found.append(match)
    return found


def _year(term: Any) -> ox.Literal | None:
    match = _PERIOD.fullmatch(term.value)
    return ox.Literal(match[1], datatype=ox.NamedNode(XSD + "integer")) if match else None


def _date(term: Any) -> ox.Literal | None:
    match = _PERIOD.fullmatch(term.value)
    return ox.Literal(match[1] + match[2], datatype=ox.NamedNode(XSD + "date")) if match else None
