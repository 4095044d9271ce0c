from datetime import date
from decimal import Decimal

import pytest

from lexygen.grammar.language.pack import pack
from lexygen.grammar.language.tokens import tokenize
from lexygen.grammar.parsing.periods import period_leaves
from lexygen.grammar.parsing.quantities import quantity_leaves


def whole_readings(text, language, category):
    tokens = tokenize(text)
    leaves = [*quantity_leaves(tokens, pack(language)), *period_leaves(tokens, pack(language))]
    return [k.value for k in leaves if (k.start, k.end, k.category) == (0, len(tokens), category)]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("1,500", "en", "1500"),
        ("1,500", "de", "1.5"),
        ("1.500", "it", "1500"),
        ("1.234.567,5", "es", "1234567.5"),
        ("2.5", "de", "2.5"),
        ("1 200 000", "en", "1200000"),
        ("2,5 Millionen", "de", "2500000"),
        ("two and a half million", "en", "2500000"),
        ("-40", "en", "-40"),
    ],
)
def test_numbers(text, language, expected):
    assert whole_readings(text, language, "number") == [Decimal(expected)]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("March 4th, 2020", "en", [date(2020, 3, 4)]),
        ("4. März 2020", "de", [date(2020, 3, 4)]),
        ("4 de marzo de 2020", "es", [date(2020, 3, 4)]),
        ("4/3/2020", "it", [date(2020, 3, 4)]),
        ("3/25/2020", "en", [date(2020, 3, 25)]),
        ("3/4/2020", "en", []),
        ("2020-02-30", "en", []),
    ],
)
def test_dates(text, language, expected):
    assert whole_readings(text, language, "date") == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("February 2024", "en", [(date(2024, 2, 1), date(2024, 2, 29))]),
        ("1880s", "en", [(1880, 1889)]),
        ("anni 70", "it", [(1970, 1979)]),
        ("19. Jahrhundert", "de", [(1801, 1900)]),
        ("20s", "en", []),
    ],
)
def test_periods(text, language, expected):
    assert whole_readings(text, language, "period") == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("below -5k", "en", ["-5000"]),
        ("over $1.5k", "en", ["1500"]),
        ("über 1,5k", "de", ["1500"]),
        ("above 3500 K", "en", ["3500"]),
        ("über 3500 K", "de", ["3500"]),
        ("above 3500K", "en", []),
    ],
)
def test_k_is_a_thousand_unless_it_may_be_kelvin(text, language, expected):
    leaves = quantity_leaves(tokenize(text), pack(language))
    assert [k.value for k in leaves if k.category == "number"] == list(map(Decimal, expected))
