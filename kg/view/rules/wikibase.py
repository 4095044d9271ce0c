"""Wikibase: properties named through their entities, items as classes, qualified statements."""

import re
from collections import defaultdict

import numpy as np

from ...profile.standard_terms import ALTERNATIVE_LABELS, COMMENTS
from ...rdf.terms import RDF_TYPE
from ..definitions import Definition, Route, along, backwards, having
from ..draft import MOSTLY, Draft
from ..view import Qualification
from ..vocabulary import has_role, vocabularies, words_for
from .statements import dated

_IDIOM = "Wikibase"
_WIKIBASE = "http://wikiba.se/ontology#"
# The layout of IRIs in Wikibase's RDF dump format. A dump may leave the properties' entities out.
_PREDICATE = re.compile(r"(.+)/prop/((?:[a-z-]+/)*)(P\d+)")
_PARTS = {"direct/": "directClaim", "": "claim", "statement/": "statementProperty"}
_PARTS["qualifier/"] = "qualifier"
_LEAST_MUTUAL = 6
_MOST_ANCESTORS = 6


def read_wikibase(draft: Draft) -> None:
    entities = _predicates(draft)
    if not entities:
        return
    for entity, parts in entities.items():
        draft.view.plumbing.update(iri for part, iri in parts.items() if part != "directClaim")
        _direct_from_statements(draft, parts)
        for iri in parts.values():
            _name_after(draft, iri, entity)
    draft.note(_IDIOM, *(p["directClaim"] for p in entities.values() if "directClaim" in p))
    draft.void_classes.update(draft.known.iris("wikibase:Item"))
    _external_identifiers(draft, entities)
    if instance_of := _direct(draft, entities, "instance_of"):
        _classes(draft, instance_of, _direct(draft, entities, "subclass_of"))
    _statements(draft, entities)
    for parts in entities.values():
        _both_ways(draft, parts.get("directClaim", ""))


def _both_ways(draft: Draft, prop: str) -> None:
    """A part of a Wikibase has a mutual link, such as a border, from one side only."""
    pairs = draft.pairs(prop)
    described = pairs.kept(np.isin(pairs.ends, pairs.starts))
    is_mutual = np.isin(described.turned().keys, pairs.keys)
    if _LEAST_MUTUAL <= described.size < pairs.size and is_mutual.mean() >= MOSTLY:
        draft.view.mutual.add(prop)
        draft.define(prop, draft.routes(prop) + backwards(draft.routes(prop)), "mutual links")


def _predicates(draft: Draft) -> dict[str, dict[str, str]]:
    """For each property's entity, its predicates in use by their part."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for iri in draft.profile.properties:
        if match := _PREDICATE.fullmatch(iri):
            found[f"{match[1]}/entity/{match[3]}"][_PARTS.get(match[2], match[2])] = iri
    for part in _PARTS.values():
        for entity, iri in draft.statements(_WIKIBASE + part):
            if iri in draft.profile.properties:
                found[entity][part] = iri
    return found


def _name_after(draft: Draft, iri: str, entity: str) -> None:
    labels = draft.stated(entity, draft.label_properties) or draft.labels(entity)
    aliases = draft.stated(entity, ALTERNATIVE_LABELS)
    draft.name(iri, labels + aliases + words_for(entity))
    draft.describe(iri).comments = draft.stated(entity, COMMENTS)


def _direct_from_statements(draft: Draft, parts: dict[str, str]) -> None:
    """A dump without direct claims: the statements of the best rank stand in."""
    if "directClaim" in parts or not {"claim", "statementProperty"} <= parts.keys():
        return
    direct = parts["claim"].replace("/prop/", "/prop/direct/")
    claim, value = along(parts["claim"]), along(parts["statementProperty"])
    best = claim.where(having(RDF_TYPE, _WIKIBASE + "BestRank"))
    if draft.define(direct, (best.then(value),), _IDIOM) or draft.define(
        direct, (_valid(claim).then(value),), _IDIOM
    ):
        parts["directClaim"] = direct


def _valid(claim: Route) -> Route:
    return claim.where(having(_WIKIBASE + "rank", _WIKIBASE + "DeprecatedRank", negated=True))


def _external_identifiers(draft: Draft, entities: dict[str, dict[str, str]]) -> None:
    for entity, kind in draft.statements(_WIKIBASE + "propertyType"):
        if kind == _WIKIBASE + "ExternalId" and "directClaim" in entities.get(entity, ()):
            draft.view.bookkeeping.add(entities[entity]["directClaim"])


def _has_role(draft: Draft, entity: str, role: str) -> bool:
    """Wikidata's own property, or one of another Wikibase that is called the same."""
    known = vocabularies()["wikidata"]
    keys = known.table("roles")[role].split()
    names = {word for key in keys for word in known.table("words")[key]["en"].split(", ")}
    return has_role(entity, role) or draft.english(entity) in names


def _direct(draft: Draft, entities: dict[str, dict[str, str]], role: str) -> str | None:
    found = (parts for entity, parts in entities.items() if _has_role(draft, entity, role))
    return next((parts["directClaim"] for parts in found if "directClaim" in parts), None)


def _classes(draft: Draft, instance_of: str, subclass_of: str | None) -> None:
    iris, pairs = draft.table.iris, draft.pairs(instance_of).turned()
    classes, firsts = np.unique(pairs.starts, return_index=True)
    level = []
    for class_, members in zip(classes.tolist(), np.split(pairs.ends, firsts[1:]), strict=True):
        if class_ in iris and _name_class(draft, iris[class_]):
            draft.members[iris[class_]] = members
            draft.view.definitions[iris[class_]] = Definition(
                draft.routes(instance_of), True, iris[class_]
            )
            level.append(iris[class_])
    draft.note("Wikibase classes", *level)
    parents = defaultdict(list)
    for child, parent in zip(*map(np.ndarray.tolist, draft.pairs(subclass_of or "")), strict=True):
        if child in iris and parent in iris:
            parents[iris[child]].append(iris[parent])
    seen = set(level)
    for _ in range(_MOST_ANCESTORS):
        for iri in level:
            draft.describe(iri).parents = parents[iri]
        level = sorted({parent for iri in level for parent in parents[iri]} - seen)
        seen.update(level)
        for iri in level:
            _name_class(draft, iri)


def _name_class(draft: Draft, iri: str) -> bool:
    if labels := draft.labels(iri):
        draft.name(iri, labels + draft.stated(iri, ALTERNATIVE_LABELS))
    return bool(labels)


def _statements(draft: Draft, entities: dict[str, dict[str, str]]) -> None:
    qualifiers = {parts["qualifier"]: e for e, parts in entities.items() if "qualifier" in parts}
    times = [
        next((iri for iri, entity in qualifiers.items() if _has_role(draft, entity, role)), "")
        for role in ("time", "start_time", "end_time")
    ]
    for parts in entities.values():
        if not {"claim", "statementProperty", "directClaim"} <= parts.keys():
            continue
        claim, value = parts["claim"], parts["statementProperty"]
        statements = draft.pairs(claim).ends
        shares = {iri: share for iri in qualifiers if (share := draft.share(statements, iri))}
        if not shares:
            continue
        valid = _valid(along(claim))
        if draft.walker.pairs([valid]).size < len(statements):
            draft.define(claim, (valid,), _IDIOM)
        found = Qualification((draft.routes(claim)[0].reversed(),), (along(value),), tuple(shares))
        steps = ((claim, False), (value, False))
        draft.view.qualifications[parts["directClaim"]] = dated(found, steps, times, shares)
        if draft.view.qualifications[parts["directClaim"]].steps:
            draft.note("Wikibase statements", parts["directClaim"])
