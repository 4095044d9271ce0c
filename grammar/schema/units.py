"""Converting between units of measure, which have Pint's names."""

import re
from decimal import Decimal
from functools import cache
from typing import Any

_DURATION = re.compile(r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_SECONDS = (31_556_952, 2_629_746, 86_400, 3_600, 60, 1)


@cache
def _registry() -> Any:
    """Pint takes a fifth of a second to load, so it waits for the first conversion."""
    import pint

    return pint.UnitRegistry(non_int_type=Decimal)


@cache
def conversion(stated: str, wanted: str) -> tuple[Decimal, Decimal]:
    """The factor and the offset that turn an amount of one unit into the other."""
    zero, one = (_registry().Quantity(Decimal(n), stated).to(wanted).magnitude for n in (0, 1))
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
