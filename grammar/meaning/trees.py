"""Walking, rewriting and storing meaning trees."""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, TypeVar

from ...kg.rdf.terms import Iri, Literal
from . import nodes as m

Tree = TypeVar("Tree")

_NODE_TYPES: dict[str, Callable[..., object]] = {
    kind.__name__: kind
    for kind in (
        *(Iri, Literal, m.Step, m.Things, m.Column, m.IsA, m.OneOf, m.Related, m.Not, m.AnyOf),
        *(m.Summary, m.Compare, m.Contains, m.Extreme, m.Order, m.Meaning),
        *(m.Operator, m.Function, m.Position),
    )
}


_LEAVES = (str, int, Iri, Literal, m.Step, type(None))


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
    if changed is None:
        parts = [rewrite(part, change) for part in _parts(tree)]
        if type(tree) is tuple:
            changed = tuple(parts)
        elif hasattr(tree, "__dataclass_fields__"):
            changed = type(tree)(*parts)
    result: Tree = tree if changed is None else changed
    return result


def substitute(tree: Tree, old: object, new: object) -> Tree:
    return rewrite(tree, lambda node: new if node == old else None)


def to_json(tree: object) -> Any:
    """Stored chats hold this form, so a node may only gain fields, at its end, with defaults."""
    if isinstance(tree, Enum):
        return {type(tree).__name__: [tree.value]}
    if type(tree) is tuple:
        return [to_json(part) for part in tree]
    if type(tree).__name__ in _NODE_TYPES:
        return {type(tree).__name__: [to_json(part) for part in _parts(tree)]}
    return tree


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(from_json(part) for part in data)
    if isinstance(data, dict):
        [(name, parts)] = data.items()
        return _NODE_TYPES[name](*from_json(parts))
    return data
