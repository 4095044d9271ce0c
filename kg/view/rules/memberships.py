"""ORG memberships: when a person had a role or belonged to an organisation."""

from ...rdf.triple_table import Numbers, distinct
from ..definitions import Condition, Hop, Route, Routes, backwards, joined
from ..draft import Draft
from ..view import Qualification
from ..vocabulary import own_words, vocabularies
from .statements import called, dated

_IDIOM = "memberships"


def dated_memberships(draft: Draft) -> None:
    step = _to_membership(draft)
    if step is None:
        return
    to_node = draft.view.along([step])
    nodes = distinct(draft.walker.pairs(to_node).ends)
    own = tuple(prop for prop in draft.shown_properties() if draft.share(nodes, prop))
    start, end = (called(draft, own, key) for key in ("start", "end"))
    shares = {prop: draft.share(nodes, prop) for prop in own}
    for time, key in ((start, "joining"), (end, "leaving")):
        if time:
            draft.note(_IDIOM, draft.shortcut(own_words(key), step, (time, False)))
    for path, key in (("org:membership", "org:organization"), ("org:role", "org:role")):
        prop, values = draft.paths.get(path), draft.known.iris(key)
        if prop is None or not values or not draft.share(nodes, values[0]):
            continue
        to_value = draft.routes(values[0])
        found = Qualification(backwards(to_node), to_value, tuple(filter(None, (start, end))))
        if start:
            steps = (step, (values[0], False))
            draft.view.qualifications[prop] = dated(found, steps, ["", start, end], shares)
        # Where most have ended, the graph is a history, and nobody asks for its present.
        if 0 < shares.get(end, 0) < 0.5 and (running := _running(draft, nodes, end)):
            through = joined(to_node, to_value)
            others = tuple(route for route in draft.routes(prop) if route not in through)
            draft.define(prop, joined(joined(to_node, running), to_value) + others, _IDIOM)
            if key == "org:organization":
                ended = joined(joined(to_node, _ended(draft, end)), to_value)
                if former := draft.derive(own_words("former"), ended, _IDIOM):
                    draft.view.redundant.add(former)


def _to_membership(draft: Draft) -> tuple[str, bool] | None:
    steps = [(iri, True) for iri in draft.known.iris("org:member")]
    steps += [(iri, False) for iri in draft.known.iris("org:hasMembership")]
    has_any = draft.passable(draft.path(vocabularies()["org"], "^member"))
    return next((step for step in steps if has_any and draft.view.is_shown(step[0])), None)


def _ended(draft: Draft, end: str) -> Routes:
    return tuple(_staying(route, negated=False) for route in draft.routes(end))


def _running(draft: Draft, nodes: Numbers, end: str) -> Routes:
    """Routes that stay at a membership with no end. None if memberships share their intervals."""
    route = draft.routes(end)[0]
    if len(route.hops) == 1:
        return (_staying(route, negated=True),)
    intervals = draft.pairs(route.hops[0].property).from_(nodes)
    if len(distinct(intervals.ends)) < intervals.size:
        return ()
    undated = Route((Hop(conditions=(Condition(route.hops[0].property, negated=True),)),))
    return undated, _staying(route, negated=True)


def _staying(to_end: Route, *, negated: bool) -> Route:
    """A condition has one step, so an interval's end is tested by going there and back."""
    first, *rest = to_end.hops
    if not rest:
        return Route((Hop(conditions=(Condition(first.property, negated=negated),)),))
    there = Route((first,)).where(Condition(rest[0].property, negated=negated))
    return there.then(Route((first,)).reversed())
