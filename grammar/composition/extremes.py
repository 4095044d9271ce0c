"""Both ends of a scale, and the figure that a winner won by."""

from dataclasses import replace

from ..language.vocabulary import bundles
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Among,
    AnyOf,
    Arithmetic,
    Expression,
    Function,
    Operation,
    Things,
    Value,
    aggregates,
    applying,
)
from .attributes import Found, Founds, columns_for, figure, is_quantity
from .composer import Composer
from .degrees import rank
from .phrases import Attribute, Degree, Formula, Lexeme, Made, Phrase, Sort, Table
from .registry import action

_ENDS = (Function.MINIMUM, Function.MAXIMUM)


@action
def both_ends(c: Composer, first: Degree, second: Degree, head: Phrase) -> Made:
    """The cheapest and the dearest book."""
    if head.named or head.open or "count" in (first.kind, second.kind):
        return
    one, other = (
        min(rank(c, head, k), key=lambda it: it[1], default=None) for k in (first, second)
    )
    if one and other and one[0].ranking != other[0].ranking:
        ends = AnyOf(tuple(Things((Among(best.closed),)) for best, _ in (one, other)))
        yield replace(c.add(head.classes_only(), ends), plural=True), (one[1] + other[1]) / 2


@action
def value_range(c: Composer, attribute: Attribute) -> Made:
    """The range of the prices is their least and their greatest."""
    if attribute.noun and not attribute.function:
        yield tuple(replace(attribute, function=end) for end in _ENDS), 0.0


@action
def spread(c: Composer, first: Degree | str, second: Degree | str, attribute: Attribute) -> Made:
    """The difference between the highest and the lowest price."""
    ends = {_ENDS[k.more] if isinstance(k, Degree) else k for k in (first, second)}
    is_plain = all(k.kind == "size" for k in (first, second) if isinstance(k, Degree))
    if is_plain and ends == {*_ENDS} and not (attribute.function or attribute.things):
        yield Attribute(formula=Formula(_spread, (attribute,))), 0.0


def _spread(c: Composer, head: Phrase, attribute: Attribute) -> Founds:
    for column, sorts, cost in columns_for(c, attribute, head):
        if is_quantity(c, sorts):
            least, greatest = (applying(end, column) for end in _ENDS)
            yield figure(c, Arithmetic(Operation.MINUS, greatest, least), cost)


@action
def along_scale(c: Composer, scale: Lexeme) -> Made:
    """From light to heavy."""
    yield Sort(None, True, Degree("scale", True, scale)), 0.0


@action
def with_measure(
    c: Composer,
    table: Table,
    attribute: Attribute | None = None,
    word: Lexeme | None = None,
    function: str = "",
) -> Made:
    """Which author has the most books, and how many? `word` is a verb or an adjective."""
    best = table.ranking or table.head.ranking
    if not best or table.yes_no or best.measure in table.columns:
        return
    measure = best.measure
    steps = measure.path.last_steps
    if function and function != measure.function:
        return
    if word and not word.vague and not any(k.relation.last_steps & steps for k in word.usages):
        return
    if attribute and not _is_about(c, attribute, table, measure):
        return
    if table.keys or not table.aggregates:
        columns, grouped = (*table.columns, measure), table.grouped or aggregates(measure)
        yield replace(table, columns=columns, grouped=grouped), 0.0


def _is_about(c: Composer, attribute: Attribute, table: Table, measure: Expression) -> bool:
    if attribute.things:
        counted = table.head.sorts if measure == COUNT else c.schema.range(measure.path)
        return measure.function is Function.COUNT and bool(attribute.things.sorts & counted)
    columns = (found.column for found in columns_for(c, attribute, table.head))
    return any(k != ITSELF and k.path.last_steps & measure.path.last_steps for k in columns)


@action
def bundle(c: Composer, concept: str) -> Made:
    """The dimensions are the length, width, height and depth, as far as the graph has them."""
    anything = Phrase(ANYTHING, c.schema.nodes)
    paths = {k.column: part for part in bundles()[concept] for k in _part(c, anything, part)}
    if len(paths) > 1:
        yield tuple(Attribute(formula=Formula(_part, (k,))) for k in paths.values()), 0.0


def _part(c: Composer, head: Phrase, concept: str) -> Founds:
    sure = (usage.relation for usage in c.words.of_concept(concept, "nouns") if usage.is_sure)
    values = (k for k in sure if k.steps and c.schema.follow(k, head.sorts) & ~c.schema.nodes)
    if path := next(values, None):
        yield Found(Value(path), c.schema.range(path), 0.0)
