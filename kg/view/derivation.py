"""From a graph's triples and profile to its view."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyoxigraph as ox

from ..profile.counting import count_partitions, sample_values
from ..profile.partitions import UNTYPED, ClassPartition, Profile, PropertyPartition
from ..rdf.terms import RDF_TYPE, RDFS
from ..rdf.triple_table import TripleTable
from .draft import Draft
from .rules import (
    entailment,
    events,
    hierarchies,
    memberships,
    names,
    observations,
    ontologies,
    orders,
    quantities,
    statements,
    values,
    wikibase,
    words,
)
from .view import VIEW, View
from .walking import Pairs, TooManyPairsError, merged

# A rule builds on what those before it have defined.
_RULES: tuple[Callable[[Draft], None], ...] = (
    words.from_vocabularies,
    wikibase.read_wikibase,
    values.lists,
    entailment.related_properties,
    entailment.equivalent_classes,
    entailment.classes_by_name,
    values.name_nodes,
    names.other_names,
    ontologies.classes_as_things,
    events.published_paths,
    memberships.dated_memberships,
    quantities.quantity_nodes,
    values.value_nodes,
    quantities.quantity_texts,
    quantities.year_iris,
    hierarchies.collections,
    observations.cubes,
    observations.sensor_readings,
    observations.time_series,
    orders.order_lines,
    hierarchies.types_as_classes,
    hierarchies.nestings,
    hierarchies.categories,
    hierarchies.totals,
    events.dependent_nodes,
    statements.qualified_links,
    entailment.same_things,
    ontologies.classes_as_types,
    names.translations,
    words.classes_from_concepts,
    words.nameless_classes,
)


def derive_view(
    table: TripleTable, ontology: TripleTable, profile: Profile
) -> tuple[View, TripleTable]:
    """The view, and the table with the view's links and classes in it, for the index of names.

    The table may be a part of the graph. The derived terms' counts are then scaled up.
    """
    draft = Draft(table, ontology, profile)
    for rule in _RULES:
        with suppress(TooManyPairsError):
            rule(draft)
    view = draft.view
    parents = ((it.parents, profile.descriptions.get(iri)) for iri, it in view.descriptions.items())
    is_own = all(found == (own.parents if own else []) for found, own in parents)
    view.states_hierarchy = is_own and not len(ontology.of(RDFS + "subClassOf")[0])
    for iri, links in draft.links.items():
        if any(hop.conditions for route in view.routes(iri) for hop in route.hops):
            view.definitions[iri] = view.definitions[iri]._replace(depth=links.longest_chain())
    view.shortcuts = [it for it in view.shortcuts if it.steps[0][0] not in view.plumbing]
    if any(iri.startswith(VIEW) for iri in view.descriptions):
        view.prefixes = {"view": VIEW} | profile.prefixes
    if not draft.links and not draft.members:
        return view, table
    extended = _extended(draft)
    _count(draft, extended)
    return view, extended


def _extended(draft: Draft) -> TripleTable:
    links = dict(draft.links)
    if draft.members or draft.void_classes:
        stated = draft.pairs(RDF_TYPE)
        redefined = [draft.table.number(iri) for iri in (*draft.void_classes, *draft.members)]
        for iri, wider in draft.refines.items():
            is_vague = stated.ends == draft.table.number(wider)
            stated = stated.kept(~(is_vague & np.isin(stated.starts, draft.members[iri])))
        parts = [stated.kept(~np.isin(stated.ends, [n for n in redefined if n is not None]))]
        for iri, members in draft.members.items():
            parts.append(Pairs(members, np.full_like(members, draft.number(ox.NamedNode(iri)))))
        links[RDF_TYPE] = merged(parts)
    return draft.table.extended(list(draft.new_terms), links)


def _count(draft: Draft, extended: TripleTable) -> None:
    view, profile = draft.view, draft.profile
    retyped = bool(draft.members or draft.void_classes)
    counted = count_partitions(extended, None if retyped else draft.links)
    if len(draft.table) < profile.triples:
        _scale(counted, draft)
    view.properties = profile.properties | counted.properties
    view.classes = dict(profile.classes)
    for iri in (*draft.void_classes, *draft.refines.values()):
        view.classes[iri] = ClassPartition()
    for iri, class_ in counted.classes.items():
        own = profile.classes.get(iri) or ClassPartition(naming=_inherited_naming(draft, iri))
        is_whole = retyped and len(draft.table) >= profile.triples
        properties = class_.properties if is_whole else own.properties | class_.properties
        is_labelled = RDFS + "label" in draft.links and RDFS + "label" in properties
        naming = () if is_labelled else own.naming
        view.classes[iri] = replace(
            class_ if retyped else own, properties=properties, naming=naming
        )
    view.samples = profile.samples | {
        prop: found for prop in draft.links if (found := sample_values(extended, prop))
    }


def _inherited_naming(draft: Draft, iri: str) -> tuple[str, ...]:
    if iri not in draft.members:
        return ()
    classes = draft.classes_of(draft.members[iri])
    commonest = max(classes, key=classes.__getitem__, default=UNTYPED)
    return draft.profile.classes.get(commonest, ClassPartition()).naming


def _scale(counted: Profile, draft: Draft) -> None:
    """Estimate the whole graph's counts from a part's. What the profile counted stays."""
    profile = draft.profile
    overall = profile.triples / max(1, len(draft.table))
    for iri, class_ in counted.classes.items():
        own = profile.classes.get(iri)
        factor = own.entities / max(1, class_.entities) if own else overall
        class_.entities = round(class_.entities * factor)
        class_.overlaps = {other: round(n * factor) for other, n in class_.overlaps.items()}
        class_.overlaps |= own.overlaps if own else {}
        for prop, used in class_.properties.items():
            exact = own.properties.get(prop) if own and prop not in draft.links else None
            class_.properties[prop] = _with_kinds(exact, used) if exact else _times(used, factor)
    for prop, used in counted.properties.items():
        exact = profile.properties.get(prop) if prop not in draft.links else None
        counted.properties[prop] = _with_kinds(exact, used) if exact else _times(used, overall)


def _with_kinds(exact: PropertyPartition, part: PropertyPartition) -> PropertyPartition:
    """The exact counts, with the derived classes that the part shows among the objects."""
    scaled = _times(part, exact.triples / max(1, part.triples))
    return replace(exact, object_classes=scaled.object_classes | exact.object_classes)


def _times(used: PropertyPartition, factor: float) -> PropertyPartition:
    def scaled(number: int) -> int:
        return max(1, round(number * factor))

    return PropertyPartition(
        scaled(used.triples),
        scaled(used.distinct_subjects),
        scaled(used.distinct_objects),
        {iri: scaled(number) for iri, number in used.object_classes.items()},
        {iri: scaled(number) for iri, number in used.datatypes.items()},
    )
