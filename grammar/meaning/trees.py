"""Walking and rewriting meaning trees."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ...kg.rdf.terms import Iri, Literal
from .paths import Step

Tree = TypeVar("Tree")

_LEAVES = (str, int, Iri, Literal, Step, type(None))


def _parts(node: Any) -> list[Any]:
    if isinstance(node, tuple):
        return list(node)
    return [getattr(node, name) for name in getattr(node, "__dataclass_fields__", ())]


def walk(tree: object) -> Iterator[object]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _LEAVES):
            pending += reversed(_parts(node))


def find(tree: object, kind: type[Tree]) -> list[Tree]:
    return [node for node in walk(tree) if isinstance(node, kind)]


def rewrite(tree: Tree, change: Callable[[Any], Any]) -> Tree:
    """Replace each outermost node for which `change` returns something."""
    changed = change(tree)
    if changed is None and not isinstance(tree, _LEAVES):
        parts = [rewrite(part, change) for part in _parts(tree)]
        changed = tuple(parts) if type(tree) is tuple else type(tree)(*parts)
    result: Tree = tree if changed is None else changed
    return result


def substitute(tree: Tree, old: object, new: object) -> Tree:
    return rewrite(tree, lambda node: new if node == old else None)
