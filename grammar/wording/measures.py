"""Columns as noun phrases, and the comparisons and superlatives that are built on them."""

from __future__ import annotations

from dataclasses import replace

from ...kg.rdf.terms import XSD, Literal
from ..induction.numbers import unit_symbol
from ..language.entry import Entry, Form, Frame
from ..language.inflection import inflector
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    Arithmetic,
    At,
    Compare,
    DatePart,
    Expression,
    Function,
    IsA,
    Operation,
    Operator,
    Period,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    aggregates,
    applying,
    is_computed,
    narrowed,
    plain,
    split,
)
from ..meaning.paths import SELF, Path, chain, inverse, unchecked
from ..meaning.trees import find
from ..schema.sorts import Sorts
from . import values
from .clauses import Clause
from .describing import Describing, Description
from .figures import computed
from .phrasebook import Nominal, coordinated, verbatim
from .predicates import Predicates
from .shapes import THAT_ONE, main_classes, named, reached_by, simplified
from .term_translation import superlative

_STRICT = {Operator.GREATER: True, Operator.LESS: False}


class Measures:
    def __init__(self, describer: Describing, predicates: Predicates) -> None:
        self._describer, self._book, self._words = describer, describer.book, describer.words
        self._schema, self._predicates = describer.world.schema, predicates

    def column(self, column: Expression, sorts: Sorts) -> Nominal:
        """Without its owner: "population", "number of rivers", "average age of the players"."""
        book, function = self._book, column.function
        if is_computed(column):
            return computed(self._describer, column, sorts)
        inner = plain(column)
        head = self.members(inner, sorts) if isinstance(inner, Value) else self.column(inner, sorts)
        if function is Function.COUNT:
            counted = head.having("bare", plural=True)
            return book.noun("number").followed_by(book.fill("phrase.counted", what=counted))

        if function is None:
            return head
        key = function.value
        if function in (Function.MINIMUM, Function.MAXIMUM) and self._is_time(column, sorts):
            key = "latest" if function is Function.MAXIMUM else "earliest"
        return book.qualified(replace(head, plural=False), f"adjective.{key}", rank="")

    def members(self, column: Expression, sorts: Sorts) -> Nominal:
        """What the column reaches from one thing."""
        describer, words = self._describer, self._words
        relation, target, value = split(column.path)
        if target == ANYTHING or words.noun(column.path, sorts):
            relation, value = self._split(column.path, sorts)
            target = ANYTHING
        if relation == SELF and target == ANYTHING:
            relation, value = value, SELF
        if relation == SELF and value == SELF:
            kind = describer.describe(target, sorts)
            is_value = kind.kind == "unknown" and not sorts & self._schema.nodes
            return self._book.noun("value") if is_value else describer.whole(kind, "bare")
        ends = self._predicates.reached(relation, sorts, target)
        single = self._describer.world.paths.is_mostly_single(relation)
        if value != SELF:
            holder = self.members(
                Value(narrowed(relation, self._holders(target, ends, value))), sorts
            ).having("the")
            held = self.members(Value(value), ends)
            # "The cost of treatment" needs no "of the treatments".
            if not holder.tail and holder.noun.singular.lower() in held.noun.singular.lower():
                return held
            return describer.owned(held, holder)
        noun = words.noun(relation, sorts)
        if not noun and relation.is_step and not relation.first.inverse:
            noun = words.noun_or_label(relation.first.property, sorts)
        if noun:
            target = describer.beyond(relation, sorts, target)
        elif relation != SELF and not self._goes_without_saying(relation, sorts, ends):
            target = target.plus(Related(inverse(relation), THAT_ONE))
        phrase = describer.phrase(target, ends, "bare", noun)
        return replace(phrase, plural=not single and bool(ends & ~self._schema.ordered))

    def _goes_without_saying(self, relation: Path, start: Sorts, ends: Sorts) -> bool:
        """The books of a genre are those that have it."""
        is_holder = relation.length == 1 and not start & self._schema.nodes
        return is_holder or self._predicates.is_obvious(relation, start, ends)

    def _holders(self, target: Things, reached: Sorts, value: Path) -> Things:
        """Where the way leads to several classes, the one that has the value."""
        having = reached & self._schema.domain(value)
        classes = main_classes(self._schema, having) if having != reached else ()
        return target.plus(IsA(classes)) if classes and not find(target, IsA) else target

    def _split(self, route: Path, sorts: Sorts) -> tuple[Path, Path]:
        """The way to the holder of a value, and the value, unless one word says both."""
        if route.is_choice or route.length < 2 or self._words.noun(route, sorts):
            return route, SELF
        ends = self._schema.follow(route, sorts)
        if self._predicates.is_obvious(route, sorts, ends) or route.last.inverse:
            return route, SELF
        holders = self._schema.follow(route.start(-1), sorts)
        if self._describer.world.paths.held_number(holders) == route.after(-1):
            return route.start(-1), SELF
        return route.start(-1), route.after(-1)

    def summary(self, things: Things, column: Expression) -> Nominal:
        """ "The average age of the singers"."""
        describer, anything = self._describer, self._schema.anything
        if column.function is Function.COUNT and isinstance(plain(column), Value):
            counted = describer.phrase(reached_by(things, column), anything, "bare")
            number = self._book.noun("number").having("the")
            return number.followed_by(self._book.fill("phrase.counted", what=counted))
        things, column = of_holders(things, column)
        described = describer.describe(things, anything)
        if (
            len(named(things)) == 1
            and not aggregates(plain(column))
            and self._describer.world.paths.is_mostly_single(column.path)
        ):
            column = plain(column)
        head = self.column(column, described.sorts).having("the")
        if aggregates(plain(column)):
            each = describer.whole(described, "a").having("bare", False)
            return head.followed_by(self._book.fill("computed.per", right=each))
        owner = describer.whole(described, "the")
        return describer.owned(head, replace(owner, conjunction="and") if owner.others else owner)

    def comparison(self, compare: Compare, sorts: Sorts) -> Clause:
        book, measure, operator = self._book, compare.measure, compare.operator
        if isinstance(compare.value, Summary):
            return self._against(compare, compare.value, sorts)
        if not isinstance(compare.value, Literal):
            return self._against_own(compare, compare.value, sorts)
        if (
            isinstance(measure, DatePart)
            and measure.period is Period.MONTH_OF_YEAR
            and operator == "="
        ):
            month = book.fill("year.month", value=values.month(book, compare.value.value))
            return self._at_time(measure.of, month, sorts)
        if self._is_time(measure, sorts) or compare.value.datatype in (XSD + "date", XSD + "gYear"):
            return self._dated(measure, operator, compare.value, sorts)
        if operator is Operator.EQUAL and self._is_identifier(measure, sorts):
            head = replace(self.column(measure, sorts), plural=False)
            if not head.tail:
                number = verbatim(compare.value.value)
                return self._predicates.having(head.having("the").followed_by(number))
        amount = values.number(book, compare.value.value)
        if measure.function is Function.COUNT:
            quantity = book.fill(f"quantity.{operator}", value=amount)
            return self._counting(
                measure, sorts, "adjective.quantity", amount == "1", quantity=quantity
            )
        amount += self._unit(measure)
        return self._tested(measure, book.fill(f"amount.{operator}", value=amount), sorts)

    def _unit(self, measure: Expression) -> str:
        """So that a number that was converted is seen to be."""
        kinds = self._describer.world.kinds
        if (
            is_computed(plain(measure))
            or measure.function is Function.COUNT
            or not measure.path.steps
        ):
            return ""
        prop = measure.path.last.property
        unit = None if prop in kinds.scales else kinds.units.get(prop)
        return f" {verbatim(unit_symbol(unit, self._book.language))}" if unit else ""

    def _against_own(self, compare: Compare, other: Expression, sorts: Sorts) -> Clause:
        """Against another of the thing's own values, or the same value of a relative."""
        book, measure, operator = self._book, compare.measure, compare.operator
        times = ""
        match other:
            case Arithmetic(Operation.TIMES, base, Literal() as factor):
                number = book.fixed(values.literal(book, factor))
                other, times = base, book.fill("computed.times", right=number)
        head, theirs = self.column(measure, sorts), self.column(other, sorts)
        theirs = theirs.having("their", False) if other.path.steps else theirs
        way = other.path.start(other.path.length - measure.path.length)
        if peers := _of_peers(measure, other):
            figure = self.column(peers[1], sorts).having("the", False)
            group = self.column(Value(peers[0]), sorts).having("their", False)
            theirs = self._describer.owned(figure, group)
        elif way.steps and other in (Value(chain(way, measure.path)), At(way, measure)):
            relative = self.column(Value(way), sorts).having("their", False)
            if operator is Operator.EQUAL and not times:
                same = book.qualified(head.having("the", False), "adjective.same")
                return self._predicates.having(
                    same.followed_by(book.fill("phrase.as_other", other=relative)), True
                )
            theirs = self._describer.owned(head.having("the", False), relative)
        table = "against_time" if self._is_time(measure, sorts) else "against"
        theirs = theirs.followed_by(times) if times else theirs
        test = book.fill(f"{table}.{operator}", value=theirs)
        return replace(self._tested(measure, test, sorts), open_ended=True)

    def time(self, tests: Things) -> str:
        """In 2020; between 2010 and 2020. Nothing if the tests are others than these."""
        book = self._book
        match tests.conditions:
            case (Compare(_, operator, Literal() as value),):
                kind = "date" if values.is_date(value) else "year"
                return book.fill(f"{kind}.{operator}", value=values.date(book, value))
            case (Compare(_, ">=", Literal() as low), Compare(_, "<=", Literal() as high)):
                kind = "date" if values.is_date(low) else "year"
                return book.fill(
                    f"{kind}.between", low=values.date(book, low), high=values.date(book, high)
                )
        return ""

    def each(self, keys: tuple[Expression, ...], sorts: Sorts) -> Nominal:
        """Each genre and each publisher."""
        return coordinated([self.column(key, sorts).having("each", False) for key in keys], "and")

    def timed(self, relation: Path, operator: Operator, value: Literal, sorts: Sorts) -> Clause:
        return self._dated(Value(relation), operator, value, sorts)

    def between(self, lower: Compare, upper: Compare, sorts: Sorts) -> Clause:
        assert isinstance(lower.value, Literal) and isinstance(upper.value, Literal)
        book, measure = self._book, lower.measure
        if self._is_time(measure, sorts):
            low, high = values.date(book, lower.value), values.date(book, upper.value)
            kind = "date" if values.is_date(lower.value) else "year"
            return self._at_time(measure, book.fill(f"{kind}.between", low=low, high=high), sorts)
        low, high = values.number(book, lower.value.value), values.number(book, upper.value.value)
        span = book.fill("amount.between", low=low, high=high + self._unit(measure))
        if measure.function is Function.COUNT:
            return self._counting(measure, sorts, "adjective.quantity", False, quantity=span)
        return self._tested(measure, span, sorts)

    def add_ranking(self, described: Description, extreme: Ranking) -> None:
        book, sorts, count = self._book, described.sorts, extreme.count or 1
        ordinals = book.data["numbers"]["ordinals"]
        is_nth = count == 1 and 0 < extreme.skip <= len(ordinals)
        rank = ordinals[extreme.skip - 1] if is_nth else ""
        head = replace(described.head, plural=count > 1)
        entry = self._gradable(extreme.measure, sorts, extreme.highest)
        if entry and described.kind in ("class", "role") and not head.others:
            key, slots = superlative(book, entry.word, rank)
            head = book.qualified(head, key, **slots)
            described.kind = "best"
        else:
            described.clauses.append(self.utmost(extreme, sorts, rank))
        if rank:
            head = book.qualified(head, "adjective.nth", rank=rank)
        if count > 1:
            head = book.qualified(head, "adjective.quantity", quantity=str(count))
        if extreme.skip and not is_nth:
            head = head.followed_by(book.fill("phrase.skipping", count=str(extreme.skip)))
        if extreme.per:
            head = head.followed_by(
                book.fill("phrase.per_group", group=self.each(extreme.per, sorts))
            )
        if (count > 1 or extreme.skip or described.kind == "role") and described.kind != "best":
            described.kind = "best"
        described.head, described.definite = head, True

    def utmost(self, extreme: Ranking, sorts: Sorts, rank: str) -> Clause:
        measure = extreme.measure
        if measure.function is Function.COUNT:
            key = "adjective.most" if extreme.highest else "adjective.fewest"
            return self._counting(measure, sorts, key, False, rank=rank)
        head = replace(self.column(measure, sorts), plural=False).having("the")
        if self._is_time(measure, sorts):
            degree = "latest" if extreme.highest else "earliest"
        elif self._book.classified("extent", head.noun.singular):
            degree = "largest" if extreme.highest else "smallest"
        else:
            degree = "highest" if extreme.highest else "lowest"
        phrase = self._book.qualified(head, f"adjective.{degree}", rank=rank)
        return self._predicates.having(phrase, open_ended=True)

    def _counting(
        self, measure: Expression, sorts: Sorts, key: str, one: bool, **slots: str
    ) -> Clause:
        def quantified(phrase: Nominal) -> Nominal:
            determiner = "most" if "rank" in slots else "bare"
            if one:
                quantity = slots["quantity"].removesuffix("1")
                others = tuple(other.having("one", False) for other in phrase.others)
                return replace(phrase, before=quantity, others=others).having("one", False)
            return self._book.qualified(phrase.having(determiner, True), key, **slots)

        relation, target, value = split(measure.path)
        is_holder = relation.length == 1 and not sorts & self._schema.nodes
        if value != SELF or relation == SELF or is_holder or is_computed(plain(measure)):
            return self._predicates.having(quantified(self.column(plain(measure), sorts)), True)
        return self._predicates.link(relation, target, sorts, quantified)

    def _against(self, compare: Compare, other: Summary, sorts: Sorts) -> Clause:
        book, measure, operator = self._book, compare.measure, compare.operator
        things, column = of_holders(other.things, other.figure)
        same = plain(column) == plain(measure)
        if same and operator in _STRICT and len(named(things)) == 1 and isinstance(measure, Value):
            rival = self._describer.phrase(things, sorts)
            if entry := self._gradable(measure, sorts, _STRICT[operator]):
                return self._predicates.being(self._comparative(entry, rival))
            if not self._is_time(measure, sorts):
                head = replace(self.column(measure, sorts), plural=False).having("a")
                larger = "_extent" * bool(book.classified("extent", head.noun.singular))
                key = ("higher" if _STRICT[operator] else "lower") + larger
                phrase = book.qualified(head, f"adjective.{key}")
                return self._predicates.having(
                    phrase.followed_by(book.fill("phrase.than", other=rival))
                )
        table = "against_time" if self._is_time(measure, sorts) else "against"
        test = book.fill(f"{table}.{operator}", value=self.summary(other.things, other.figure))
        return replace(self._tested(measure, test, sorts), open_ended=True)

    def _comparative(self, entry: Entry, rival: Nominal) -> str:
        book = self._book
        forms = inflector(book.language).forms(entry.word, Frame.GRADABLE)
        return book.fill(
            "phrase.comparative" if Form.COMPARATIVE in forms else "phrase.long_comparative",
            positive=book.rewritten("predicative", entry.word.lemma),
            comparative=forms.get(Form.COMPARATIVE, ("",))[0],
            than=book.fill("phrase.than", other=rival),
        )

    def _tested(self, measure: Expression, test: str, sorts: Sorts) -> Clause:
        if measure == ITSELF:
            return Clause(self._predicates.being("").verb, test, short=test)
        head = replace(self.column(measure, sorts), plural=False)
        return self._predicates.having(head.having("a").followed_by(test))

    def _dated(
        self, measure: Expression, operator: Operator, value: Literal, sorts: Sorts
    ) -> Clause:
        book, kind = self._book, "date" if values.is_date(value) else "year"
        text = values.date(book, value)
        clause = self._at_time(measure, book.fill(f"{kind}.{operator}", value=text), sorts)
        is_whole = (
            kind == "date" or not self._schema.follow(measure.path, sorts) & self._schema.dates
        )
        head = replace(self.column(measure, sorts), plural=False)
        if operator is Operator.EQUAL and is_whole and not clause.dates and not head.tail:
            return self._predicates.having(head.having("the").followed_by(text))
        return clause

    def _at_time(self, measure: Expression, time: str, sorts: Sorts) -> Clause:
        is_plain = isinstance(measure, Value)
        ends = self._schema.follow(measure.path, sorts)
        verb = self._words.verb(measure.path, sorts, ends) if is_plain else None
        is_intransitive = verb and verb.frame is Frame.INTRANSITIVE_PP
        if verb and is_intransitive and self._book.classified("event", verb.word.lemma):
            return Clause(verb.word, time, dates=True)
        return self._tested(measure, time, sorts)

    def _is_identifier(self, measure: Expression, sorts: Sorts) -> bool:
        ends = self._schema.follow(measure.path, sorts) if isinstance(measure, Value) else 0
        return measure != ITSELF and bool(ends & self._describer.world.kinds.identifiers)

    def _is_time(self, measure: Expression, sorts: Sorts) -> bool:
        ends = 0 if is_computed(plain(measure)) else self._schema.follow(measure.path, sorts)
        return (
            measure.function is not Function.COUNT and bool(ends) and not ends & ~self._schema.times
        )

    def _gradable(self, measure: Expression, sorts: Sorts, more: bool) -> Entry | None:
        if not isinstance(measure, Value):
            return None
        return self._words.gradable(measure.path, sorts, more)


def of_holders(things: Things, column: Expression) -> tuple[Things, Expression]:
    """The maximum of "the ages of the singers" is the singers' maximum age."""
    match simplified(things).only:
        case Related(relation, holders) if plain(column) == ITSELF and holders != ANYTHING:
            return holders, applying(column.function, Value(inverse(relation)))
    return things, column


def _of_peers(measure: Expression, other: Expression) -> tuple[Path, Aggregate] | None:
    """If the other is a figure of the measure over a thing's own group: the way to it, and that."""
    match other:
        case At(group, Aggregate(function, Value(path))) if function is not Function.COUNT:
            if unchecked(path) == chain(inverse(group), measure.path):
                return group, Aggregate(function, measure)
    return None
