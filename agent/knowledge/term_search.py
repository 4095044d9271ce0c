"""The graph's classes, properties and entities, as a person would name and look for them."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz

from ...exygen.retrieval.lookups import name_matches
from ...grammar.language.replies import replies
from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.profile.standard_terms import SCHEMA_CLASSES
from ...kg.rdf.terms import RDF_TYPE, Iri, is_valid_iri
from ...kg.support.folding import fold
from .parts import Knowledge

_CLASSES_TOLD = 8
_COMMENT_LENGTH = 200
_LEAST_SIMILARITY = 70
# Terms that the view replaces come after those that replace them.
_HIDDEN = 12


@dataclass(frozen=True, slots=True)
class TermChoice:
    iri: str
    label: str
    kind: str  # class, property or entity


def term_labels(knowledge: Knowledge, labels: Mapping[str, str], language: str) -> dict[str, str]:
    """The labels, with the grammar's noun for each term that has none in `language`."""
    return {
        iri: knowledge.grammar.term_name(iri, language)
        if _lacks_label(knowledge.view, iri, language)
        else label
        for iri, label in labels.items()
    }


def _lacks_label(profile: Profile, iri: str, language: str) -> bool:
    if iri not in profile.classes and iri not in profile.properties:
        return False
    labels = profile.descriptions[iri].labels if iri in profile.descriptions else []
    return all((label.language or "").partition("-")[0] != language for label in labels)


def comment_on(profile: Profile, iri: str, language: str) -> str:
    """The start of what the graph says of a class or a property, such as its unit."""
    comments = profile.descriptions[iri].comments if iri in profile.descriptions else []
    texts = {(each.language or "").partition("-")[0]: each.value for each in comments}
    text = texts.get(language) or texts.get("") or texts.get("en", "")
    return textwrap.shorten(text, _COMMENT_LENGTH, placeholder=" …")


def introduction(knowledge: Knowledge, language: str) -> str:
    """What the graph holds, in a few sentences."""
    profile, words = knowledge.view, replies(language)
    sizes = {iri: partition.entities for iri, partition in profile.classes.items()}
    main = profile.main_classes()
    first = sorted(main[:_CLASSES_TOLD], key=lambda iri: -sizes[iri]) + main[_CLASSES_TOLD:][:1]
    labels = term_labels(knowledge, knowledge.names.labels(first, language), language)
    told = [f"{labels[iri]} ({words.count(sizes[iri])})" for iri in first]
    if profile.sampled:
        holds = words.say("social.holds_sampled", classes=words.all_of([*labels.values()]))
    else:
        key = "social.holds" if told else "social.holds_untyped"
        holds = words.say(
            key, profile.triples, classes=words.first_of(told, _CLASSES_TOLD, len(main))
        )
    return f"{knowledge.settings.described(language)} {holds}".strip()


def find_terms(knowledge: Knowledge, text: str, language: str, limit: int) -> list[TermChoice]:
    """Those whose names are like `text`, the closest first; an IRI finds itself."""
    iri = expanded(knowledge, text)
    if kind := kind_of(knowledge, iri):
        return [TermChoice(iri, knowledge.names.labels([iri], language)[iri], kind)]
    found = sorted(
        [*_vocabulary_like(knowledge, text, language), *_entities_like(knowledge, text, language)],
        key=lambda scored: -scored[0],
    )
    return list(dict.fromkeys(choice for _, choice in found))[:limit]


def expanded(knowledge: Knowledge, term: str) -> str:
    """The IRI that a prefixed name, or an IRI with or without its brackets, spells."""
    term = term.strip().removeprefix("<").removesuffix(">")
    prefix, colon, local = term.partition(":")
    namespace = knowledge.view.prefixes.get(prefix)
    return namespace + local if colon and namespace else term


def kind_of(knowledge: Knowledge, iri: str) -> str | None:
    """None if the graph does not hold the IRI."""
    if iri in knowledge.view.classes:
        return "class"
    if iri in knowledge.view.properties:
        return "property"
    if ":" not in iri or not is_valid_iri(iri):
        return None
    links = knowledge.names.links(iri)
    return "entity" if links.outgoing or links.incoming else None


def _classes(knowledge: Knowledge) -> list[str]:
    return [iri for iri in knowledge.view.classes if iri != UNTYPED and iri not in SCHEMA_CLASSES]


def _vocabulary_like(
    knowledge: Knowledge, text: str, language: str
) -> list[tuple[float, TermChoice]]:
    kinds = dict.fromkeys(_classes(knowledge), "class")
    kinds |= {iri: "property" for iri in knowledge.view.properties if iri != RDF_TYPE}
    own = knowledge.names.labels(kinds, language)
    labels = term_labels(knowledge, own, language)
    scores = {
        iri: max(fuzz.WRatio(fold(text), fold(name)) for name in (own[iri], labels[iri]))
        - _HIDDEN * (not knowledge.view.is_shown(iri))
        for iri in kinds
    }
    return [
        (score, TermChoice(iri, labels[iri], kinds[iri]))
        for iri, score in scores.items()
        if score >= _LEAST_SIMILARITY or not text
    ]


def _entities_like(
    knowledge: Knowledge, text: str, language: str
) -> list[tuple[float, TermChoice]]:
    names = knowledge.names
    matches = [match for match in name_matches(names, text) if isinstance(match.term, Iri)]
    labels = names.labels([match.term.value for match in matches], language)
    return [
        (100 * match.similarity, TermChoice(match.term.value, labels[match.term.value], "entity"))
        for match in matches
    ]
