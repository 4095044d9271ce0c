"""Walking and rewriting meaning trees."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from ...kg.rdf.terms import Iri, Literal
from .paths import Step

Tree = TypeVar("Tree")

_LEAVES = (str, int, Iri, Literal, Step, type(None))


class _Getters(dict[type, Callable[[Any], Sequence[Any]] | None]):
    """By class, what gives a node's parts; None for a leaf. The parser walks trees all the time."""

    def __missing__(self, kind: type) -> Callable[[Any], Sequence[Any]] | None:
        self[kind] = _parts_getter(kind)
        return self[kind]


_PARTS = _Getters()


def _parts_getter(kind: type) -> Callable[[Any], Sequence[Any]] | None:
    if issubclass(kind, _LEAVES):
        return None
    if issubclass(kind, tuple):
        return tuple
    names = tuple(getattr(kind, "__dataclass_fields__", ()))
    if len(names) == 1:
        return lambda node: (getattr(node, names[0]),)
    return attrgetter(*names) if names else lambda node: ()


def walk(tree: object) -> Iterator[object]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if parts := _PARTS[type(node)]:
            pending += parts(node)[::-1]


def find(tree: object, kind: type[Tree]) -> list[Tree]:
    return [node for node in walk(tree) if isinstance(node, kind)]


def rewrite(tree: Tree, change: Callable[[Any], Any]) -> Tree:
    """Replace each outermost node for which `change` returns something."""
    changed = change(tree)
    if changed is None and (parts_of := _PARTS[type(tree)]):
        parts = [rewrite(part, change) for part in parts_of(tree)]
        changed = tuple(parts) if type(tree) is tuple else type(tree)(*parts)
    result: Tree = tree if changed is None else changed
    return result


def substitute(tree: Tree, old: object, new: object) -> Tree:
    return rewrite(tree, lambda node: new if node == old else None)
