"""Converting between units of measure, which are named by their concepts, such as "unit_metre"."""

import re
from decimal import Decimal
from functools import cache
from typing import Any

_DURATION = re.compile(r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_SECONDS = (31_556_952, 2_629_746, 86_400, 3_600, 60, 1)

_MISSING = (
    "square_metre = metre ** 2",
    "square_kilometre = kilometre ** 2",
    "cubic_metre = metre ** 3",
    "kilometre_per_hour = kilometre / hour",
)
# Pint would take a percentage for a plain number, and so for a number of bytes.
_NO_MEASURES = ("percent", "piece")
_OTHERS = {"metre": "foot", "kilometre": "mile", "kilogram": "pound", "celsius": "fahrenheit"}


@cache
def _registry() -> Any:
    """Pint takes a fifth of a second to load, so it waits for the first conversion."""
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Decimal)
    for definition in _MISSING:
        registry.define(definition)
    return registry


def _name(unit: str) -> str:
    return unit.removeprefix("unit_")


@cache
def is_convertible(stated: str, wanted: str) -> bool:
    """Currencies are not, since their rates change."""
    if stated == wanted:
        return True
    registry, names = _registry(), [_name(stated), _name(wanted)]
    if not all(name and name not in _NO_MEASURES and name in registry for name in names):
        return False
    return bool(registry.Unit(names[0]).is_compatible_with(names[1]))


def other_unit(unit: str) -> str:
    """One that people also give such a quantity in, or else nothing."""
    return f"unit_{other}" if (other := _OTHERS.get(_name(unit))) else ""


@cache
def conversion(stated: str, wanted: str) -> tuple[Decimal, Decimal]:
    """The factor and the offset that turn an amount of one unit into the other."""
    amounts = (_registry().Quantity(Decimal(n), _name(stated)) for n in (0, 1))
    zero, one = (amount.to(_name(wanted)).magnitude for amount in amounts)
    return one - zero, zero


def seconds_in(duration: str) -> Decimal:
    """Of an xsd:duration, with the mean length of a year and of a month."""
    parts = _DURATION.fullmatch(duration)
    if parts is None:
        raise ValueError(f"{duration!r} is no duration.")
    return sum(
        (Decimal(n or 0) * size for n, size in zip(parts.groups(), _SECONDS, strict=True)),
        Decimal(0),
    )
