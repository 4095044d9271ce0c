"""Meanings as JSON, which stored chats hold.

Nodes and fields go by name, and a field at its default is left out. So a node may gain fields with
defaults. Any other change needs a new version, and a reader for the old one.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from ...kg.errors import LexygenError
from ...kg.rdf.terms import Iri, Literal
from . import nodes, paths, questions
from .first_format import read_first_format
from .paths import Step
from .questions import Meaning

VERSION = 2

_NODES: dict[str, Callable[..., object]] = {
    kind.__name__: kind
    for kind in (
        Iri,
        Literal,
        Step,
        *(k for m in (paths, nodes, questions) for k in vars(m).values()),
    )
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum | Step))
}


def to_json(meaning: Meaning) -> dict[str, Any]:
    return {"version": VERSION, "tree": _written(meaning)}


def from_json(data: dict[str, Any]) -> Meaning:
    if data.get("version", VERSION) != VERSION:
        raise LexygenError("A newer Lexygen stored this conversation. Upgrade, or start a new one.")
    meaning: Meaning = _read(data["tree"]) if "version" in data else read_first_format(data)
    return meaning


def _written(node: Any) -> Any:
    if isinstance(node, Enum):
        named = {"value": node.value}
    elif isinstance(node, Step):
        named = node._asdict()
    elif is_dataclass(node):
        stated = (f.name for f in fields(node) if getattr(node, f.name) != f.default)
        named = {name: _written(getattr(node, name)) for name in stated}
    else:
        return [_written(part) for part in node] if isinstance(node, tuple) else node
    return {"node": type(node).__name__, **named}


def _read(data: Any) -> Any:
    if isinstance(data, dict):
        return _NODES[data["node"]](**{k: _read(v) for k, v in data.items() if k != "node"})
    return tuple(map(_read, data)) if isinstance(data, list) else data
