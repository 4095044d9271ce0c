"""Categories in a hierarchy, where a broad one includes the narrower ones, and totals."""

import numpy as np

from ...rdf.triple_table import Numbers, distinct
from ..definitions import Hop, Route, joined
from ..draft import Draft
from ..vocabulary import has_role, own_words
from ..walking import NO_PAIRS

# Of a property's values, so many must be in the hierarchy.
_LEAST_SHARE = 0.3
_MOST_UNPLACED = 0.3
_MOST_TYPES = 100


def categories(draft: Draft) -> None:
    for broader in draft.with_role("broader"):
        tree = draft.pairs(broader)
        concepts = distinct(np.concatenate(tree))
        for prop in draft.link_properties():
            pairs = draft.pairs(prop)
            # A link from one concept to another is no classification.
            if np.isin(pairs.starts, concepts).mean() > 0.5 or has_role(prop, "symmetric"):
                continue
            used = distinct(pairs.ends)
            if tree.from_(used).size and np.isin(used, concepts).mean() >= _LEAST_SHARE:
                draft.view.broader[prop] = broader
                draft.note("hierarchies", prop)


def types_as_classes(draft: Draft) -> None:
    """Where a vocabulary leaves the finer classes to a thesaurus, its terms are classes."""
    for prop in filter(draft.view.is_shown, draft.with_role("classifier")):
        things = [draft.instances(iri) for iri in draft.profile.classes if draft.view.is_shown(iri)]
        used = draft.pairs(prop).from_(np.concatenate([NO_PAIRS.starts, *things])).ends
        types, sizes = np.unique(used, return_counts=True)
        for node in types[np.argsort(-sizes, kind="stable")][:_MOST_TYPES].tolist():
            iri = draft.table.iris.get(node, "")
            if not (words := draft.labels(iri) if iri else []):
                continue
            routes = draft.routes(prop)
            for broader in draft.with_role("broader"):
                if node in draft.pairs(broader).ends:
                    routes = joined(routes, (Route((Hop(broader, repeated=True),)),))
            if draft.define_class(iri, routes, iri, "types as classes"):
                draft.name(iri, words)


def totals(draft: Draft) -> None:
    """The codes of a dimension whose figures are the sums of other codes' figures."""
    view, iris = draft.view, draft.table.iris
    for measure, dimensions in view.measures.items():
        observations = distinct(draft.pairs(measure).starts)
        for dimension in dimensions:
            codes = distinct(draft.pairs(dimension).from_(observations).ends)
            found, grand = _above_others(draft, dimension, codes)
            if named := [code for code in codes.tolist() if _is_called_total(draft, code)]:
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


def _unplaced(draft: Draft, dimension: str, codes: Numbers) -> list[int]:
    """Where most codes have a place in a hierarchy, the others are such as "World" or "EU"."""
    tree = draft.pairs(draft.view.broader.get(dimension, ""))
    outside = codes[~np.isin(codes, np.concatenate(tree))]
    return outside.tolist() if len(outside) < _MOST_UNPLACED * len(codes) else []


def _is_called_total(draft: Draft, code: int) -> bool:
    names = {word.value.lower() for word in own_words("total")}
    iri = draft.table.iris.get(code)
    return iri is not None and any(label.value.lower() in names for label in draft.labels(iri))
