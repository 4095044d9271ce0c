"""All the actions, gathered: importing a module registers its own."""

from . import (  # noqa: F401
    amounts,
    attributes,
    degrees,
    edits,
    gaps,
    links,
    nominals,
    predicates,
    questions,
    reshaping,
    tables,
    verbs,
)
from .registry import ACTIONS

__all__ = ["ACTIONS"]
