"""Nouns such as "the city" that nothing in the sentence narrows, and so point at an earlier one."""

from .chart import Leaf

_BEFORE = {"article", "of", "prep"}
_PREDICATES = {"be", "have", "verb"}


def definite_nouns(leaves: list[Leaf], length: int) -> list[Leaf]:
    found = []
    for noun in (k for k in leaves if k.category == "class" and not (k.guess or k.value.plural)):
        before = {leaf.category for leaf in leaves if leaf.end == noun.start}
        after = {leaf.category for leaf in leaves if leaf.start == noun.end}
        is_last = noun.end == length or (after & _PREDICATES and "participle" not in after)
        if is_last and before & _BEFORE and not before & {"indefinite", "per", "each", "by"}:
            found.append(Leaf(noun.start, noun.end, "definite", noun.value, noun.cost))
    return found
