"""Ontologies as the subject matter, as in OBO: classes are things, and restrictions their links."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyoxigraph as ox

from ...profile.partitions import UNTYPED
from ...rdf.terms import OWL, RDF_TYPE, RDFS, Iri, Literal
from ...rdf.triple_table import distinct
from ...support.languages import LANGUAGES
from ..definitions import IS_IRI, IS_ONE_OF, STARTS_WITH, Condition, Hop, Route, along, having
from ..draft import Draft
from ..view import is_builtin
from ..vocabulary import own_words, words_for
from .entailment import declared
from .statements import called

_IDIOM = "classes as things"
_SUBCLASS_OF = RDFS + "subClassOf"
_IS_NAMED = Condition(IS_IRI)
_MOST_CLASSES, _LEAST_MEMBERS = 40, 30
_MOST_SOURCES = 20
# An encyclopedia's things have too many types for one to be the answer.
_MOST_PROPERTIES = 300


def classes_as_things(draft: Draft) -> None:
    if not draft.pairs(_SUBCLASS_OF).size:
        return
    parent = along(_SUBCLASS_OF).where(_IS_NAMED)
    is_subject_matter = _are_the_subject_matter(draft)
    # Beside members of the classes, "parent" and "type" would mean something else.
    count = None if is_subject_matter else len(LANGUAGES)
    if iri := draft.derive(own_words("superclass")[:count], (parent,), _IDIOM):
        draft.shortcut(own_words("subclass")[:count], (iri, True))
        draft.view.superclass = iri
        if not is_subject_matter:
            draft.view.redundant.add(iri)
            draft.view.idioms.pop(_IDIOM)
    if not is_subject_matter:
        return
    for kind in (OWL + "Class", RDFS + "Class"):
        named = Route((Hop(conditions=(_IS_NAMED,)), Hop(RDF_TYPE)))
        if draft.derive_class(own_words("term"), (named,), kind, _IDIOM):
            draft.void_classes.add(kind)
            break
    ancestors = Route((Hop(_SUBCLASS_OF), Hop(_SUBCLASS_OF, repeated=True))).where(_IS_NAMED)
    if kind_of := draft.derive(own_words("kind"), (ancestors,), _IDIOM):
        draft.view.redundant.add(kind_of)
        _large_classes(draft, kind_of)
    _restrictions(draft)
    draft.view.transitive.update(declared(draft, "TransitiveProperty"))
    _cross_references(draft)


def classes_as_types(draft: Draft) -> None:
    """Where a class has several below it, people ask of what type its members are."""
    view, classes = draft.view, draft.profile.classes
    leaves = [iri for iri in classes if view.is_shown(iri) and iri in view.descriptions]
    parents = Counter(it for iri in leaves for it in view.descriptions[iri].parents)
    shown = draft.shown_properties()
    if len(shown) > _MOST_PROPERTIES or called(draft, tuple(shown), "type"):
        return
    if max((n for iri, n in parents.items() if view.is_shown(iri)), default=0) > 1:
        # Of the classes that a member states, the wider ones say less.
        wide = [iri for iri in leaves if iri in parents and _is_covered(draft, iri)]
        hidden = [*wide, *(iri for iri in classes if not view.is_shown(iri) and iri != UNTYPED)]
        route = along(RDF_TYPE).where(Condition(IS_ONE_OF, tuple(map(Iri, hidden)), negated=True))
        if iri := draft.derive(own_words("type"), (route if hidden else along(RDF_TYPE),), "types"):
            view.redundant.add(iri)


def _is_covered(draft: Draft, iri: str) -> bool:
    """Whether each member of the class also states a narrower one."""
    classes = draft.profile.classes
    size, overlaps = classes[iri].entities, classes[iri].overlaps.items()
    members = [draft.instances(c) for c, shared in overlaps if shared == classes[c].entities < size]
    return bool(members) and bool(np.isin(draft.instances(iri), np.concatenate(members)).all())


def _are_the_subject_matter(draft: Draft) -> bool:
    classes = draft.profile.classes
    declared = len(distinct(draft.pairs(_SUBCLASS_OF).starts))
    members = sum(class_.entities for iri, class_ in classes.items() if not is_builtin(iri))
    return declared > 2 * members


def _large_classes(draft: Draft, kind_of: str) -> None:
    """A term with many terms below it is also their class: "organs", "stages"."""
    ancestors, sizes = np.unique(draft.pairs(kind_of).ends, return_counts=True)
    for at in np.argsort(-sizes, kind="stable")[:_MOST_CLASSES].tolist():
        iri = draft.table.iris[int(ancestors[at])]
        if sizes[at] >= _LEAST_MEMBERS and draft.labels(iri):
            draft.name(iri, draft.labels(iri))
            draft.define_class(iri, draft.routes(kind_of), iri, "terms as classes")


def _restrictions(draft: Draft) -> None:
    on_property = OWL + "onProperty"
    for node in distinct(draft.pairs(on_property).ends).tolist():
        if (iri := draft.table.iris.get(node)) is None:
            continue
        restriction = along(_SUBCLASS_OF).where(having(on_property, iri))
        fillers = (along(OWL + "someValuesFrom").where(_IS_NAMED), along(OWL + "hasValue"))
        routes = (*draft.routes(iri), *map(restriction.then, fillers))
        words = draft.labels(iri)
        if draft.define(iri, routes, "restrictions"):
            draft.name(iri, words + words_for(iri))


def _cross_references(draft: Draft) -> None:
    """References such as "UBERON:0002048" give a property for each source."""
    own = set()
    for prop in filter(draft.view.is_shown, draft.with_role("code")):
        for source in _sources(draft, prop)[:1]:
            draft.name(prop, _identifiers(source), first=False)
            own.add(source)
    for prop in draft.with_role("cross_reference"):
        for source in _sources(draft, prop):
            if source not in own:
                start = Condition(STARTS_WITH, (Literal(f"{source}:"),))
                words = _identifiers(source)
                if iri := draft.derive(words, (along(prop).where(start),), "cross references"):
                    draft.view.redundant.add(iri)


def _sources(draft: Draft, prop: str) -> list[str]:
    texts = (value.value for _, value in draft.table.values(prop) if type(value) is ox.Literal)
    sources = Counter(text.partition(":")[0] for text in texts if ":" in text)
    common = (source for source, _ in sources.most_common(_MOST_SOURCES))
    return [source for source in common if source.isalnum() and not source.startswith("http")]


def _identifiers(source: str) -> list[Literal]:
    """Such as "UBERON ID", in the order of words that each language has."""
    return [replace(it, value=it.value.format(source)) for it in own_words("identifier")]
