"""Links between things that lie inside one another: places, units, parts and concepts."""

from ..costs import feature
from ..meaning.paths import SELF, Path, chain, inverse, repeated
from ..schema.paths import Route
from ..schema.sorts import Schema
from .phrases import Phrase


def inside(schema: Schema, start: Phrase, goal: Phrase) -> list[Route]:
    """Up each hierarchy that the two may be in."""
    ways = (Path.of(step) for step in schema.upward if start.named or goal.named)
    return [
        at_any_depth(schema, Route(feature("link.inside"), path), start, goal)
        for path in ways
        if schema.follow(path, start.sorts) & goal.sorts and not is_slip(schema, path, start, goal)
    ]


def is_slip(schema: Schema, path: Path, start: Phrase, goal: Phrase) -> bool:
    """Whether such things are linked by this hierarchy only by mistake."""
    return path.length == 1 and schema.is_outnumbered(path.first, start.sorts, goal.sorts)


def at_any_depth(schema: Schema, route: Route, start: Phrase, goal: Phrase) -> Route:
    """What is in a part of a named thing is in that thing too."""
    path = route.path
    if not (path.is_step and schema.nests(path.first)):
        return route
    whole = goal if path.first in schema.upward else start
    can_repeat = whole.named and schema.profile.can_repeat(path.first.property)
    return route._replace(path=repeated(path)) if can_repeat else route


def passed_on(schema: Schema, relation: Path, start: Phrase, end: Phrase) -> Path | None:
    """What feeds a box feeds the zone that the box feeds, its rooms, and their floor."""
    if not relation.is_step or relation.first.property not in schema.profile.chained:
        return None
    again = repeated(relation)
    parts = list(map(Path.of, schema.to_parts))
    tails = [SELF, *parts, *(chain(down, inverse(down)) for down in parts)]
    ways = (way for tail in tails for way in (chain(again, tail), chain(inverse(tail), again)))
    return next((way for way in ways if schema.follow(way, start.sorts) & end.sorts), None)
