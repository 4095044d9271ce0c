"""A lexical entry: a word, its syntactic frame, and its sense in one graph."""

from dataclasses import dataclass
from enum import StrEnum

from ...kg.rdf.terms import Term
from ..meaning.nodes import Operator
from ..meaning.paths import NO_PATH, Path


class Frame(StrEnum):
    CLASS_NOUN = "class"  # river; woman (a value); metropolis (a threshold)
    NOUN_PP = "noun"  # capital of
    TRANSITIVE = "transitive"  # direct
    INTRANSITIVE_PP = "intransitive"  # flow through; be born in
    ADJECTIVE = "adjective"  # Spanish; major
    GRADABLE = "gradable"  # high, higher, highest
    PREPOSITION = "preposition"  # in
    NAME = "name"  # another name for an entity or a value


class Form(StrEnum):
    SINGULAR = "singular"
    PLURAL = "plural"
    INFINITIVE = "infinitive"
    PRESENT = "present"  # third person singular
    PRESENT_PLURAL = "present plural"
    PAST = "past"
    PARTICIPLE = "participle"
    GERUND = "gerund"  # also the present participle
    POSITIVE = "positive"
    COMPARATIVE = "comparative"
    SUPERLATIVE = "superlative"


@dataclass(frozen=True, slots=True)
class Word:
    """A lemma of one or more words. Regular forms come from the language pack."""

    lemma: str
    gender: str | None = None  # m, f or n
    # Any of them may introduce the complement.
    prepositions: tuple[str, ...] = ()
    # Forms that a lexicon spells out; a separable verb's is written as "findet statt".
    forms: tuple[tuple[Form, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Sense:
    """What a word means in the graph.

    `relation` starts at a verb's subject, at the owner of a relational noun (the country, for
    "capital"), or at the thing that a class noun, adjective or preposition describes.
    `start_classes` and `end_classes` are the classes at its two ends, where the lexicon says so.
    For a class noun, `start_classes` is the class itself; for a name, `value` is what it names.
    """

    relation: Path = NO_PATH
    start_classes: tuple[str, ...] = ()
    end_classes: tuple[str, ...] = ()
    # A value ("Spanish") or, with another operator, a threshold ("major").
    value: Term | None = None
    operator: Operator = Operator.EQUAL
    # For a gradable adjective: whether more of it means a greater value.
    covariant: bool = True


@dataclass(frozen=True, slots=True)
class Entry:
    language: str
    frame: Frame
    word: Word
    sense: Sense
    # Where it was written, as "file:line"; None if it was induced.
    source: str | None = None
    # How weak the evidence for an induced entry is; 0 for a term's own name.
    doubt: float = 0.0
