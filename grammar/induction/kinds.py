"""Which types are people, places, identifiers or categories, for "who", "where" and the like."""

from collections import defaultdict
from dataclasses import dataclass

from ..meaning import Step
from ..schema.sorts import Schema, Sorts
from .analysis import Analysis
from .concepts import ancestry, is_kind

_CATEGORY_CONCEPTS = {
    "type",
    "category",
    "gender",
    "occupation",
    "genre",
    "role",
    "breed",
    "species",
}
_SURE = 0.42


@dataclass(frozen=True)
class Kinds:
    persons: Sorts
    # People and organisations.
    agents: Sorts
    # All that is not known to be something else.
    possible_agents: Sorts
    places: Sorts
    awards: Sorts
    identifiers: Sorts
    # Properties whose values name a kind of thing.
    categories: tuple[Step, ...]
    genders: tuple[Step, ...]
    # Values that are names, or parts of names.
    names: Sorts
    units: dict[str, str]


def find_kinds(schema: Schema, analysis: Analysis) -> Kinds:
    sorts: dict[str, Sorts] = defaultdict(int)
    categories, genders = [], []
    for idea in analysis.ideas:
        if idea.doubt > _SURE or idea.only in ("predicates", "verbs", "adjectives"):
            continue
        if idea.classes:
            reached = schema.members_of_any(idea.classes)
        else:
            reached = schema.range(idea.relation) & ~schema.nodes
            if _CATEGORY_CONCEPTS & {*ancestry(idea.concept)} and len(idea.relation[0]) == 1:
                categories.append(idea.relation[0][0])
        if idea.concept == "gender" and idea.relation:
            genders.append(idea.relation[0][0])
        if "award" in ancestry(idea.concept) and not idea.only:
            sorts["award"] |= reached
        if "name" in ancestry(idea.concept):
            sorts["name"] |= reached & ~schema.nodes
        sorts["known"] |= reached
        for kind in ("person", "organization", "place"):
            if is_kind(idea.concept, kind) or (kind == "person" and idea.only == "owners"):
                sorts[kind] |= reached
        if idea.concept in ("identifier", "code"):
            sorts["identifier"] |= reached
    agents = sorts["person"] | sorts["organization"]
    return Kinds(
        persons=sorts["person"],
        agents=agents,
        possible_agents=agents | schema.untyped | (schema.nodes | schema.texts) & ~sorts["known"],
        places=sorts["place"] & ~schema.ordered,
        awards=sorts["award"],
        identifiers=sorts["identifier"],
        categories=tuple(dict.fromkeys(categories)),
        genders=tuple(dict.fromkeys(genders)),
        names=sorts["name"],
        units=analysis.units,
    )
