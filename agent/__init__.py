"""The turn's graph, conversations, teaching and settings, with a sub-package for each face."""

from typing import TYPE_CHECKING, Any

from ..kg.errors import LexygenError
from .turn_record import Turn

if TYPE_CHECKING:
    from .chat import Chat

__all__ = ["Chat", "LexygenError", "Turn"]


def __getattr__(name: str) -> Any:
    # LangGraph takes a second to import, which the commands that ask nothing are spared.
    if name == "Chat":
        from .chat import Chat

        return Chat
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
