"""All the actions, gathered: importing a module registers its own."""

from . import (  # noqa: F401
    amounts,
    arithmetic,
    attributes,
    contrasts,
    corrections,
    dates,
    degrees,
    edits,
    gaps,
    grouping,
    levels,
    links,
    nominals,
    predicates,
    quantifiers,
    questions,
    references,
    reshaping,
    tables,
    verbs,
)
from .registry import ACTIONS

__all__ = ["ACTIONS"]
