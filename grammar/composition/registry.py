"""The actions that templates may name."""

from collections.abc import Callable
from typing import TypeVar

from .phrases import Made

Action = TypeVar("Action", bound=Callable[..., Made])
ACTIONS: dict[str, Callable[..., Made]] = {}


def action(function: Action) -> Action:
    """An action takes the composer and a template's named parts, and yields values with costs."""
    ACTIONS[function.__name__] = function
    return function
