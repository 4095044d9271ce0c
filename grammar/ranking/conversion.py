"""Putting a number that was asked in one unit to a property that is stated in another."""

from decimal import Decimal

from ...kg.rdf.terms import Literal
from ..composition.amounts import literal
from ..language.vocabulary import unit_sizes
from ..meaning.nodes import Compare, Related, Things
from ..meaning.paths import Step
from ..meaning.trees import Tree, rewrite
from ..parsing.quantities import read_number


def factor(typed: str, stated: str) -> Decimal | None:
    """How many of the stated unit make one of the typed, if both measure the same thing."""
    for sizes in unit_sizes():
        if typed in sizes and stated in sizes:
            return sizes[typed] / sizes[stated]
    return None


def rescaled(tree: Tree, prop: str, by: Decimal, least: int = 0) -> Tree:
    """The tree, with each number from `least` up that `prop` is compared with multiplied."""

    def scale(node: object) -> Compare | None:
        if not (isinstance(node, Compare) and isinstance(node.value, Literal)):
            return None
        number = read_number(node.value.value, ".")
        if number is None or abs(number) < least:
            return None
        return Compare(node.measure, node.operator, literal(number * by))

    def visit(node: object) -> object:
        if isinstance(node, Related) and node.relation.last.property == prop:
            target: Things = rewrite(node.target, scale)
            return Related(node.relation, target)
        if isinstance(node, Compare) and Step(prop) in node.measure.path.last_steps:
            return scale(node)
        return None

    return rewrite(tree, visit)
