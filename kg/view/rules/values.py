"""Nodes that only carry something else: lists, names and values."""

import re
from collections.abc import Iterator

import numpy as np
import pyoxigraph as ox

from ...profile.standard_terms import LABELS
from ...rdf.terms import RDF, RDFS, SKOS, Iri, Literal, Term
from ...rdf.triple_table import Numbers, distinct, plain_literal
from ..definitions import Condition, Hop, Route, Routes, along, joined
from ..draft import MOSTLY, Draft, spaced
from ..vocabulary import has_role, own_words

_MOST_KINDS = 40
_LONGEST_CONTAINER = 30
_ITEM = re.compile(re.escape(RDF) + r"_\d+")


def lists(draft: Draft) -> None:
    """A property that leads to an rdf:List, or to a Seq, Bag or Alt, leads to its members."""
    items = [prop for prop in draft.table.pairs if _ITEM.fullmatch(prop)]
    walk = Route((Hop(RDF + "rest", repeated=True), Hop(RDF + "first")))
    for head, members in (
        (RDF + "first", (walk,)),
        (RDF + "_1", tuple(map(along, items)) if len(items) <= _LONGEST_CONTAINER else ()),
    ):
        for prop in draft.shown_properties() if members and draft.pairs(head).size else ():
            own = draft.routes(prop)
            if not draft.share(draft.pairs(prop).ends, head):
                continue
            plain = Condition(head, negated=True)
            others = tuple(route.where(plain) for route in own)
            if draft.share(draft.pairs(prop).ends, head) > 0.5 and head == RDF + "first":
                others = ()
            if draft.define(prop, joined(own, members) + others, "lists"):
                first = compounds(own_words("first"), draft.labels(prop))
                if derived := draft.derive(first, joined(own, (along(head),)), "lists"):
                    draft.view.redundant.add(derived)


def compounds(modifiers: list[Literal], heads: list[Literal]) -> list[Literal]:
    """The English compound of two terms' words. Induction translates it word for word."""
    modifier, head = (
        next((it.value for it in words if (it.language or "en").startswith("en")), "")
        for words in (modifiers, heads)
    )
    modifier, head = (re.sub(r"^(has|had|is) ", "", spaced(it).lower()) for it in (modifier, head))
    return [Literal(f"{modifier} {head}", None, "en")] if modifier and head else []


def name_nodes(draft: Draft) -> None:
    """SKOS-XL labels and appellations become labels."""
    for role, target in (("label", RDFS + "label"), ("alias", SKOS + "altLabel")):
        routes: list[Route] = []
        for vocabulary, path in draft.known.listed(role):
            for route in draft.passable(draft.path(vocabulary, path)):
                routes += _naming(draft, route) if role == "label" else [route]
        if draft.passable(tuple(routes)):
            draft.define(target, (along(target), *routes), "name nodes")
            if target not in draft.label_properties and role == "label":
                draft.label_properties.append(target)


def _naming(draft: Draft, route: Route) -> Iterator[Route]:
    """The route without the identifiers that it may reach, and for things that lack a label."""
    first, *rest = route.hops
    codes = draft.known.with_role("code_class")
    if codes and rest:
        no_code = Condition(RDF + "type", tuple(map(Iri, codes)), negated=True)
        route = Route((first,)).where(no_code).then(Route(tuple(rest)))
    named = distinct(draft.walker.pairs([route]).starts)
    labels = [prop for prop in LABELS if draft.share(named, prop)]
    if not labels or draft.share(named, *labels) < MOSTLY:
        yield route


def value_nodes(draft: Draft) -> None:
    """A property whose nodes hold a value leads to the value; one for each kind of node."""
    holders = draft.with_role("value")
    found: dict[tuple[Literal, ...], Routes] = {}
    codes: set[tuple[Literal, ...]] = set()
    general: set[tuple[Literal, ...]] = set()
    for prop in draft.link_properties() if holders else ():
        nodes = distinct(draft.pairs(prop).ends)
        used = [value for value in holders if draft.share(nodes, value)]
        if not used or prop in holders or not _only_hold(draft, nodes, used):
            continue
        kinds = [(tuple(words), routes) for words, routes in by_kind(draft, prop)]
        for words, routes in kinds:
            found[words] = found.get(words, ()) + joined(routes, tuple(map(along, used)))
        general.update([kinds[-1][0]] if len(kinds) > 1 else [])
        is_code = not draft.classes_of(nodes).keys().isdisjoint(draft.known.with_role("code_class"))
        if is_code or prop in draft.view.codes:
            codes.update(words for words, _ in kinds)
        draft.replace(prop)
        draft.view.plumbing.update(used)
    for words, routes in found.items():
        if iri := draft.derive(words, routes, "value nodes"):
            draft.view.codes.update([iri] * (words in codes))
            draft.view.redundant.update([iri] * (words in general))


def _only_hold(draft: Draft, nodes: Numbers, values: list[str]) -> bool:
    """A node with a time or links of its own is an observation, and its value depends on them."""
    if draft.share(nodes, *values) < 0.5:
        return False
    if any(len(distinct(draft.pairs(p).from_(nodes).ends)) > 1 for p in draft.with_role("unit")):
        return False
    harmless = {*values, *draft.known.with_role("kind"), *draft.known.with_role("beside_value")}
    others = draft.properties_of(nodes).items()
    return not any(
        share > 0.5 and draft.view.is_shown(prop) and prop not in (*harmless, *LABELS)
        for prop, share in others
    )


def by_kind(draft: Draft, prop: str) -> Iterator[tuple[list[Literal], Routes]]:
    """Words and routes for the property's nodes of each kind, and then for all of them."""
    own, nodes = draft.routes(prop), distinct(draft.pairs(prop).ends)
    general, owners = draft.labels(prop), distinct(draft.pairs(prop).starts)
    for kind_property in draft.with_role("kind"):
        kinds = draft.pairs(kind_property).from_(nodes).ends
        values, counts = np.unique(kinds, return_counts=True)
        if not 0 < len(values) <= _MOST_KINDS or len(values) > max(6, len(kinds) / 2):
            continue
        for value in values[np.argsort(-counts, kind="stable")].tolist():
            term = draft.table.terms[value]
            if not (found := _kind(draft, term)):
                continue
            test = Condition(kind_property, (found[0],))
            routes = tuple(route.where(test) for route in draft.routes(prop))
            if not has_role(term.value, "preferred"):
                yield found[1], routes
            elif len(distinct(draft.walker.pairs(routes).starts)) >= MOSTLY * len(owners):
                # "The title" is the preferred one.
                own = routes
        break
    yield general, own


def _kind(draft: Draft, term: object) -> tuple[Term, list[Literal]] | None:
    if type(term) is ox.NamedNode:
        return Iri(term.value), draft.labels(term.value)
    if type(term) is ox.Literal:
        return plain_literal(term), [Literal(term.value, None, term.language)]
    return None
