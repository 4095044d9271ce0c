"""Whether a property's numbers are years, identifiers or quantities, and in which unit."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ...kg.profile.partitions import Description, Profile
from ...kg.rdf.terms import Literal as Constant
from ...kg.support.folding import fold
from ...kg.support.languages import name_cues
from ..language.concepts import ancestry, concept_index, is_kind
from ..language.entry import Form, Frame
from ..language.inflection import inflector
from ..language.pack import LANGUAGES, pack
from ..language.replies import replies
from ..language.vocabulary import dimensions, vocabulary
from ..meaning.nodes import (
    Aggregate,
    Arithmetic,
    At,
    Converted,
    DatePart,
    Elapsed,
    Expression,
    Function,
    Operation,
    Period,
    Summary,
    Value,
)
from .naming import NameReader, TermName, head_and_modifier

_YEAR = re.compile(r"(1\d|2[01])\d\d(\.0*)?")
_IDENTIFYING = {"identifier", "code", "phone"}
_LONGEST_SYMBOL = 4
_UNIT_WORDS = 4


@dataclass(frozen=True, slots=True)
class NumberStyle:
    kind: Literal["quantity", "year", "identifier"] = "quantity"
    unit: str = ""

    @property
    def grouped(self) -> bool:
        """Whether the numbers are written with thousands separators."""
        return self.kind == "quantity"


class Numbers:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._reader = NameReader(profile)
        self.style = lru_cache(4096)(self._style)

    def of_column(self, column: Expression, language: str) -> NumberStyle | None:
        """Of a column of the grammar's. None if it is a plain value of no property."""
        match column:
            case Value(path):
                return self.style(path.last.property, language) if path.steps else None
            case Aggregate(Function.COUNT) | DatePart(Period.CENTURY | Period.MONTH_OF_YEAR):
                return NumberStyle()
            case Aggregate(_, of) | Summary(_, of) | At(_, of):
                return self.of_column(of, language)
            case DatePart():
                return NumberStyle("year")
            case Converted(_, _, unit):
                return NumberStyle(unit=unit_symbol(unit, language))
            case Elapsed(period):
                word = vocabulary(language)[f"unit_{period}"].nouns[0].word
                forms = inflector(language).forms(word, Frame.CLASS_NOUN)
                return NumberStyle(unit=forms.get(Form.PLURAL, (word.lemma,))[0])
            case Arithmetic(Operation.PERCENT):
                return NumberStyle(unit="%")
        left, right = (
            ""
            if isinstance(side, Constant)
            else (self.of_column(side, language) or NumberStyle()).unit
            for side in (column.left, column.right)
        )
        if column.operation is Operation.RATIO and right:
            if not left:
                return NumberStyle(unit=replies(language).say("marks.per", unit=right))
            return NumberStyle(unit="" if left == right else f"{left}/{right}")
        if column.operation is Operation.TIMES and left and right:
            return NumberStyle(unit=f"{left}·{right}")
        return NumberStyle(unit=left or right)

    def _style(self, iri: str, language: str) -> NumberStyle:
        """Of a property. For any other IRI, its local name decides."""
        names = [name for name in self._reader.names(iri) if name.doubt < 0.1]
        samples = [sample.value for sample in self._profile.samples.get(iri, [])]
        if unit := self._unit(iri, names, language):
            return NumberStyle(unit=unit)
        if any(map(_identifies, names)):
            return NumberStyle("identifier")
        return NumberStyle("year" if _holds_years(names, samples) else "quantity")

    def _unit(self, iri: str, names: list[TermName], language: str) -> str:
        for name in names:
            if name.unit or name.scale > 1:
                scale = f"× {replies(language).count(name.scale)}" if name.scale > 1 else ""
                return f"{scale} {unit_symbol(name.unit, language) if name.unit else ''}".strip()
        for comment in self._profile.descriptions.get(iri, Description()).comments:
            written_in = (comment.language or self._reader.language).partition("-")[0]
            if written_in in LANGUAGES and (unit := _stated(comment.value, written_in, language)):
                return unit
        return ""


def _concepts(words: str, language: str) -> set[str]:
    found = concept_index(language).in_name(words, "nouns")
    return {wider for concept, _, _ in found for wider in ancestry(concept)}


def _head(name: TermName) -> str:
    return (head_and_modifier(name) or (name.text,))[0]


def _identifies(name: TermName) -> bool:
    """An "order number" identifies, and a "number of orders" counts."""
    if _IDENTIFYING & (_concepts(name.text, name.language) | _concepts(_head(name), name.language)):
        return True
    return len(name.words) > 1 and fold(name.words[-1]) in name_cues("numbering")


def _holds_years(names: list[TermName], samples: list[str]) -> bool:
    """The values alone decide only if the name says nothing, as "founded" does."""
    years = sum(bool(_YEAR.fullmatch(sample)) for sample in samples)
    heads = {concept for name in names for concept in _concepts(_head(name), name.language)}
    words = {c for name in names for word in name.words for c in _concepts(word, name.language)}
    if {"year", "date"} & (heads or words):
        return years > 0 or not samples
    measures = any(c in dimensions() or is_kind(c, "money") for c in words)
    counts = bool(words & {"number", "population", "amount", "capacity"})
    return not (measures or counts) and len(samples) > 1 and years > 0.85 * len(samples)


def _stated(comment: str, written_in: str, language: str) -> str:
    unit, compound = _unit_in(comment, written_in)
    return compound or (unit and unit_symbol(unit, language))


def commented_units(profile: Profile, language: str) -> dict[str, str]:
    """The unit of each property whose comment names one. `language` is that of untagged text."""
    found = {}
    for iri in (iri for iri, used in profile.properties.items() if used.datatypes):
        for comment in profile.descriptions.get(iri, Description()).comments:
            written_in = (comment.language or language).partition("-")[0]
            unit, compound = (
                _unit_in(comment.value, written_in) if written_in in LANGUAGES else ("", "")
            )
            if unit and not compound:
                found[iri] = unit
    return found


def _unit_in(comment: str, written_in: str) -> tuple[str, str]:
    """The unit of "The area, in square kilometres"; and a compound, "grams per litre", in full."""
    own, index = pack(written_in), concept_index(written_in)
    for clause in re.split(r"[.,;:()]", comment):
        words = clause.split()
        for at, word in enumerate(words[:-1], 1):
            rest = words[at:]
            if fold(word) != own.locative or len(rest) > _UNIT_WORDS:
                continue
            for size in range(len(rest), 0, -1):
                found = index.evoked(" ".join(rest[:size]))
                if unit := next((e.concept for e in found if is_kind(e.concept, "unit")), None):
                    return unit, "" if size == len(rest) else " ".join(rest)
    return "", ""


def unit_symbol(unit: str, language: str) -> str:
    """The unit's sign, such as km², or else its name."""
    name, *others = (noun.word.lemma for noun in vocabulary(language)[unit].nouns if not noun.weak)
    signs = [other for other in others if len(other) <= _LONGEST_SYMBOL]
    return min(signs, key=lambda sign: (len(sign), sign.isascii()), default=name.replace("|", ""))
