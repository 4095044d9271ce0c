"""All the actions, gathered: importing a module registers its own."""

from . import (  # noqa: F401
    amounts,
    attributes,
    corrections,
    degrees,
    edits,
    gaps,
    links,
    nominals,
    predicates,
    questions,
    references,
    reshaping,
    tables,
    verbs,
)
from .registry import ACTIONS

__all__ = ["ACTIONS"]
