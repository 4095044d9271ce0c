"""The sentences of a reply, with each language's lists, numbers and dates."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Any

from babel import Locale
from babel.dates import format_date, format_skeleton, format_time
from babel.lists import format_list
from babel.numbers import format_decimal, format_scientific
from babel.units import format_unit

from ...kg.rdf.terms import XSD, local_name
from ...kg.support.resources import ROOT

# Without years and months, which have no fixed length.
_DURATION = re.compile(r"P(?=.*\d)(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?")
_NUMERIC = re.compile(r"decimal|double|float|.*[iI]nteger|(unsigned)?([iI]nt|[lL]ong|[sS]hort)")
# Longer fractions are the tail of a division, and are rounded.
_EXACT_PLACES = 6


class Replies:
    def __init__(self, language: str) -> None:
        file = ROOT / "grammar" / "language" / "packs" / language / "replies.toml"
        self.language = language
        self._locale = Locale.parse(language)
        self._sentences: dict[str, Any] = tomllib.loads(file.read_text(encoding="utf-8"))

    def say(self, key: str, count: int | None = None, **values: object) -> str:
        """The sentence at "section.name". `count` chooses among `zero`, `one` and `other`."""
        section, name = key.split(".")
        sentence = self._sentences[section][name]
        if count is not None:
            values["count"] = self.count(count)
            if isinstance(sentence, dict):
                form = "zero" if count == 0 else self._locale.plural_form(count)
                sentence = sentence.get(form, sentence["other"])
        return str(sentence).format(**values)

    def quoted(self, words: str) -> str:
        return self.say("marks.quoted", words=words)

    def all_of(self, items: Sequence[str], more: int = 0) -> str:
        items = [*items, self.say("marks.more", more)] if more else items
        return format_list(items, "standard", self._locale)

    def first_of(self, items: Sequence[str], most: int, total: int | None = None) -> str:
        """Of `total` things, which start with `items`. A name is no longer than "1 more"."""
        total = len(items) if total is None else total
        told = items[: most + (total == most + 1)]
        return self.all_of(told, total - len(told))

    def one_of(self, items: Sequence[str]) -> str:
        return format_list(items, "or", self._locale)

    def count(self, count: int) -> str:
        return format_decimal(count, locale=self._locale)

    def number(self, number: Decimal) -> str:
        if number and not -7 < number.adjusted() < 21:
            return format_scientific(number, "0.######E0", self._locale)
        if -int(number.normalize().as_tuple().exponent) > _EXACT_PLACES:
            number = round(number, max(2, 3 - number.adjusted()))
        return format_decimal(number, locale=self._locale, decimal_quantization=False)

    def value(self, cell: Mapping[str, Any] | None, labels: Mapping[str, str]) -> str:
        """A cell of SPARQL JSON as a person would write it."""
        if cell is None:
            return ""
        value = str(cell["value"])
        if cell["type"] == "uri":
            return labels.get(value) or local_name(value) or value
        if cell["type"] != "literal":
            return labels.get(value) or self.say("marks.unnamed")
        # A value that does not fit its datatype is shown as it is stored.
        with suppress(ValueError, ArithmeticError):
            return self._typed(value, cell.get("datatype", "").removeprefix(XSD))
        return value

    def _typed(self, value: str, datatype: str) -> str:
        if _NUMERIC.fullmatch(datatype) and ":" not in datatype and Decimal(value).is_finite():
            return self.number(Decimal(value))
        if datatype == "boolean" and value in ("true", "1", "false", "0"):
            return self.say("marks.true" if value in ("true", "1") else "marks.false")
        if datatype.lower().endswith("duration") and (parts := _DURATION.fullmatch(value)):
            return self._duration(*(Decimal(part or 0) for part in parts.groups()))
        if datatype == "date":
            return format_date(date.fromisoformat(value[:10]), "long", self._locale)
        if datatype == "gYearMonth":
            return format_skeleton(
                "yMMMM", date.fromisoformat(f"{value[:7]}-01"), locale=self._locale
            )
        if datatype in ("dateTime", "dateTimeStamp"):
            return self._moment(datetime.fromisoformat(value))
        return value

    def _duration(self, days: Decimal, hours: Decimal, minutes: Decimal, seconds: Decimal) -> str:
        """A store may give a total in seconds alone."""
        rest, parts = ((days * 24 + hours) * 60 + minutes) * 60 + seconds, []
        for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
            count, rest = divmod(rest, size)
            parts += [(count, unit)] if count else []
        parts += [(round(rest, 3), "second")] if rest or not parts else []
        said = (
            format_unit(n, f"duration-{unit}", "short", locale=self._locale) for n, unit in parts
        )
        return " ".join(said)

    def _moment(self, moment: datetime) -> str:
        day = format_date(moment.date(), "long", self._locale)
        # Many graphs store a day as its midnight.
        if moment.time() == datetime.min.time():
            return day
        time = format_time(
            moment.time(), "medium" if moment.second else "short", locale=self._locale
        )
        return f"{day}, {time} {moment.tzname() or ''}".rstrip()


@cache
def replies(language: str) -> Replies:
    return Replies(language)
