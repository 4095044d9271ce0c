"""Which types are people, places, identifiers or categories, for "who", "where" and the like."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ...kg.support.languages import name_cues
from ..language.concepts import ancestry, is_kind
from ..language.vocabulary import dimensions
from ..meaning.paths import Path, Step
from ..schema.sorts import Schema, Sorts
from .ideas import Analysis, Idea
from .numbers import commented_units

_CATEGORY_CONCEPTS = {
    "type",
    "category",
    "gender",
    "occupation",
    "genre",
    "religion",
    "position",
    "role",
    "breed",
    "species",
}
_WHEREABOUTS = {"location", "country", "city", "state", "region", "continent"}
_COUNTING = re.compile("|".join(name_cues("count")), re.IGNORECASE)
_TIMES = {"date", "year", "timestamp"}
_MAKERS = {"creator", "author", "artist", "painter", "composer", "director", "manufacturer"}
_SURE = 0.42


@dataclass(frozen=True)
class Kinds:
    persons: Sorts
    # People and organisations.
    agents: Sorts
    # All that is not known to be something else.
    possible_agents: Sorts
    places: Sorts
    identifiers: Sorts
    # Properties whose values name a kind of thing.
    categories: tuple[Step, ...]
    genders: tuple[Step, ...]
    # Properties that say where a thing is, the most used first.
    whereabouts: tuple[Step, ...]
    # Properties that are simply a thing's date or year.
    own_times: frozenset[Step]
    ages: tuple[Path, ...]
    # Values that are names, or parts of names.
    names: Sorts
    language: str
    # From a work to who made it.
    makers: tuple[Step, ...]
    units: dict[str, str]
    scales: dict[str, int]
    superlatives: set[str]
    # For a property, the units that such a quantity may be given in.
    measured_in: dict[str, frozenset[str]]


def _is_key(schema: Schema, idea: Idea) -> bool:
    """An "invoice number" is borne by one invoice each; a "number of pages" is not."""
    used = idea.relation and schema.profile.properties[idea.relation.last.property]
    return bool(
        used
        and used.distinct_objects == used.triples > 5
        and idea.only != "values"
        and not idea.modifier
        and _COUNTING.search(idea.relation.last.property) is None
    )


def find_kinds(schema: Schema, analysis: Analysis) -> Kinds:
    sorts: dict[str, Sorts] = defaultdict(int)
    categories, genders, whereabouts = [], [], []
    for idea in analysis.ideas:
        if idea.doubt > _SURE or idea.only in ("predicates", "verbs", "adjectives", "flags"):
            continue
        if idea.classes:
            reached = schema.members_of_any(idea.classes)
        else:
            reached = schema.range(idea.relation) & ~schema.nodes
            if _CATEGORY_CONCEPTS & {*ancestry(idea.concept)} and idea.relation.length == 1:
                categories.append(idea.relation.first)
        if idea.relation and idea.concept in _WHEREABOUTS and idea.doubt < 0.15:
            whereabouts += (
                [] if idea.modifier or idea.relation.length > 1 else [idea.relation.first]
            )
        if idea.concept == "gender" and idea.relation:
            genders.append(idea.relation.first)
        if "name" in ancestry(idea.concept):
            sorts["name"] |= reached & ~schema.nodes
        sorts["known"] |= reached
        for kind in ("person", "organization", "place"):
            if is_kind(idea.concept, kind) or (kind == "person" and idea.only == "owners"):
                sorts[kind] |= reached
        if idea.concept in ("identifier", "code") or (
            idea.concept == "number" and _is_key(schema, idea)
        ):
            sorts["identifier"] |= reached
    for iri, partition in schema.profile.classes.items():
        # Only people have a given and a family name.
        sorts["person"] |= schema.sort_of(iri) * (len(partition.naming) == 2)
    # "Inhabitants" are people, but a population is a number.
    sorts["person"] &= ~schema.ordered
    used = schema.profile.properties
    agents = sorts["person"] | sorts["organization"]
    return Kinds(
        persons=sorts["person"],
        agents=agents,
        possible_agents=agents
        | sorts["name"]
        | schema.untyped
        | (schema.nodes | schema.texts) & ~sorts["known"],
        places=sorts["place"] & ~schema.ordered,
        identifiers=sorts["identifier"],
        categories=tuple(
            s
            for s in dict.fromkeys(categories)
            if s.property != schema.profile.superclass and s.reversed() not in schema.upward
        ),
        genders=tuple(dict.fromkeys(genders)),
        whereabouts=tuple(sorted({*whereabouts}, key=lambda s: (-used[s.property].triples, s))),
        own_times=frozenset(
            idea.relation.first
            for idea in analysis.ideas
            if idea.relation and idea.concept in _TIMES and idea.doubt < 0.13 and not idea.modifier
        ),
        ages=tuple(
            dict.fromkeys(
                i.relation for i in analysis.ideas if i.concept == "age" and i.doubt < 0.2
            )
        ),
        names=sorts["name"],
        language=analysis.language,
        makers=tuple(
            dict.fromkeys(
                idea.relation.first
                for idea in sorted(analysis.ideas, key=lambda idea: idea.doubt)
                if idea.relation and idea.concept in _MAKERS and idea.doubt < 0.2 and not idea.only
            )
        ),
        units=commented_units(schema.profile, analysis.language) | analysis.units,
        scales=analysis.scales,
        superlatives=analysis.superlatives,
        measured_in={
            idea.relation.last.property: dimensions()[idea.concept]
            for idea in analysis.ideas
            if idea.relation and idea.concept in dimensions() and idea.doubt < 0.2
        },
    )
