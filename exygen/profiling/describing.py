"""The words of a profile: descriptions of the schema, sample values and prefixes."""

from collections.abc import Mapping
from itertools import islice

import numpy as np
import pyoxigraph as ox

from ...kg.profile import standard_terms as vocabulary
from ...kg.profile.counting import sample_values
from ...kg.profile.partitions import Description, Profile
from ...kg.rdf.triple_table import TripleTable, plain_literal
from ...kg.sparql.prefixes import choose_prefixes
from .naming import naming_properties

_IRIS_FOR_PREFIXES = 5000
_TEXT_FIELDS = {
    "labels": vocabulary.LABELS,
    "alternative_labels": vocabulary.ALTERNATIVE_LABELS,
    "comments": vocabulary.COMMENTS,
}
_LINK_FIELDS = {
    "parents": vocabulary.PARENTS,
    "domains": vocabulary.DOMAINS,
    "ranges": vocabulary.RANGES,
}
DESCRIBING = tuple(iri for iris in (_TEXT_FIELDS | _LINK_FIELDS).values() for iri in iris)


def describe(
    profile: Profile,
    table: TripleTable,
    ontology: TripleTable,
    declared: Mapping[str, str],
    configured: Mapping[str, str],
) -> None:
    """Complete a profile that has its counts."""
    schema = {*profile.classes, *profile.properties, *_declared(table), *_declared(ontology)}
    for source in (table, ontology):
        _add_descriptions(profile.descriptions, source, schema)
    for predicate in table.pairs:
        if values := sample_values(table, predicate):
            profile.samples[predicate] = values
    for iri, partition in profile.classes.items():
        partition.naming = naming_properties(profile, iri)
    chosen = choose_prefixes([*profile.classes, *profile.properties], _some_iris(table), declared)
    profile.prefixes = dict(configured) | {
        prefix: namespace
        for prefix, namespace in chosen.items()
        if prefix not in configured and namespace not in configured.values()
    }


def _declared(table: TripleTable) -> set[str]:
    nodes = {
        node
        for node, classes in table.classes.items()
        if not vocabulary.SCHEMA_CLASSES.isdisjoint(classes)
    }
    for predicate in (*vocabulary.PARENTS, *vocabulary.DOMAINS, *vocabulary.RANGES):
        nodes.update(np.concatenate(table.of(predicate)).tolist())
    return {table.iris[node] for node in nodes if node in table.iris}


def _add_descriptions(found: dict[str, Description], table: TripleTable, schema: set[str]) -> None:
    nodes = [node for iri in schema if (node := table.number(iri)) is not None]
    for field, predicates in (_TEXT_FIELDS | _LINK_FIELDS).items():
        for predicate in predicates:
            subjects, objects = table.of(predicate)
            for row in np.flatnonzero(np.isin(subjects, nodes)):
                term = table.terms[objects[row]]
                if type(term) is not (ox.Literal if field in _TEXT_FIELDS else ox.NamedNode):
                    continue
                value = plain_literal(term) if isinstance(term, ox.Literal) else term.value
                values = getattr(found.setdefault(table.iris[subjects[row]], Description()), field)
                if value not in values:
                    values.append(value)


def _some_iris(table: TripleTable) -> list[str]:
    step = len(table.iris) // _IRIS_FOR_PREFIXES + 1
    return list(islice(table.iris.values(), 0, None, step))
