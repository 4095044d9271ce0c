"""Categories in a hierarchy, where a broad one includes the narrower ones."""

import numpy as np

from ...rdf.triple_table import distinct
from ..draft import Draft
from ..vocabulary import has_role, own_words
from ..walking import Pairs

# Of a property's values, so many must be in the hierarchy.
_LEAST_SHARE = 0.3


def categories(draft: Draft) -> None:
    dimensions = {prop for listed in draft.view.measures.values() for prop in listed}
    for broader in draft.with_role("broader"):
        tree = draft.pairs(broader)
        concepts = distinct(np.concatenate(tree))
        for prop in draft.link_properties():
            pairs = draft.pairs(prop)
            # A link from one concept to another is no classification.
            if np.isin(pairs.starts, concepts).mean() > 0.5 or has_role(prop, "symmetric"):
                continue
            used = distinct(pairs.ends)
            above = tree.from_(used)
            if not above.size or np.isin(used, concepts).mean() < _LEAST_SHARE:
                continue
            totals = _totals(draft, used, above.then_any(tree)[0]) if prop in dimensions else []
            if totals:
                draft.view.totals[prop] = totals
            draft.view.broader[prop] = broader
            draft.note("hierarchies", prop)
    for prop in sorted(dimensions - draft.view.totals.keys()):
        if totals := _named_totals(draft, prop):
            draft.view.totals[prop] = totals
    if draft.view.totals:
        draft.note("totals", *draft.view.totals)


def _totals(draft: Draft, used: np.ndarray, ancestors: Pairs) -> list[str]:
    """The codes that have observations, as do codes below them."""
    both = distinct(ancestors.ends[np.isin(ancestors.ends, used)])
    return [draft.table.iris[node] for node in both.tolist() if node in draft.table.iris]


def _named_totals(draft: Draft, dimension: str) -> list[str]:
    names = {word.value.lower() for word in own_words("total")}
    codes = distinct(draft.pairs(dimension).ends).tolist()
    iris = [draft.table.iris[code] for code in codes if code in draft.table.iris]
    found = [iri for iri in iris if any(it.value.lower() in names for it in draft.labels(iri))]
    return found if len(found) < len(codes) else []
