"""Names that a graph keeps outside its labels, and labels as translations."""

import numpy as np
import pyoxigraph as ox

from ...profile.standard_terms import ALTERNATIVE_LABELS
from ...rdf.terms import RDFS, SKOS, Literal
from ...rdf.triple_table import distinct
from ..definitions import IN_LANGUAGE, Condition, along
from ..draft import MOSTLY, Draft
from ..vocabulary import labels_in, own_words, vocabularies
from ..walking import merged

_LABEL, _PREFERRED, _ALIAS = RDFS + "label", SKOS + "prefLabel", SKOS + "altLabel"
# A language counts if it has so many labels for each one in the commonest language.
_LEAST_TRANSLATED = 0.1


def other_names(draft: Draft) -> None:
    """An "official name" finds its owner, and is shown where the label is a mere code."""
    called = {word.value.replace(" ", "") for word in own_words("alias")}
    codes = merged(map(draft.pairs, draft.with_role("code")))
    labels = draft.pairs(_LABEL)
    coded = labels.starts[np.isin(labels.keys, codes.keys)]
    for prop in draft.shown_properties():
        name, pairs = draft.english(prop).replace(" ", ""), draft.pairs(prop)
        if prop in (*draft.label_properties, *ALTERNATIVE_LABELS) or prop in draft.links:
            continue
        if draft.literal_share(pairs.ends) < MOSTLY:
            continue
        if name.endswith("name") and np.isin(pairs.starts, coded).mean() >= MOSTLY:
            _add_names(draft, _PREFERRED, prop)
            draft.view.redundant.add(prop)
        elif name.removeprefix("has") in called:
            _add_names(draft, _ALIAS, prop)


def _add_names(draft: Draft, target: str, prop: str) -> None:
    if not draft.pairs(target).size:
        draft.view.redundant.add(target)
    draft.define(target, (*draft.routes(target), along(prop)), "other names")


def translations(draft: Draft) -> None:
    """A thesaurus is asked what a concept is called in another language."""
    concepts = draft.instances(SKOS + "Concept")
    label = max((_PREFERRED, _LABEL), key=lambda prop: draft.share(concepts, prop))
    labels, terms = draft.pairs(label), draft.table.terms
    if draft.share(distinct(labels.starts), *draft.known.iris("skos:inScheme")) < 0.5 and (
        2 * len(concepts) < len(distinct(labels.starts))
    ):
        return
    texts = map(terms.__getitem__, labels.ends.tolist())
    tags = np.array([(type(it) is ox.Literal and it.language) or "" for it in texts], "U2")
    languages = vocabularies()["view"].table("languages")
    sizes = {tag: int((tags == tag).sum()) for tag in languages}
    used = [tag for tag, size in sizes.items() if size > _LEAST_TRANSLATED * max(sizes.values())]
    for tag in used if len(used) > 1 else ():
        words = [
            Literal(pattern.value.format(name.value), None, pattern.language)
            for pattern in own_words("translation")
            for name in labels_in(languages[tag])
            if name.language == pattern.language
        ]
        test = Condition(IN_LANGUAGE, (Literal(tag),))
        routes = tuple(route.where(test) for route in draft.routes(label))
        iri = draft.new_iri(words)
        draft.extend(iri, routes, labels.kept(tags == tag), "translations", is_new=True)
        draft.name(iri, words)
        draft.view.plumbing.add(iri)
