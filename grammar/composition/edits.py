"""Follow-ups that change which things the last question was about."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

from ...kg.rdf.terms import XSD, Iri, Literal
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Among,
    AnyOf,
    Compare,
    Condition,
    Expression,
    Function,
    IsA,
    Not,
    OneOf,
    Operator,
    Ranking,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Things,
    Value,
    aggregates,
    is_computed,
)
from ..meaning.paths import SELF, chain, unchecked
from ..meaning.trees import find, substitute, walk
from .amounts import compared
from .attributes import is_quantity, is_single
from .composer import Composer
from .conjunction import scoped
from .constraints import constrain, put_test
from .degrees import rank
from .links import link, negate
from .phrases import (
    Constraint,
    Degree,
    Made,
    Modifier,
    Phrase,
    Table,
    Tables,
    is_test,
)
from .predicates import be
from .registry import action

COUNT_ALL = (COUNT,)


def last_question(c: Composer) -> Iterator[Table]:
    if c.last:
        yield replace(c.last, describes=False)


def last_listing(c: Composer) -> Iterator[Table]:
    """After "How many?", what is sorted or shown with more columns is the things themselves."""
    for last in last_question(c):
        yield Table(last.head) if last.columns == COUNT_ALL and not last.keys else last


def is_one(head: Phrase) -> bool:
    """The rows of a query with no tree are named too, but there are several."""
    return head.named and len(find(head.things, Iri)) < 2


def _shows_names(c: Composer, table: Table) -> bool:
    naming = c.world.paths.naming(table.head.sorts)
    return any(
        column.path == SELF or column.path.options[0] in naming.options for column in table.columns
    )


def _asks_whether(c: Composer, last: Table, modifier: Modifier) -> bool:
    """Said of one thing, "¿Limita con Perú?" is a new question, and narrows nothing."""
    return modifier.finite and c.words.pack.drops_subjects and is_single(c, last.head.closed)


@action
def refine(
    c: Composer, modifier: Modifier, listed: str = "", word: str = "", alone: str = ""
) -> Made:
    for last in last_question(c):
        if alone and _asks_whether(c, last, modifier):
            return
        if is_one(last.head) or last.yes_no or word in ("where", "when", "amount"):
            return
        for head, cost in c.apply(modifier, last.head):
            head = _testing_figures(head, last)
            overall = listed and last.aggregates and not last.grouped
            overall = overall or (word in ("who", "whom") and not _shows_names(c, last))
            yield Table(head) if overall else replace(last, head=head), cost


def _without_classes(things: Things) -> Things:
    return things.keeping(lambda condition: not isinstance(condition, IsA))


def _testing_figures(head: Phrase, last: Table) -> Phrase:
    """After each one's total cost, "which cost over 500?" tests that total, and no single cost."""
    figures = {
        unchecked(k.path): k
        for k in last.columns
        if last.grouped and not last.keys and k.function not in (None, Function.COUNT)
    }

    def tests(condition: Condition) -> list[Condition]:
        is_new = condition not in last.head.things.conditions
        if is_new and isinstance(condition, Related):
            path, target = condition.relation, condition.target
            while isinstance(onward := _without_classes(target).only, Related):
                path, target = chain(path, onward.relation), onward.target
            figure, own = figures.get(path), target.conditions
            if figure and own and all(isinstance(k, Compare) for k in own):
                return [replace(k, measure=figure) for k in own if isinstance(k, Compare)]
        return [condition]

    conditions = tuple(test for condition in head.things.conditions for test in tests(condition))
    return replace(head, things=Things(conditions, head.ranking))


@action
def exclude(c: Composer, modifier: Modifier) -> Made:
    """Leave out the ones that are sold."""
    yield from refine(c, Modifier(negate, (modifier,)))


@action
def for_them(c: Composer, it: Table) -> Made:
    """An edit with "for them" beside it. "What was in it?" is not "what was it?"."""
    if c.last and it.meaning != c.last.meaning:
        yield it, 0.0


@action
def refine_to(c: Composer, things: Phrase) -> Made:
    yield from refine(c, Modifier(be, (things,)))


@action
def refine_by_name(c: Composer, name: Phrase) -> Made:
    """Only the urgent ones; only the high priority ones."""
    if c.last and not name.sorts & c.last.head.sorts:
        yield from refine(c, Modifier(link, (name,)))


@action
def replace_things(c: Composer, things: Phrase) -> Made:
    """What about for singers over forty? The columns stay."""
    for last in last_question(c):
        if things.sorts & last.head.sorts and not (things.named or things.is_bare or last.yes_no):
            head = replace(_without_superseded(things, last.head), each=False, asked=False)
            yield replace(last, head=head), 0.0


def _without_superseded(head: Phrase, before: Phrase) -> Phrase:
    """What is newly said of a figure replaces the tests that it had."""
    earlier = before.things.conditions
    new = [k for k in head.things.conditions if k not in earlier and find(k, Compare)]
    topics = {*map(_topic, new), *([head.ranking.measure.path.start(1)] if head.ranking else [])}
    return head.keeping(lambda k: not (k in earlier and find(k, Compare) and _topic(k) in topics))


@action
def pass_test(c: Composer, test: Phrase | None = None, counting: str = "") -> Made:
    """Which have more than five? Which have none? Of the figure that was last spoken of."""
    [(test, _)] = [(test, 0.0)] if test else compared(c, Decimal(0))
    for last in last_question(c):
        for measure in _figures(c, last)[:1]:
            if last.keys:
                for tests in () if counting else put_test(c, test, measure, last.head):
                    if all(isinstance(one, Compare) for one in tests):
                        yield replace(last, tests=tuple(find(tests, Compare)[: len(tests)])), 0.0
                return
            kept = last.head.keeping(partial(_is_off_topic, {measure.path.start(1)}))
            for conditions in put_test(c, test, measure, kept):
                head = c.add(kept, *conditions)
                yield Table(head, COUNT_ALL) if counting else replace(last, head=head), 0.0


def _is_off_topic(topics: set[object], condition: Condition) -> bool:
    return _topic(condition) not in topics


@action
def replace_with(c: Composer, new: Phrase | Constraint | Degree) -> Made:
    """And Peru? What about more than ten?"""
    for last in last_question(c):
        if isinstance(new, Degree):
            yield from _new_degree(c, last, new)
        elif isinstance(new, Constraint):
            yield from replace_modifier(c, Modifier(constrain, (new,)))
        else:
            for old, fresh, cost in _counterparts(c, last, new):
                yield substituted(c, last, old, fresh), cost


def substituted(c: Composer, last: Table, old: object, new: object) -> Table:
    meaning = substitute(last.meaning, old, new)
    head = c.world.phrase(meaning.things)
    head = replace(head, sorts=head.sorts & last.head.sorts or head.sorts)
    return replace(Table.of(meaning, head), describes=bool(c.last and c.last.describes))


def _counterparts(c: Composer, last: Table, new: Phrase) -> Iterator[tuple[object, object, float]]:
    """The parts of the last question that the new phrase could stand in place of."""
    meaning = last.meaning
    if is_test(new):
        yield from _test_counterparts(c, last, new)
        return
    if new.open or new.each:
        return
    slots = [(last.head.closed, last.head.sorts)]
    links = (k for k in walk(meaning) if isinstance(k, Related | RelatedToAll | RelatedOnlyTo))
    slots += [(k.target, c.schema.range(k.relation)) for k in links]
    for position, (things, admitted) in enumerate(slots):
        named = next((k for k in things.conditions if isinstance(k, OneOf | AnyOf | Among)), None)
        if named is None or not find(named, OneOf) or find(named, Ranking):
            continue
        old = c.world.sorts(Things((named,))) & admitted
        cost = feature("edit.later_slot", position) + feature(
            "edit.description_for_name", not (new.named or new.links)
        )
        if position == 0 and last.yes_no and new.sorts & old:
            yield named, Among(new.things) if not new.named else new.things.conditions[0], cost
        elif new.sorts & old:
            yield things, new.things, cost
        elif (new.named and position and new.sorts & admitted) or (
            new.named and not position and all(c.fits(new, k.path) for k in last.columns)
        ):
            yield things, new.things, cost + feature("edit.other_kind")
    if new.is_bare and not new.named:
        for old_class in (k for k in last.head.things.conditions if isinstance(k, IsA)):
            rest = last.head.keeping(lambda k: not isinstance(k, IsA))
            if c.world.sorts(rest.closed) & new.sorts and rest.closed != ANYTHING:
                yield old_class, new.things.conditions[0], feature("edit.other_class")


def _test_counterparts(
    c: Composer, last: Table, new: Phrase
) -> Iterator[tuple[object, object, float]]:
    temporal = not new.sorts & c.schema.numbers
    for old in find(last.meaning, Compare):
        if isinstance(old.value, Literal) and temporal == (
            old.value.datatype in (XSD + "gYear", XSD + "date")
        ):
            # A number that is said alone keeps the comparison, which `new_number` sees to.
            is_equal = [k.operator for k in find(new.things, Compare)] == [Operator.EQUAL]
            doubt = feature("edit.comparison_lost", is_equal and old.operator != Operator.EQUAL)
            if old.measure == ITSELF:
                holders = [t for t in find(last.meaning, Things) if old in t.conditions]
                outer = [
                    t
                    for t in find(last.meaning, Things)
                    if any(isinstance(k, AnyOf) and holders[0] in k.options for k in t.conditions)
                ]
                yield (outer or holders)[0], new.things, doubt
            elif (
                isinstance(fresh := new.things.conditions[0], Compare)
                and len(new.things.conditions) == 1
            ):
                yield old, replace(fresh, measure=old.measure), doubt
            return


def _before_ranking(head: Phrase) -> Phrase:
    """The things that the last winner was found among."""
    conditions = (
        k.things.conditions if isinstance(k, Among) and _has_one_winner(k.things) else (k,)
        for k in head.things.conditions
    )
    return replace(head, things=Things(tuple(dict.fromkeys(k for own in conditions for k in own))))


def _has_one_winner(things: Things) -> bool:
    return things.ranking is not None and things.ranking.count is None


def _new_degree(c: Composer, last: Table, degree: Degree) -> Tables:
    if degree.kind != "count" and not last.keys:
        for head, cost in rank(c, _before_ranking(last.head), degree):
            head = _as_grouped(head, last)
            overall = last.aggregates and not last.grouped
            yield (
                Table(head) if overall else replace(last, head=head),
                cost + feature("edit.new_degree"),
            )
    yield from has_the_most(c, degree)


def _topic(condition: Condition) -> object:
    """Conditions on one topic replace one another."""
    match condition:
        case Related(relation):
            return relation.start(1)
        case Not(Things((denied,), None)):
            return _topic(denied)
        case Compare(measure):
            return measure.path.start(1)
    return condition


@action
def replace_modifier(c: Composer, modifier: Modifier, alone: str = "") -> Made:
    """And in Asia?"""
    for last in last_question(c):
        if alone and _asks_whether(c, last, modifier):
            return
        other = modifier.arguments[0] if modifier.function is link else None
        # In "what was in it?", the last answer does not take its own place.
        if isinstance(other, Phrase) and other.things == scoped(last.head.closed):
            return
        if isinstance(other, Phrase) and (found := list(replace_with(c, other))):
            yield from found
            return
        if last.head.named:
            return
        bare = last.head.classes_only()
        for said, cost in c.apply(modifier, bare):
            topics = {_topic(k) for k in said.things.conditions if k not in bare.things.conditions}
            kept = last.head.keeping(partial(_is_off_topic, topics))
            kept = kept.unranked() if said.ranking else kept
            # That a figure exists is no reason to drop its test: "No, by price" sorts.
            if kept != last.head and _only_has_a_figure(c, said, bare):
                continue
            head = _as_grouped(c.add(kept, said.things), last)
            yield replace(last, head=head), cost + feature("edit.new_modifier")


def _only_has_a_figure(c: Composer, said: Phrase, bare: Phrase) -> bool:
    new = [k for k in said.things.conditions if k not in bare.things.conditions]
    return bool(new) and all(
        isinstance(k, Related)
        and k.target == ANYTHING
        and is_quantity(c, c.schema.range(k.relation))
        for k in new
    )


@action
def has_the_most(c: Composer, degree: Degree, kind: Phrase | None = None) -> Made:
    """Which one has the highest? The measure is the one that was last spoken of."""
    for last in last_question(c):
        for measure in _figures(c, last)[:1]:
            if degree.kind in ("size", "count", "frequency") and (
                not kind or kind.sorts & last.head.sorts
            ):
                extreme = Ranking(measure, degree.more, degree.count, degree.skip)
                if last.keys:
                    yield replace(last, ranking=extreme, order=()), 0.0
                else:
                    yield (
                        replace(last, head=_as_grouped(c.add(last.head.unranked(), extreme), last)),
                        0.0,
                    )


def _as_grouped(head: Phrase, last: Table) -> Phrase:
    """A new superlative is sought in the same groups as the last one."""
    best, before = head.ranking, last.head.ranking
    return head.ranked(replace(best, per=before.per)) if best and before else head


def _figures(c: Composer, last: Table) -> list[Expression]:
    """The measures that the last question spoke of, the likeliest first."""
    if last.keys:
        return [*([last.ranking.measure] if last.ranking else []), *last.columns]
    ranked = [last.head.ranking.measure] if last.head.ranking else []
    computed = [k for k in last.columns if (last.grouped if aggregates(k) else is_computed(k))]
    tested = [
        k.measure
        for k in last.head.things.conditions
        if isinstance(k, Compare) and not isinstance(k.measure, Value)
    ]
    bounded = [
        Value(k.relation)
        for k in last.head.things.conditions
        if isinstance(k, Related) and is_test(Phrase(k.target, 0))
    ]
    plain = [k for k in last.columns if isinstance(k, Value) and k.path != SELF]
    plain = [k for k in plain if is_quantity(c, c.reach(k.path, last.head.sorts))]
    ordered = [
        k.column
        for k in last.order
        if not isinstance(k.column, Value) or c.schema.range(k.column.path) & c.schema.ordered
    ]
    return [*ranked, *ordered, *computed, *tested, *plain, *bounded]
