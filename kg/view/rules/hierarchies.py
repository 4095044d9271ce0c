"""Categories in a hierarchy, where a broad one includes the narrower ones, and totals."""

import re
from itertools import chain

import numpy as np

from ...rdf.triple_table import Numbers, distinct
from ..definitions import Hop, Route, backwards, having, joined
from ..draft import MOSTLY, Draft, spaced
from ..vocabulary import has_role, own_words
from ..walking import NO_PAIRS, Pairs

# Of a property's values, so many must be in the hierarchy.
_LEAST_SHARE = 0.3
_MOST_UNPLACED = 0.3
_ROUNDING = 0.001
_MOST_TYPES, _MOST_ASPECTS = 100, 12
_UPWARD = ("broader", "within", "part_of")


def nestings(draft: Draft) -> None:
    """The properties that lead to a broader concept, or to a whole of the same kind."""
    published = {prop for role in _UPWARD for prop in draft.with_role(role)}
    downward = draft.with_role("has_part")
    for prop in dict.fromkeys([*draft.link_properties(), *draft.with_role("broader")]):
        inverse = prop in downward
        pairs = draft.pairs(prop).turned() if inverse else draft.pairs(prop)
        is_known = prop in published or inverse
        if has_role(prop, "broader") or (
            (is_known or _is_called_upward(draft, prop)) and _is_hierarchy(draft, pairs, is_known)
        ):
            draft.view.upward.append((prop, inverse))


def _is_called_upward(draft: Draft, prop: str) -> bool:
    name = re.sub(r"^(is|has|ref)\W", "", spaced(draft.english(prop))).lower()
    is_called = name.startswith(tuple(word.value.lower() for word in own_words("upward")))
    pairs = draft.pairs(prop)
    # A person has two parents, and is part of neither.
    return is_called and len(distinct(pairs.starts)) >= MOSTLY * pairs.size


def _is_hierarchy(draft: Draft, pairs: Pairs, is_known: bool) -> bool:
    """Whether wholes are often parts in turn, or else of the classes of their parts."""
    if np.isin(pairs.ends, pairs.starts).mean() >= _LEAST_SHARE:
        return True
    parts, wholes = (draft.classes_of(distinct(side)) for side in pairs)
    return is_known and bool(parts) and wholes.keys() <= parts.keys()


def categories(draft: Draft) -> None:
    """The properties whose values stand for all that lies below them."""
    upward = [prop for prop, inverse in draft.view.upward if not inverse]
    for broader in sorted(upward, key=lambda prop: has_role(prop, "broader")):
        tree = draft.pairs(broader)
        concepts = distinct(np.concatenate(tree))
        for prop in draft.link_properties():
            pairs = draft.pairs(prop)
            # A link from one concept to another is no classification.
            if np.isin(pairs.starts, concepts).mean() > 0.5 or has_role(prop, "symmetric"):
                continue
            used = distinct(pairs.ends)
            if not tree.from_(used).size or np.isin(used, concepts).mean() < _LEAST_SHARE:
                continue
            if prop not in upward and _includes_parts(draft, prop, broader):
                draft.view.broader[prop] = broader
                draft.note("hierarchies", prop)


def _includes_parts(draft: Draft, prop: str, broader: str) -> bool:
    """A country's visitors include its towns'. A firm's head is not that of each department."""
    pairs = draft.pairs(prop)
    if has_role(broader, "broader") or any(prop in it for it in draft.view.measures.values()):
        return True
    if prop in draft.view.listing or len(distinct(pairs.ends)) >= MOSTLY * pairs.size:
        return False
    wholes = distinct(draft.pairs(broader).ends)
    return has_role(broader, "within") or bool(np.isin(wholes, pairs.ends).mean() < _LEAST_SHARE)


def types_as_classes(draft: Draft) -> None:
    """Where a vocabulary leaves the finer classes to a thesaurus, its terms are classes."""
    names = (vocabulary.full(key) for vocabulary, key in draft.known.listed("classifier"))
    found = ([draft.paths[it]] if it in draft.paths else draft.known.iris(it) for it in names)
    for prop in filter(draft.view.is_shown, chain.from_iterable(found)):
        things = [draft.instances(iri) for iri in draft.profile.classes if draft.view.is_shown(iri)]
        used = draft.pairs(prop).from_(np.concatenate([NO_PAIRS.starts, *things])).ends
        types, sizes = np.unique(used, return_counts=True)
        for node in types[np.argsort(-sizes, kind="stable")][:_MOST_TYPES].tolist():
            iri = draft.table.iris.get(node, "")
            if not (words := draft.labels(iri) if iri else []) or iri in draft.profile.classes:
                continue
            routes = draft.routes(prop)
            for broader in draft.with_role("broader"):
                if node in draft.pairs(broader).ends:
                    routes = joined(routes, (Route((Hop(broader, repeated=True),)),))
            if draft.define_class(iri, routes, iri, "types as classes"):
                draft.name(iri, words)
        _aspects(draft, prop, types)


def _aspects(draft: Draft, prop: str, types: Numbers) -> None:
    """A type that has a type itself gives a property: "Dutch" is a nationality."""
    for node in distinct(draft.pairs(prop).from_(types).ends)[:_MOST_ASPECTS].tolist():
        if (iri := draft.table.iris.get(node)) and prop not in draft.paths.values():
            routes = tuple(route.where(having(prop, iri)) for route in draft.routes(prop))
            if made := draft.derive(draft.labels(iri), routes, "types as classes"):
                draft.view.redundant.add(made)


def collections(draft: Draft) -> None:
    """The members of a SKOS collection, such as "Districts", are a class of that name."""
    for prop in draft.known.iris("skos:member"):
        holders = distinct(draft.pairs(prop).starts)
        for node in holders.tolist() if len(holders) <= _MOST_TYPES else ():
            iri = draft.table.iris.get(node)
            if iri and (words := draft.stated(iri, draft.label_properties)):
                draft.derive_class(words, backwards(draft.routes(prop)), iri, "collections")


def totals(draft: Draft) -> None:
    """The codes of a dimension whose figures are the sums of other codes' figures."""
    view, iris = draft.view, draft.table.iris
    for measure, dimensions in view.measures.items():
        observations = distinct(draft.pairs(measure).starts)
        for dimension in dimensions:
            codes = distinct(draft.pairs(dimension).from_(observations).ends)
            found, grand = _above_others(draft, dimension, codes)
            named = [code for code in codes.tolist() if _is_called_total(draft, code)]
            if named := named or ([] if grand else _sum_of_the_rest(draft, measure, dimension)):
                found, grand = [*found, *named], named
            if found:
                view.totals.setdefault(measure, {})[dimension] = [
                    iris[n] for n in found if n in iris
                ]
                draft.note("totals", dimension)
            if outside := [n for n in _unplaced(draft, dimension, codes) if n in iris]:
                view.unplaced.setdefault(measure, {})[dimension] = [iris[n] for n in outside]
            if len(grand) == 1 and grand[0] in iris:
                view.grand_totals.setdefault(measure, {})[dimension] = iris[grand[0]]


def _above_others(draft: Draft, dimension: str, codes: Numbers) -> tuple[list[int], list[int]]:
    """Those above some other code, and those above all."""
    tree = draft.pairs(draft.view.broader.get(dimension, ""))
    ancestors = tree.from_(codes).then_any(tree)[0].ends
    found, below = np.unique(ancestors[np.isin(ancestors, codes)], return_counts=True)
    return found.tolist(), found[below == len(codes) - 1].tolist()


def _sum_of_the_rest(draft: Draft, measure: str, dimension: str) -> list[int]:
    """A code whose figures are those of all the others together, whatever its name."""
    figures, cases = draft.pairs(measure), draft.pairs(dimension)
    cases = cases.from_(figures.starts)
    codes, positions = np.unique(cases.ends, return_inverse=True)
    if measure not in draft.view.additive or len(codes) < 3 or draft.literal_share(codes):
        return []
    terms = draft.table.terms
    try:
        values = figures.ends[np.searchsorted(figures.starts, cases.starts)].tolist()
        sums = np.bincount(positions, [float(terms[value].value) for value in values])
    except (ValueError, IndexError):
        return []
    is_total = sums.max() > 0 and abs(sums.sum() / sums.max() - 2) < _ROUNDING
    return [int(codes[sums.argmax()])] * bool(is_total)


def _unplaced(draft: Draft, dimension: str, codes: Numbers) -> list[int]:
    """Where most codes have a place in a hierarchy, the others are such as "World" or "EU"."""
    tree = draft.pairs(draft.view.broader.get(dimension, ""))
    outside = codes[~np.isin(codes, np.concatenate(tree))]
    return outside.tolist() if len(outside) < _MOST_UNPLACED * len(codes) else []


def _is_called_total(draft: Draft, code: int) -> bool:
    names = {word.value.lower() for word in own_words("total")}
    iri = draft.table.iris.get(code)
    labels = draft.labels(iri) if iri else []
    # Also "Total - all activities" and "Total (15 and over)".
    return any(re.split(r" [-–(]|[,:]", label.value.lower())[0] in names for label in labels)
