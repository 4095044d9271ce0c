"""Events and other nodes between a thing and what people ask about it."""

import numpy as np
import pyoxigraph as ox

from ...rdf.terms import RDF_TYPE, RDFS, Literal
from ...rdf.triple_table import Numbers, distinct
from ..definitions import Condition, Routes, along, joined
from ..draft import MOSTLY, Draft
from ..vocabulary import has_role, labels_in
from ..walking import Pairs
from .values import compounds

_MOST_DETAILS = 8
_FEW, _MOSTLY_ONE = 0.02, 0.7


# From a beginning {0} and an end {1}: "1943", "1940–1945", "1943-05-02" or two such days.
_FIRST_DAY, _LAST_DAY = (f'REPLACE(STR({{{n}}}), "T.*$", "")' for n in (0, 1))
_FIRST_YEAR, _END_YEAR = (f'REPLACE(STR({{{n}}}), "^(-?[0-9]+).*$", "$1")' for n in (0, 1))
_ENDS_A_YEAR = f'STRENDS({_LAST_DAY}, "-12-31")'
# Some publishers end a span at the first moment after it.
_LAST_YEAR = f"IF({_ENDS_A_YEAR}, {_END_YEAR}, STR({{xsd.integer}}({_END_YEAR}) - 1))"
_IS_WHOLE_YEARS = (
    f'STRENDS({_FIRST_DAY}, "-01-01") && ({_ENDS_A_YEAR} || CONTAINS(STR({{1}}), "-01-01T00:00"))'
)
_YEARS = (
    f'IF({_FIRST_YEAR} = {_LAST_YEAR}, {_FIRST_YEAR}, CONCAT({_FIRST_YEAR}, "–", {_LAST_YEAR}))'
)
_DAYS = f'CONCAT({_FIRST_DAY}, " – ", {_LAST_DAY})'
_SPAN = f"IF({_FIRST_DAY} = {_LAST_DAY}, {_FIRST_DAY}, IF({_IS_WHOLE_YEARS}, {_YEARS}, {_DAYS}))"


def published_paths(draft: Draft) -> None:
    """The properties that a vocabulary's file defines by paths."""
    replaced = set()
    for vocabulary in draft.known.in_use:
        for key, entry in vocabulary.table("paths").items():
            paths = entry["along"].split()
            routes = draft.passable(tuple(r for p in paths for r in draft.path(vocabulary, p)))
            if not routes or (entry.get("if_indirect") and all(len(r.hops) < 2 for r in routes)):
                continue
            words = labels_in(entry)
            if entry.get("is_span"):
                made = _time_span(draft, words, routes, vocabulary.name)
            else:
                made = draft.derive(words, routes, vocabulary.name)
            if made:
                draft.paths[vocabulary.full(key)] = made
                names = map(vocabulary.full, entry.get("replaces", "").split())
                replaced.update(draft.known.iris(*names))
    draft.view.plumbing |= replaced


def _time_span(draft: Draft, words: list[Literal], spans: Routes, idiom: str) -> str | None:
    """It compares by its beginning, and is shown as the graph words it, or as whole years."""
    nodes = distinct(draft.walker.pairs(spans).ends)
    begins = [prop for prop in draft.with_role("begin") if draft.share(nodes, prop)][:1]
    ends = [prop for prop in draft.with_role("end") if draft.share(nodes, prop)][:1]
    instants = tuple(map(along, draft.with_role("instant")))
    label = RDFS + "label"
    dated = joined(spans, (*map(along, begins), *instants))
    iri = draft.derive(words, dated, idiom)
    if iri is None:
        return draft.derive(words, joined(spans, draft.routes(label)), idiom)
    if draft.share(nodes, label) >= MOSTLY:
        draft.view.as_stored[iri] = draft.passable(joined(spans, draft.routes(label)))
    elif begins and ends:
        closed = tuple(span.where(Condition(ends[0])) for span in spans)
        open_ = tuple(span.where(Condition(ends[0], negated=True)) for span in spans)
        worded = joined(closed, (along(begins[0])._replace(formula=_SPAN),))
        draft.view.as_stored[iri] = draft.passable(
            worded + joined(open_, (along(begins[0]), *instants))
        )
    return iri


def dependent_nodes(draft: Draft) -> None:
    """A nameless node that belongs to one thing lends it its properties: "birth date".

    So does what a vocabulary says is borne by the thing, such as a post by its holder.
    """
    for prop in draft.link_properties():
        pairs = draft.pairs(prop)
        nodes, owners = distinct(pairs.ends), distinct(pairs.starts)
        lends = has_role(prop, "lends") and len(owners) >= _MOSTLY_ONE * pairs.size
        is_private = len(nodes) == pairs.size and len(owners) >= MOSTLY * pairs.size
        is_private = is_private and is_dependent(draft, pairs)
        if not (lends or is_private):
            continue
        shares = {p: n for p, n in draft.properties_of(nodes).items() if draft.view.is_shown(p)}
        details = [p for p, share in shares.items() if share > _FEW]
        if not lends and (len(details) > _MOST_DETAILS or _are_things(draft, nodes)):
            continue
        if is_private:
            classes = draft.classes_of(nodes).items()
            draft.view.nameless.update(c for c, n in classes if n == len(draft.instances(c)))
        borne = (p for p in draft.shown_properties() if draft.share(owners, p) > _FEW)
        taken = set(map(draft.english, borne))
        for detail in details:
            words = compounds(draft.labels(prop), draft.labels(detail)) if is_private else []
            is_own = draft.english(detail) in taken or detail in draft.label_properties
            words += draft.labels(detail) if (words or lends) and not is_own else []
            steps = [(prop, False), (detail, False)]
            if lends and np.isin(draft.pairs(detail).from_(nodes).ends, nodes).mean() > 0.5:
                # A post reports to a post, and so its holder to that one's holder.
                steps.append((prop, True))
            if words:
                draft.note("dependent nodes", draft.shortcut(words, *steps))


def is_dependent(draft: Draft, pairs: Pairs) -> bool:
    """Whether the links lead to blank nodes, or to IRIs that extend their owner's."""
    owners, nodes = pairs
    terms, some = draft.table.terms, np.linspace(0, len(nodes) - 1, 20).astype(int)
    rows = ((terms[owners[at]], terms[nodes[at]]) for at in some if nodes[at] < len(terms))
    return all(
        type(node) is ox.BlankNode
        or node.value.startswith(tuple(owner.value.rstrip("/") + mark for mark in "/#"))
        for owner, node in rows
    )


def _are_things(draft: Draft, nodes: Numbers) -> bool:
    """Whether they have classes and names of their own, which differ from node to node."""
    names = [draft.pairs(prop).from_(nodes).ends for prop in draft.label_properties]
    different = max((len(distinct(found)) for found in names), default=0)
    return different > 0.5 * len(nodes) and draft.share(nodes, RDF_TYPE) > 0.5
