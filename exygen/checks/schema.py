"""Holding a query against the profile: could its patterns match anything at all?"""

from collections.abc import Iterable, Iterator, Sequence

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import OWL, RDF, RDF_TYPE, RDFS, XSD, Iri, Literal
from ...kg.sparql.editing import closing, constants
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue
from .patterns import Node, Outline, Pattern

# Stands among classes for any literal.
LITERAL = RDFS + "Literal"
MAX_LISTED = 15

Kinds = dict[Node, frozenset[str]]


def misfits(outline: Outline, catalogue: Catalogue) -> Iterator[str]:
    """Why the profile lets no triples match the patterns."""
    # In a sampled profile, that a class lacks a property is only a hint.
    if not catalogue.profile.sampled:
        scopes = dict.fromkeys(pattern.place.scope for pattern in outline.patterns)
        groups = map(outline.matched_with, scopes)
        yield from dict.fromkeys(fault for it in groups for fault in _narrow(it, {}, catalogue))


def kinds_of(patterns: Sequence[Pattern], catalogue: Catalogue) -> Kinds:
    """The classes that each node can belong to, as far as the patterns tell."""
    kinds: Kinds = {}
    list(_narrow(patterns, kinds, catalogue))
    return kinds


def properties_of(classes: Iterable[str], catalogue: Catalogue) -> str:
    """What the narrowest of the classes does have, as a sentence."""
    for name in catalogue.narrowest(classes)[:1]:
        own = catalogue.profile.classes[name].properties
        ranked = sorted(own.keys() - {RDF_TYPE}, key=lambda iri: (-own[iri].triples, iri))
        return f"A {catalogue.short(name)} has {_listed(ranked, catalogue) or 'no properties'}."
    return ""


def missing_terms(outline: Outline, catalogue: Catalogue, *, strict: bool = True) -> Iterator[str]:
    """Unless `strict`, RDF's own terms pass: `a/rdfs:subClassOf*` is right without subclasses."""
    # The terms of another endpoint or dataset are not ours to know.
    if outline.uses("SERVICE", "FROM"):
        return
    kinds = kinds_of(outline.patterns, catalogue)
    built_in = (XSD,) if strict else (XSD, RDF, RDFS, OWL)
    for iri in dict.fromkeys(_matched_iris(outline)):
        if not iri.startswith(built_in) and not catalogue.has(Iri(iri)):
            owners = (kinds.get(p.subject, ()) for p in outline.patterns if p.predicate == iri)
            hint = properties_of(next(owners, ()), catalogue) or _named_like(iri, catalogue)
            yield f"The graph has no {catalogue.short(iri)}. {hint}".strip()


def _matched_iris(outline: Outline) -> Iterator[str]:
    """Not functions, names of graphs, namespaces, datatypes, or what a CONSTRUCT builds."""
    keys = ["", *outline.keys, ""]
    places = {token.start: at + 1 for at, token in enumerate(outline.tokens)}
    template = closing(outline.tokens, 1) if keys[1:3] == ["CONSTRUCT", "{"] else None
    for token, term in constants(outline.sparql):
        at = places[token.start]
        named = (
            keys[at - 1] == "GRAPH"
            or keys[at - 2] == "STR"
            or "DATATYPE" in keys[max(at - 5, 0) : at]
        )
        if isinstance(term, Iri) and not named and keys[at + 1] != "(" and at > (template or 0):
            yield term.value


def _named_like(iri: str, catalogue: Catalogue) -> str:
    name = readable_name(iri)
    matches = [it for found in catalogue.names.exact([name]).values() for it in found]
    alike = [it.term.value for it in matches if isinstance(it.term, Iri)]
    alike += sorted(it for it in catalogue.vocabulary if fold(catalogue.label(it)) == fold(name))
    return f"It has {_listed(alike[:5], catalogue)}." if alike else ""


def _narrow(patterns: Sequence[Pattern], kinds: Kinds, catalogue: Catalogue) -> Iterator[str]:
    """Fill `kinds`, and yield a fault for each pattern that leaves a node no class."""
    profile = catalogue.profile
    for node in (node for pattern in patterns for node in (pattern.subject, pattern.object)):
        if isinstance(node, Literal):
            kinds[node] = frozenset({LITERAL})
        elif isinstance(node, Iri) and node.value not in catalogue.vocabulary:
            kinds[node] = catalogue.classes_of(node.value)
    for pattern in sorted(patterns, key=lambda pattern: pattern.predicate != RDF_TYPE):
        if pattern.predicate == RDF_TYPE:
            yield from _declare(pattern, kinds, catalogue)
        elif pattern.predicate in profile.properties:
            yield from _follow(pattern, pattern.predicate, kinds, catalogue)


def _declare(pattern: Pattern, kinds: Kinds, catalogue: Catalogue) -> Iterator[str]:
    if not isinstance(pattern.object, Iri) or pattern.object.value not in catalogue.vocabulary:
        return
    name, known = pattern.object.value, kinds.get(pattern.subject)
    partition = catalogue.profile.classes.get(name)
    if partition is None:
        below = [iri for iri, it in catalogue.profile.descriptions.items() if name in it.parents]
        hint = f" Its subclasses are {_listed(below, catalogue)}." if below else ""
        yield f"Nothing has the type {catalogue.short(name)}.{hint}"
    elif known is None:
        kinds[pattern.subject] = frozenset({name})
    elif isinstance(pattern.subject, str) and known.isdisjoint({name, *partition.overlaps}):
        yield f"No {_listed(known, catalogue)} is also a {catalogue.short(name)}."


def _follow(pattern: Pattern, predicate: str, kinds: Kinds, catalogue: Catalogue) -> Iterator[str]:
    # A node counts in the partition of each of its classes, so one class must allow every step.
    uses = {
        name: partition.properties[predicate]
        for name, partition in catalogue.profile.classes.items()
        if predicate in partition.properties
    }
    step, known = catalogue.short(predicate), kinds.get(pattern.subject)
    if not uses or _in_vocabulary(pattern, catalogue):
        return
    owners = frozenset(uses) if known is None else known & uses.keys()
    if not owners:
        subject, hint = _shown(pattern.subject, catalogue), properties_of(known or (), catalogue)
        yield f"{subject} cannot have {step}: only {_listed(uses, catalogue)} does. {hint}".strip()
        return
    kinds[pattern.subject] = frozenset(owners)
    ends = {name for owner in owners for name in uses[owner].object_classes}
    ends |= {LITERAL for owner in owners if uses[owner].datatypes}
    reached = ends & kinds.get(pattern.object, ends)
    if reached:
        kinds[pattern.object] = frozenset(reached)
    elif ends:
        target = _shown(pattern.object, catalogue)
        yield f"{step} leads to {_listed(ends, catalogue)}, not to {target}."


def _in_vocabulary(pattern: Pattern, catalogue: Catalogue) -> bool:
    nodes = (pattern.subject, pattern.object)
    return any(isinstance(node, Iri) and node.value in catalogue.vocabulary for node in nodes)


def _shown(node: Node, catalogue: Catalogue) -> str:
    return node.partition("'")[0] if isinstance(node, str) else catalogue.written(node)


def _listed(iris: Iterable[str], catalogue: Catalogue) -> str:
    ordered = iris if isinstance(iris, list) else sorted(iris)
    words = {LITERAL: "a literal", UNTYPED: "a node without a type"}
    return ", ".join(words.get(iri) or catalogue.explained(iri) for iri in ordered[:MAX_LISTED])
