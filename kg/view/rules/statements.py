"""Nodes that repeat a link in order to say more about it, such as the type of a membership."""

import re
from itertools import permutations

import numpy as np

from ...rdf.terms import RDF
from ..definitions import Hop, Route, along, having
from ..draft import MOSTLY, Draft
from ..view import Qualification
from ..vocabulary import has_role, own_words

_IDIOM = "qualified statements"
_MOST_PROPERTIES = 8


def qualified_links(draft: Draft) -> None:
    _reified(draft)
    links = draft.link_properties()
    known = {*draft.view.qualifications, *draft.paths.values()}
    for iri, class_ in draft.profile.classes.items():
        own = [prop for prop in class_.properties if draft.view.is_shown(prop)]
        if not draft.view.is_shown(iri) or class_.naming or not 2 < len(own) <= _MOST_PROPERTIES:
            continue
        if has_role(iri, "observation"):
            continue
        nodes = draft.instances(iri)
        ends = [prop for prop in own if prop in links and draft.share(nodes, prop) >= MOSTLY]
        if draft.share(nodes, *draft.label_properties) > 0.5 or not 2 <= len(ends) <= 3:
            continue
        for first, second in permutations(ends, 2):
            joined = draft.pairs(first).from_(nodes).turned().then(draft.pairs(second))
            qualifiers = tuple(prop for prop in own if prop not in (first, second))
            for prop in (prop for prop in links if prop not in known):
                stated = draft.pairs(prop)
                is_alike = MOSTLY * joined.size <= stated.size <= joined.size / MOSTLY
                if is_alike and np.isin(stated.keys, joined.keys).mean() >= MOSTLY:
                    found = Qualification(draft.routes(first), draft.routes(second), qualifiers)
                    shares = {it: draft.share(nodes, it) for it in qualifiers}
                    steps = ((first, True), (second, False))
                    times = [called(draft, qualifiers, key) for key in ("time", "start", "end")]
                    draft.view.qualifications[prop] = dated(found, steps, times, shares)
                    draft.note(_IDIOM, prop)


def called(draft: Draft, properties: tuple[str, ...], key: str) -> str:
    """The first of the properties that has one of the view's own words as its name, if any."""
    names = {word.value.lower().replace(" ", "") for word in own_words(key)}
    plain = {iri: re.sub(r"^has|[\W_]", "", draft.english(iri)) for iri in properties}
    return next((iri for iri in properties if plain[iri] in names), "")


def dated(
    found: Qualification,
    steps: tuple[tuple[str, bool], ...],
    times: list[str],
    shares: dict[str, float],
) -> Qualification:
    """Statements are dated by a point in time or by a span, whichever more of them have."""
    point, start, end = (iri if shares.get(iri) else "" for iri in times)
    if shares.get(point, 0) > shares.get(start, 0):
        return found._replace(steps=steps, times=(point, "", ""))
    return found._replace(steps=steps, times=("", start, end)) if start else found


def _reified(draft: Draft) -> None:
    predicates = draft.pairs(RDF + "predicate")
    for node in np.unique(predicates.ends).tolist():
        if (prop := draft.table.iris.get(node)) is None or not draft.pairs(prop).size:
            continue
        statements = predicates.starts[predicates.ends == node]
        said = [p for p in draft.properties_of(statements) if draft.view.is_shown(p)]
        if said:
            start = Route(
                (Hop(conditions=(having(RDF + "predicate", prop),)), Hop(RDF + "subject"))
            )
            draft.view.qualifications[prop] = Qualification(
                (start,), (along(RDF + "object"),), tuple(said)
            )
            draft.note(_IDIOM, prop)
