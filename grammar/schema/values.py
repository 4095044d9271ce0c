"""What kind of value a property holds, whatever datatype it is stored with."""

import re
from dataclasses import dataclass
from enum import Enum

from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import XSD, local_name

_NUMERIC = {
    XSD + name
    for name in (
        *("integer", "decimal", "double", "float", "int", "long", "short", "byte"),
        *("nonNegativeInteger", "positiveInteger", "nonPositiveInteger", "negativeInteger"),
        *("unsignedInt", "unsignedLong", "unsignedShort", "unsignedByte"),
    )
}
_DATES = {XSD + "date", XSD + "dateTime", XSD + "dateTimeStamp", XSD + "gYearMonth"}
# A leading zero marks a code, such as a postcode, and not a quantity.
_NUMBER = re.compile(r"\s*[-+]?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?\s*")
_ISO_DATE = re.compile(r"-?\d{4}-\d\d-\d\d.*")
_YEAR = re.compile(r"(1\d|20)\d\d(\.0)?")
_YEAR_IN_NAME = re.compile(r"year|jahr|anno|año", re.IGNORECASE)


class ValueKind(Enum):
    NUMBER = "number"
    YEAR = "year"
    DATE = "date"
    DURATION = "duration"
    BOOLEAN = "boolean"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class ValueType:
    kind: ValueKind
    # Whether the store orders the values rightly as they are, with no cast.
    native: bool


def value_type(profile: Profile, prop: str) -> ValueType:
    datatypes = profile.properties[prop].datatypes
    commonest = max(datatypes, key=lambda datatype: datatypes[datatype])
    samples = [sample.value for sample in profile.samples.get(prop, [])]
    numeric = set(datatypes) <= _NUMERIC
    if commonest == XSD + "boolean":
        return ValueType(ValueKind.BOOLEAN, True)
    if commonest in (XSD + "duration", XSD + "dayTimeDuration"):
        return ValueType(ValueKind.DURATION, True)
    if commonest == XSD + "gYear":
        return ValueType(ValueKind.YEAR, False)
    if commonest in _DATES or _mostly(_ISO_DATE, samples):
        return ValueType(ValueKind.DATE, False)
    if commonest in _NUMERIC or _mostly(_NUMBER, samples):
        is_year = _holds_years(profile, prop, samples)
        return ValueType(ValueKind.YEAR if is_year else ValueKind.NUMBER, numeric)
    return ValueType(ValueKind.TEXT, False)


def _mostly(pattern: re.Pattern[str], samples: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(sample)) for sample in samples) > 0.85 * len(samples)


def _holds_years(profile: Profile, prop: str, samples: list[str]) -> bool:
    description = profile.descriptions.get(prop)
    names = (
        [local_name(prop), *(label.value for label in description.labels)] if description else []
    )
    if any(_YEAR_IN_NAME.search(name) for name in names or [local_name(prop)]):
        return any(_YEAR.fullmatch(sample) for sample in samples)
    return len(samples) > 2 and all(
        _YEAR.fullmatch(sample) and 1750 < float(sample) < 2040 for sample in samples
    )
