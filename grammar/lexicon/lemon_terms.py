"""What the terms of OntoLex, LexInfo and lemonOILS stand for in a lexical entry."""

from collections.abc import Iterable

from ...kg.rdf.terms import OWL, RDF, RDFS, XSD
from ..language.entry import Form, Frame
from ..meaning.nodes import Operation, Operator

# By LexInfo's name in lower case.
FRAMES = {
    "nounppframe": Frame.NOUN_PP,
    "nounpossessiveframe": Frame.NOUN_PP,
    "nounpredicateframe": Frame.CLASS_NOUN,
    "nounpredicativeframe": Frame.CLASS_NOUN,
    "transitiveframe": Frame.TRANSITIVE,
    "intransitiveppframe": Frame.INTRANSITIVE_PP,
    "adjectiveppframe": Frame.INTRANSITIVE_PP,
    "adjectiveattributiveframe": Frame.ADJECTIVE,
    "adjectivepredicateframe": Frame.ADJECTIVE,
    "adjectivepredicativeframe": Frame.ADJECTIVE,
    "adjectivesuperlativeframe": Frame.GRADABLE,
    "adjectivecomparativeframe": Frame.GRADABLE,
    "adjectivegradableframe": Frame.GRADABLE,
    "prepositionframe": Frame.PREPOSITION,
    "prepositionalphraseframe": Frame.PREPOSITION,
}
# A form has the first of these whose LexInfo features it shows.
FEATURES = {
    Form.COMPARATIVE: {"degree": "comparative"},
    Form.SUPERLATIVE: {"degree": "superlative"},
    Form.POSITIVE: {"degree": "positive"},
    Form.GERUND: {"verbFormMood": "participle", "tense": "present"},
    Form.PARTICIPLE: {"verbFormMood": "participle"},
    Form.INFINITIVE: {"verbFormMood": "infinitive"},
    Form.PAST: {"tense": "past"},
    Form.PRESENT_PLURAL: {"tense": "present", "number": "plural"},
    Form.PRESENT: {"tense": "present"},
    Form.PLURAL: {"number": "plural"},
    Form.SINGULAR: {"number": "singular"},
}
GENDERS = {"masculine": "m", "feminine": "f", "neuter": "n"}
FACETS = {
    "maxExclusive": Operator.LESS,
    "maxInclusive": Operator.AT_MOST,
    "minExclusive": Operator.GREATER,
    "minInclusive": Operator.AT_LEAST,
}
# By the local names of SPARQL's operators, as SHACL's expressions use them.
OPERATIONS = {
    "add": Operation.PLUS,
    "subtract": Operation.MINUS,
    "multiply": Operation.TIMES,
    "divide": Operation.RATIO,
}
LOW_DEGREES = {"low", "weak"}
_TOP = (OWL + "Thing", RDFS + "Resource")


def _is_datatype(iri: str) -> bool:
    return iri.startswith(XSD) or iri in (RDF + "langString", RDFS + "Literal")


def classes_among(iris: Iterable[str]) -> tuple[str, ...]:
    """Neither datatypes nor owl:Thing, which restricts nothing."""
    return tuple(dict.fromkeys(iri for iri in iris if iri not in _TOP and not _is_datatype(iri)))


def measured_classes(domain: list[str], range_: list[str]) -> tuple[str, ...]:
    """The paper gives a gradable's class as the range: "the highest mountain (range) in Italy"."""
    return classes_among(domain if all(map(_is_datatype, range_)) else range_)
