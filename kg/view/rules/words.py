"""The words and the standing that published vocabularies give to their terms."""

import re

import numpy as np
import pyoxigraph as ox

from ...profile.standard_terms import SCHEMA_CLASSES
from ...rdf.local_names import readable_name
from ...rdf.terms import SKOS, Literal, local_name
from ...support.languages import LANGUAGES
from ..draft import MOSTLY, Draft
from ..vocabulary import words_for

# As in "P14i_performed" and "E22 Human-Made Object".
_NUMBERED = re.compile(r"[A-Z]{1,3}\d+[a-z]?[ _.]+(?=[^\W\d_]{2})")
_HASH = re.compile(r"[0-9a-f-]{24}")


def from_vocabularies(draft: Draft) -> None:
    view = draft.view
    parents = {iri for it in draft.profile.descriptions.values() for iri in it.parents}
    for iri in (
        *draft.profile.classes,
        *draft.profile.properties,
        *sorted(parents - draft.profile.classes.keys() - draft.profile.properties.keys()),
    ):
        _drop_number(draft, iri)
        if words := words_for(iri):
            draft.name(iri, words)
    view.bookkeeping.update(draft.known.with_role("bookkeeping"))
    view.bookkeeping.difference_update(draft.known.with_role("subject_matter"))
    view.plumbing.update(draft.known.with_role("plumbing"))
    view.codes.update(draft.known.with_role("code"))
    view.listing.update(draft.with_role("listing"))
    view.chained.update(draft.with_role("chained"))
    view.defining += draft.with_role("definition")
    for iri, description in draft.profile.descriptions.items():
        if not view.bookkeeping.isdisjoint(description.parents):
            view.bookkeeping.add(iri)
    for iri, class_ in draft.profile.classes.items():
        # Its members are classes or properties.
        if any(class_.overlaps.get(other) == class_.entities for other in SCHEMA_CLASSES):
            view.bookkeeping.add(iri)
    _hide_copied_labels(draft)
    for vocabulary in draft.known.in_use:
        # A graph that is mostly provenance is about provenance.
        own = draft.known.of(vocabulary)
        links = sum(draft.pairs(iri).size for iri in draft.shown_properties())
        if vocabulary.data.get("may_be_the_subject") and links < sum(
            draft.pairs(i).size for i in own
        ):
            view.bookkeeping.difference_update(own)


def classes_from_concepts(draft: Draft) -> None:
    """A concept that has a class's English name lends it its translations."""
    labels = draft.pairs(SKOS + "prefLabel")
    for iri in filter(draft.view.is_shown, draft.profile.classes) if labels.size else ():
        if {label.language for label in draft.labels(iri)} - {None, "en"}:
            continue
        name = draft.english(iri)
        texts = (ox.Literal(it, language="en") for it in (name, name.capitalize(), name.title()))
        numbers = [number for text in texts if (number := draft.table.number(text)) is not None]
        concepts = labels.starts[np.isin(labels.ends, numbers)].tolist()
        if len(concepts) == 1 and (concept := draft.table.iris.get(concepts[0])):
            words = draft.stated(concept, [SKOS + "prefLabel"])
            draft.name(iri, [word for word in words if word.language in LANGUAGES], first=False)


def nameless_classes(draft: Draft) -> None:
    """Their members have no label, and are blank nodes or merely numbered."""
    first = {class_: node for node, classes in draft.table.classes.items() for class_ in classes}
    for iri, node in first.items():
        class_ = draft.profile.classes.get(iri)
        name = local_name(draft.table.iris.get(node, ""))
        is_called = any(map(str.isalpha, name)) and not _HASH.search(name)
        is_labelled = draft.share(np.array([node]), *draft.label_properties)
        if class_ and not (class_.naming or is_called or is_labelled):
            draft.view.nameless.add(iri)


def _hide_copied_labels(draft: Draft) -> None:
    """A publisher's own "prefLabel" beside the standard one says nothing more."""
    standard = {local_name(iri): iri for iri in draft.label_properties}
    for prop in draft.shown_properties():
        label = standard.get(local_name(prop))
        if label is None or prop in draft.label_properties:
            continue
        if np.isin(draft.pairs(prop).keys, draft.pairs(label).keys).mean() >= MOSTLY:
            draft.view.plumbing.add(prop)


def _drop_number(draft: Draft, iri: str) -> None:
    if not _NUMBERED.match(readable_name(iri)):
        return
    description = draft.describe(iri)
    labels = description.labels or [Literal(readable_name(iri))]
    description.labels = [Literal(_NUMBERED.sub("", it.value), None, it.language) for it in labels]
