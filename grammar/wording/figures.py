"""Computed expressions as noun phrases: "price per page", "year of the release date"."""

from dataclasses import replace

from ...kg.rdf.terms import Literal
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    Arithmetic,
    At,
    Converted,
    DatePart,
    Elapsed,
    Expression,
    IsA,
    Operand,
    Operation,
    Period,
    Summary,
    Value,
    split,
)
from ..meaning.paths import SELF
from ..schema.sorts import Sorts
from . import values
from .describing import Describing
from .phrasebook import Nominal


def computed(describer: Describing, expression: Expression, sorts: Sorts) -> Nominal:
    """Without its owner, as `Measures.column` gives a plain one."""
    book, measures = describer.book, describer.measures

    def part(operand: Operand, determiner: str = "the") -> Nominal:
        if isinstance(operand, Literal):
            return book.fixed(values.literal(book, operand))
        phrase = measures.column(operand, sorts)
        return phrase.having(determiner, plural=False) if phrase.determiner == "bare" else phrase

    def joined(noun: str, key: str, **slots: Nominal) -> Nominal:
        return book.noun(noun).followed_by(book.fill(f"computed.{key}", **slots))

    def followed(left: Expression, key: str, right: Nominal) -> Nominal:
        """As one noun, so that an adjective after it is about the whole."""
        head = part(left, "bare")
        core = f"{head.core} {head.tail} {book.fill(f'computed.{key}', right=right)}"
        return replace(head, core=core, tail="")

    match expression:
        case Summary(things, figure):
            return measures.summary(things, figure)
        case At(way, of):
            ends = describer.world.schema.follow(way, sorts)
            return describer.owned(measures.column(of, ends), part(Value(way)))
        case Converted(of, _, wanted):
            unit = values.unit_name(book, wanted)
            return measures.column(of, sorts).followed_by(book.fill("computed.in_unit", unit=unit))
        case DatePart(period, of):
            return describer.owned(book.noun(period.removesuffix("_of_year")), part(of))
        case Elapsed(Period.YEAR, _, end, ongoing) if ongoing or (
            end is None and _is_person(describer, sorts)
        ):
            return book.noun("age")
        case Elapsed(period, start, end):
            counted = joined("number", "counting", what=book.noun(period).having("bare", True))
            if end is None:
                return counted.followed_by(book.fill("computed.since", start=part(start)))
            return counted.followed_by(
                book.fill("computed.between", left=part(start), right=part(end))
            )
        case Arithmetic(Operation.GAP, left, right):
            return joined("difference", "between", left=part(left), right=part(right))
        case Arithmetic(Operation.RATIO, Value() as left, Value() as right):
            return followed(left, "per", part(right, "bare"))
        case Arithmetic(operation, left, right):
            if share := _share(describer, expression):
                return share
            return followed(left, operation, part(right))
    raise AssertionError(expression)


def _is_person(describer: Describing, sorts: Sorts) -> bool:
    return not sorts & ~describer.world.kinds.persons


def _share(describer: Describing, share: Arithmetic) -> Nominal | None:
    """The percentage of some things among all, or of their total in that of all."""
    book, anything = describer.book, describer.world.schema.anything
    match share:
        case Arithmetic(Operation.PERCENT, Summary(things, some), Summary(_, total) as whole):
            before, said, _ = split(some.path)
            if before != SELF or said == ANYTHING:
                return None
            kind = things.keeping(lambda condition: isinstance(condition, IsA)).ranked(None)
            part = describer.phrase(
                kind.plus(*said.as_conditions), describer.world.sorts(things), "the"
            )
            if total == COUNT:
                tail = book.fill("phrase.among", group=describer.phrase(things, anything, "the"))
            else:
                tail = book.fill("computed.in_total", total=computed(describer, whole, anything))
            return describer.owned(book.noun("percentage"), part).followed_by(tail)
        case Arithmetic(Operation.PERCENT, own, Summary(things, total)) if own.path.steps:
            if total == COUNT:
                all_of_them = describer.phrase(things, anything, "the")
            elif total.path == own.path:
                all_of_them = describer.measures.column(total, describer.world.sorts(things))
            else:
                return None
            all_of_them = all_of_them.having("the", plural=total == COUNT)
            return describer.owned(book.noun("percentage"), all_of_them)
    return None
