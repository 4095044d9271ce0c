"""All the actions, gathered: importing a module registers its own."""

from . import (
    amounts,
    attributes,
    degrees,
    edits,
    links,
    nominals,
    predicates,
    questions,
    tables,
    verbs,
)
from .registry import ACTIONS

MODULES = (
    amounts,
    attributes,
    degrees,
    edits,
    links,
    nominals,
    predicates,
    questions,
    tables,
    verbs,
)

__all__ = ["ACTIONS"]
