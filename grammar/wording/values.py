"""Names, texts, numbers and dates, as one language writes them."""

import re
from decimal import Decimal
from functools import cache

from ...kg.rdf.terms import XSD, Literal
from ..language.entry import Form, Frame
from ..language.inflection import inflector
from ..language.vocabulary import vocabulary
from .phrasebook import Nominal, Noun, Phrasebook, verbatim

_DATE = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})(T00:00:00)?Z?")
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,2})?")
_LOOKS_LIKE_NAME = re.compile(r"[^\W\d_][\w.'-]{2,}( [\w.'-]+){0,3}")
_GROUPED_FROM = 10_000


def name(book: Phrasebook, label: str, class_noun: str = "") -> Nominal:
    """Some names take an article: "the Netherlands", "die Schweiz", "la Francia", "the euro"."""
    kind = book.classified("name_article", label)
    if not kind and book.classified("territory_article", label):
        kind = book.classified("territory_article", label) * (label in _territories(book.language))
    kind = kind or book.classified("class_article", f"{class_noun}+{label}")
    if kind in ("", "none"):
        return book.fixed(verbatim(label))
    gender, _, number = kind.partition(" ")
    text = " ".join(map(verbatim, label.split()))
    return Nominal(Noun(text, text, gender), bool(number), "name")


def literal(book: Phrasebook, value: Literal) -> str:
    if value.datatype == XSD + "boolean":
        return book.fill("phrase.true" if value.value in ("true", "1") else "phrase.false")
    if is_date(value):
        return date(book, value)
    if value.datatype not in (None, XSD + "string") and _NUMBER.fullmatch(value.value):
        return number(book, value.value)
    if _LOOKS_LIKE_NAME.fullmatch(value.value) and value.value[0].isupper():
        return verbatim(value.value)
    return quoted(book, value.value)


def quoted(book: Phrasebook, text: str) -> str:
    return book.fill("phrase.quoted", text=verbatim(text))


def is_date(value: Literal) -> bool:
    return bool(_DATE.fullmatch(value.value))


def date(book: Phrasebook, value: Literal) -> str:
    found = _DATE.fullmatch(value.value)
    if not found:
        year = value.value.lstrip("-0")
        is_early = value.value.startswith("-")
        return verbatim(book.fill("numbers.before_era", year=year) if is_early else year)
    day, named = str(int(found[3])), month(book, str(int(found[2])))
    return book.fill("numbers.date", day=day, month=named, year=found[1])


def month(book: Phrasebook, number: str) -> str:
    names: list[str] = book.data["numbers"]["months"].split()
    return dict(zip(map(str, range(1, 13)), names, strict=True)).get(number, verbatim(number))


def unit_name(book: Phrasebook, unit: str) -> Nominal:
    """In the plural."""
    word = vocabulary(book.language)[unit].nouns[0].word
    lemma, forms = (
        word.lemma.replace("|", ""),
        inflector(book.language).forms(word, Frame.CLASS_NOUN),
    )
    plural = verbatim(forms.get(Form.PLURAL, (lemma,))[0])
    return Nominal(Noun(lemma, plural, book.default_gender, declines=False), plural=True)


def number(book: Phrasebook, digits: str) -> str:
    if not _NUMBER.fullmatch(digits):
        return verbatim(digits)
    amount, marks = Decimal(digits), book.data["numbers"]
    text = f"{amount:,f}" if abs(amount) >= _GROUPED_FROM else f"{amount:f}"
    if "." in text:
        text = text.rstrip("0").removesuffix(".")
    return verbatim(text.translate({ord(","): marks["group"], ord("."): marks["decimal"]}))


@cache
def _territories(language: str) -> frozenset[str]:
    from babel import Locale

    return frozenset(Locale(language).territories.values())
