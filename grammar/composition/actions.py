"""All the actions, gathered: importing a module registers its own."""

from . import (  # noqa: F401
    amounts,
    arithmetic,
    attributes,
    backlinks,
    contrasts,
    corrections,
    counts,
    courses,
    dates,
    degrees,
    edits,
    extremes,
    gaps,
    grouping,
    levels,
    links,
    nominals,
    pairs,
    predicates,
    quantifiers,
    questions,
    references,
    reshaping,
    series,
    sorting,
    tables,
    texts,
    verbs,
    yardsticks,
)
from .registry import ACTIONS

__all__ = ["ACTIONS"]
