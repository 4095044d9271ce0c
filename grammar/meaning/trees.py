"""Walking and rewriting meaning trees."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from ...kg.rdf.terms import Iri, Literal
from .paths import Step

Tree = TypeVar("Tree")

_LEAVES = (str, int, Iri, Literal, Step, type(None))


def _parts(node: Any) -> Sequence[Any]:
    kind: Any = type(node)
    return _parts_getter(kind)(node)


@cache
def _parts_getter(kind: Any) -> Callable[[Any], Sequence[Any]]:
    """Looked up by class, since the parser walks trees all the time."""
    names = () if issubclass(kind, _LEAVES) else tuple(getattr(kind, "__dataclass_fields__", ()))
    if issubclass(kind, tuple) and not issubclass(kind, _LEAVES):
        return tuple
    if len(names) == 1:
        return lambda node: (getattr(node, names[0]),)
    return attrgetter(*names) if names else lambda node: ()


def walk(tree: object) -> Iterator[object]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        pending += _parts(node)[::-1]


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
