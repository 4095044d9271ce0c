"""What the view adds to a meaning just before it is compiled."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...kg.names.blank_nodes import blank_name, is_blank
from ...kg.rdf.terms import Iri, Literal, Term
from ...kg.view.view import AS_STORED, View
from ...kg.view.vocabulary import has_role
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    AnyOf,
    Compare,
    DatePart,
    Expression,
    Function,
    Not,
    OneOf,
    Period,
    Ranking,
    Related,
    Things,
    Value,
    narrowed,
)
from ..meaning.paths import SELF, Leg, Path, Step, chain, inverse, repeated
from ..meaning.questions import Groups, Meaning, Rows, Totals, Whether
from ..meaning.trees import find, rewrite, substitute
from .rewriting import TESTS

_MOST_YEARS = 30


def as_queried(meaning: Meaning, view: View) -> Meaning:
    if any(is_blank(term.value) for named in find(meaning, OneOf) for term in named.terms):
        meaning = rewrite(meaning, _by_name)
    if (view.transitive or view.upward) and isinstance(meaning, Whether):
        meaning = rewrite(meaning, lambda node: _at_any_level(node, view))
    if view.years:
        meaning = _years_by_name(meaning, view)
    if view.broader:
        meaning = _with_narrower(meaning, view)
    if view.totals or view.unplaced:
        meaning = _without_totals(meaning, view)
    return _shown_as_stored(meaning, view) if view.as_stored else meaning


def _by_name(node: Any) -> AnyOf | None:
    """A query cannot name a blank node, only describe it."""
    if not isinstance(node, OneOf):
        return None
    blank = [term for term in node.terms if isinstance(term, Iri) and is_blank(term.value)]
    others = tuple(term for term in node.terms if term not in blank)
    names = (blank_name(term.value).items() for term in blank)
    options = [
        Things(tuple(Related(Path.along(p), Things((OneOf((value,)),))) for p, value in name))
        for name in names
    ]
    return AnyOf((*options, *[Things((OneOf(others),))] * bool(others))) if blank else None


def _years_by_name(meaning: Meaning, view: View) -> Meaning:
    """A test of a year that is an IRI lists the IRIs that pass, which stores look up at once."""

    def named(node: Any) -> Related | None:
        if not isinstance(node, Related) or not node.relation.steps or node.relation.is_choice:
            return None
        *way, last = node.relation.legs
        if not isinstance(last, Step) or last.inverse or last.property not in view.years:
            return None
        years = view.years[last.property].items()
        iris = tuple(Iri(iri) for iri, year in years if _passes(year, node.target))
        if not 0 < len(iris) <= _MOST_YEARS:
            return None
        return Related(Path.of(*way, Step(last.property + AS_STORED)), Things((OneOf(iris),)))

    return rewrite(meaning, named)


def _passes(year: int, tests: Things) -> bool:
    """False too for any test that is not a plain comparison with a year."""
    return (
        tests != ANYTHING
        and not tests.ranking
        and all(
            isinstance(test, Compare)
            and test.measure == ITSELF
            and isinstance(test.value, Literal)
            and test.value.value.isdigit()
            and TESTS[test.operator](year, int(test.value.value))
            for test in tests.conditions
        )
    )


def _at_any_level(node: Any, view: View) -> Path | None:
    """A part of a part is a part, so "no" would be wrong."""
    if not isinstance(node, Path):
        return None
    prop = node.first.property if node.is_step else ""
    is_part = any(prop == it for it, _ in view.upward) and not has_role(prop, "broader")
    holds_on = is_part or prop in view.transitive
    return repeated(node) if holds_on and view.can_repeat(prop) else node


def broad_categories(meaning: Meaning, view: View) -> list[tuple[Term, str]]:
    """The named categories that stand for their narrower ones too, each with the property that
    leads up to them."""
    links = [(it.relation, it.target) for it in find(meaning, Related)]
    links += [(inverse(column.path), meaning.things) for column in meaning.columns]
    return [
        (term, broader)
        for path, target in links
        if (broader := _broader(path, target, meaning, view))
        for term in _named(target)
    ]


def _named(things: Things) -> tuple[Term, ...]:
    for condition in things.conditions:
        if isinstance(condition, OneOf):
            return condition.terms
        if isinstance(condition, AnyOf) and all(map(_named, condition.options)):
            return tuple(term for option in condition.options for term in _named(option))
    return ()


def _broader(path: Path, target: Things, meaning: Meaning, view: View) -> str | None:
    """A total has a figure of its own, to which its parts must not be added."""
    if not path.steps or path.is_choice or path.legs[-1] != Step(prop := path.last.property):
        return None
    named = _named(target)
    totals = (view.totals.get(step.property, {}).get(prop, ()) for step in find(meaning, Step))
    is_total = any(term.value in codes for codes in totals for term in named)
    return view.broader.get(prop) if named and not is_total else None


def _with_narrower(meaning: Meaning, view: View) -> Meaning:
    def link(node: Any) -> Related | None:
        if not isinstance(node, Related):
            return None
        target = rewrite(node.target, link)
        if broader := _broader(node.relation, node.target, meaning, view):
            target = Things((Related(repeated(Path.along(broader), or_none=True), target),))
        return Related(rewrite(node.relation, link), target)

    def from_named(node: Any) -> Value | None:
        if not isinstance(node, Value):
            return None
        broader = _broader(inverse(node.path), meaning.things, meaning, view)
        below = repeated(Path.along(broader, inverse=True), or_none=True) if broader else SELF
        return Value(chain(below, node.path))

    changed = rewrite(meaning, link)
    if isinstance(changed, Rows | Totals):
        return replace(changed, columns=rewrite(changed.columns, from_named))
    return changed


def _without_totals(meaning: Meaning, view: View) -> Meaning:
    for measure, prop, codes, are_wanted in totals_in(meaning, view):
        among = Things((_one_of(prop, codes),))
        meaning = _only_of(meaning, measure, among if are_wanted else Things((Not(among),)))
    return meaning


def totals_in(meaning: Meaning, view: View) -> Iterator[tuple[str, str, list[str], bool]]:
    """A measure, a dimension, codes that are totals, and whether they are wanted or left out.

    A dimension that the question leaves open means its total. Otherwise totals never stand beside
    their parts, unless they are named.
    """
    used = {step.property.removesuffix(AS_STORED) for step in find(meaning, Step)}
    named = {term.value for it in find(meaning, OneOf) for term in it.terms}
    adds = any(figure.function is Function.SUM for figure in find(meaning, Aggregate))
    for measure in sorted(used & view.measures.keys()):
        for prop in view.measures[measure]:
            totals = view.totals.get(measure, {}).get(prop, [])
            if adds and prop not in used:
                totals = totals + view.unplaced.get(measure, {}).get(prop, [])
            if (grand := view.grand_totals.get(measure, {}).get(prop)) and prop not in used:
                yield measure, prop, [grand], True
            elif totals and named.isdisjoint(totals):
                yield measure, prop, totals, False


def _one_of(prop: str, iris: list[str]) -> Related:
    return Related(Path.along(prop), Things((OneOf(tuple(map(Iri, iris))),)))


def _only_of(meaning: Meaning, measure: str, observations: Things) -> Meaning:
    checked = narrowed(SELF, observations).legs
    legs: dict[Leg, tuple[Leg, ...]] = {
        Step(measure): (*checked, Step(measure)),
        Step(measure, True): (Step(measure, True), *checked),
    }

    def change(node: Any) -> Path | None:
        if not isinstance(node, Path):
            return None
        return Path(
            tuple(
                tuple(new for leg in old for new in legs.get(leg, (leg,))) for old in node.sequences
            )
        )

    return rewrite(meaning, change)


def _is_one_to_one(years: dict[str, int]) -> bool:
    return 0 < len(years) == len(set(years.values()))


def _shown_as_stored(meaning: Meaning, view: View) -> Meaning:
    """ "12 kg" is compared as 12, and shown as "12 kg"."""

    def stored(path: Path) -> Path:
        if not path.steps or path.is_choice or path.legs[-1] != Step(path.last.property):
            return path
        prop = path.last.property
        return Path.of(*path.legs[:-1], Step(prop + AS_STORED)) if prop in view.as_stored else path

    def shown(column: Expression) -> Expression:
        if isinstance(column, DatePart) and column.period is Period.YEAR and column.path.steps:
            # The year of a year is itself. That of a quarter is not.
            years = view.years.get(column.path.last.property, {})
            column = column.of if _is_one_to_one(years) else column
        return Value(stored(column.path)) if isinstance(column, Value) else column

    match meaning:
        case Rows(Things((Related(relation, owners),), None), columns, (), _) if columns == (
            ITSELF,
        ):
            owned = Related(inverse(stored(inverse(relation))), owners)
            return replace(meaning, things=Things((owned,)))
        case Rows(Things((Related(relation, owners),), Ranking() as best), columns, (), _) if (
            columns == (ITSELF,)
            and best.measure.path.last_steps == inverse(relation).last_steps
            and not (best.measure.function or best.count or best.per or owners.ranking)
            and stored(inverse(relation)) != inverse(relation)
        ):
            # The first of the years is that of the first of their owners.
            value = Value(inverse(relation))
            return Rows(owners.ranked(replace(best, measure=value, count=1)), (shown(value),))
        case Rows(Things((Related(relation, _),), None), (first, *figures), (), _) if (
            first == ITSELF
            and relation.is_step
            and _is_one_to_one(view.years.get(relation.first.property, {}))
            and all(figure.path.first_steps == relation.first_steps for figure in figures)
            and not any(find(figure, Compare) for figure in (*figures, meaning.things))
        ):
            # The years with their figures.
            step = relation.first
            return substitute(meaning, step, step._replace(property=step.property + AS_STORED))
        case Rows(_, columns):
            return replace(meaning, columns=tuple(map(shown, columns)))
        case Groups(_, keys, _, _, _, order):
            # The IRIs of years sort as the years do.
            by_key = [
                it.column for it in order if it.column in keys and shown(it.column) != it.column
            ]
            if all(column.path.last.property in view.years for column in by_key):
                order = tuple(
                    replace(it, column=shown(it.column)) if it.column in by_key else it
                    for it in order
                )
                return replace(meaning, keys=tuple(map(shown, keys)), order=order)
        case Totals(things, (Aggregate(Function.MAXIMUM | Function.MINIMUM as function, of),)):
            if of == ITSELF and isinstance(link := things.only, Related):
                things, of = link.target, Value(inverse(link.relation))
            if shown(of) != of and not things.ranking:
                return Rows(
                    things.ranked(Ranking(of, function is Function.MAXIMUM, 1)), (shown(of),)
                )
    return meaning
