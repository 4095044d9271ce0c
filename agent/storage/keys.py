"""The ids of rows."""

import hashlib
import json

from ...kg.support.folding import fold


def row_id(*parts: str) -> str:
    """A key of fixed length, in which no part can pose as another."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def conversation_id(owner: str, name: str) -> str:
    """The same name from another user is another conversation."""
    return row_id(owner, name)


def failure_id(question: str, kind: str) -> str:
    return row_id(fold(question), kind)


def lesson_id(graph: str, kind: str, text: str, target: str, language: str, owner: str) -> str:
    """Short, since people type it."""
    return row_id(graph, kind, text, target, language, owner)[:12]


def lessons_revision(graph: str) -> str:
    """The name of the fact that changes with the graph's lessons."""
    return f"lessons {graph}"
