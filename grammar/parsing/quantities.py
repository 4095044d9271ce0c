"""Numbers and dates, as each language writes them."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from ..costs import feature
from ..language.pack import Pack
from ..language.tokens import Token
from .chart import Leaf

_DIGITS = re.compile(r"-?[0-9]{1,30}([.,][0-9]{1,30})*")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}([.,])[0-9]{3}(\1[0-9]{3})*")
_ORDINAL = re.compile(r"([0-9]{1,4})([^\W\d]{1,2})")
_SHORTENED = re.compile(r"(-?[0-9.,]{1,30})([^\W\d]{1,4})")
_ISO_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_NUMERIC_DATE = re.compile(r"([0-9]{1,2})([./])([0-9]{1,2})[./]([0-9]{4})")


def read_number(text: str, decimal_mark: str) -> Decimal | None:
    """A mark is taken as the language has it, unless the digits allow only the other reading."""
    if not _DIGITS.fullmatch(text):
        return None
    marks = re.findall(r"[.,]", text)
    if _GROUPED.fullmatch(text) and (len(marks) > 1 or marks[0] != decimal_mark):
        return Decimal(re.sub(r"[.,]", "", text))
    whole, _, fraction = text.rpartition(marks[-1]) if marks else (text, "", "0")
    if len(marks) > 1 and (marks[-1] == marks[0] or not _GROUPED.fullmatch(whole)):
        return None
    return Decimal(f"{re.sub(r'[.,]', '', whole)}.{fraction}")


def quantity_leaves(tokens: list[Token], pack: Pack) -> Iterator[Leaf]:
    for start, token in enumerate(tokens):
        yield from _numbers(tokens, start, pack)
        if (number := _shortened(tokens, start, pack)) is not None:
            yield Leaf(start, start + 1, "number", number)
        if (rank := _rank(token, pack)) is not None:
            yield Leaf(start, start + 1, "rank", rank)
        if found := _date(tokens, start, pack):
            yield Leaf(start, found[1], "date", found[0])
        elif first := _first_of_range(tokens, start, pack):
            yield Leaf(start, start + 1, "date", first)


def _numbers(tokens: list[Token], start: int, pack: Pack) -> Iterator[Leaf]:
    token = tokens[start]
    if pack.value(token.key, "half_of") is not None:
        rest = (at for at in (start + 1, start + 2) if at < len(tokens))
        at = next((at for at in rest if pack.value(tokens[at].key, "article") is None), start)
        if magnitude := _magnitude(tokens[at], pack):
            yield Leaf(start, at + 1, "number", Decimal(magnitude) / 2)
    spelled = pack.value(token.key, "cardinal") or _magnitude(token, pack)
    number = Decimal(spelled) if spelled else read_number(token.text, pack.decimal_mark)
    # "In millions" is no number.
    unit_like = (
        start and pack.value(token.key, "magnitude") and tokens[start - 1].key == pack.locative
    )
    if number is None or unit_like:
        return
    end = start + 1
    while end < len(tokens):
        following = tokens[end]
        if magnitude := _magnitude(following, pack):
            number *= Decimal(magnitude)
        elif re.fullmatch("[0-9]{3}", following.text) and re.fullmatch("[0-9]{1,3}", token.text):
            number = number * 1000 + Decimal(following.text)
        else:
            break
        end += 1
    for size in (1, 2, 3):
        if pack.value(" ".join(t.key for t in tokens[end : end + size]), "half") is not None:
            scaled = end + size < len(tokens) and pack.value(tokens[end + size].key, "magnitude")
            # In "a million and a half", the half is of a million.
            unit = Decimal(_magnitude(tokens[end - 1], pack) or 1)
            number = (number + unit / 2) * Decimal(scaled or 1)
            end = min(len(tokens), end + size + bool(scaled))
            break
    if end == start + 1 and not _magnitude(token, pack):
        number *= _shared_magnitude(tokens[end:], number, pack)
    # "Un" and "ein" are mostly articles, unless something is compared with them.
    is_article = end == start + 1 and pack.value(token.key, "article") is not None
    doubt = is_article and not _is_compared(tokens, start, pack)
    yield Leaf(start, end, "number", number, feature("word.article_as_number", doubt))
    if end == start + 1 and re.fullmatch("[12][0-9]{3}", token.text):
        yield Leaf(start, end, "year", int(number))


def _shared_magnitude(following: list[Token], low: Decimal, pack: Pack) -> Decimal:
    """In "between 5 and 10 million", the five is five million."""
    if len(following) < 3 or all(pack.value(following[0].key, k) is None for k in ("and", "to")):
        return Decimal(1)
    spelled, magnitude = pack.value(following[1].key, "cardinal"), _magnitude(following[2], pack)
    high = Decimal(spelled) if spelled else read_number(following[1].text, pack.decimal_mark)
    return Decimal(magnitude if magnitude and high and low < high else 1)


def _magnitude(token: Token, pack: Pack) -> str | None:
    """A capital K is kelvin."""
    return None if token.text == "K" else pack.value(token.key, "magnitude")


def _is_compared(tokens: list[Token], start: int, pack: Pack) -> bool:
    words = [token.key for token in tokens[:start] if token.text not in "€$£"]
    return any(pack.value(" ".join(words[-size:]), "comparator") for size in (1, 2, 3))


def _shortened(tokens: list[Token], start: int, pack: Pack) -> Decimal | None:
    """Only in a comparison is "4k" a number: "4k screens" are not 4,000 screens."""
    found = _SHORTENED.fullmatch(tokens[start].text)
    if not found or not _is_compared(tokens, start, pack):
        return None
    number = read_number(found[1], pack.decimal_mark)
    # "3500K" may be kelvin, so only the small letter counts, in any language.
    magnitude = {"k": "1000", "K": None}.get(found[2], pack.value(found[2].lower(), "magnitude"))
    return number * Decimal(magnitude) if magnitude and number is not None else None


def _rank(token: Token, pack: Pack) -> int | None:
    if spelled := pack.value(token.key, "ordinal"):
        return int(spelled)
    found = _ORDINAL.fullmatch(token.key)
    if found and pack.value(found[2], "ordinal_ending") is not None:
        return int(found[1]) or None
    return None


def _date(tokens: list[Token], start: int, pack: Pack) -> tuple[date, int] | None:
    text = tokens[start].text
    if found := _ISO_DATE.fullmatch(text):
        return _checked(int(found[1]), int(found[2]), int(found[3]), start + 1)
    if found := _NUMERIC_DATE.fullmatch(text):
        day, month = int(found[1]), int(found[3])
        if not pack.day_first and found[2] == "/" and day <= 12:
            # 3/4/2020 is March in one English-speaking country and April in the next.
            if month <= 12 and day != month:
                return None
            day, month = month, day
        return _checked(int(found[4]), month, day, start + 1)
    return _spelled_date(tokens, start, pack)


def _first_of_range(tokens: list[Token], start: int, pack: Pack) -> date | None:
    """The first day in "from 1 to 7 July 2024"."""
    if start + 2 >= len(tokens) or not re.fullmatch("[0-9]{1,2}", tokens[start].text):
        return None
    joins = any(pack.value(tokens[start + 1].key, word) is not None for word in ("to", "and"))
    after = start + 2 + (pack.value(tokens[start + 2].key, "article") is not None)
    last = _spelled_date(tokens, after, pack) if joins else None
    day = int(tokens[start].text)
    return last[0].replace(day=day) if last and 0 < day < last[0].day else None


def _spelled_date(tokens: list[Token], start: int, pack: Pack) -> tuple[date, int] | None:
    day = month = None
    for position in range(start, min(start + 6, len(tokens))):
        token = tokens[position]
        if day and month and re.fullmatch("[0-9]{4}", token.text):
            return _checked(int(token.text), month, day, position + 1)
        if not month and (named := pack.value(token.key, "month")):
            month = int(named)
        elif not day and (re.fullmatch("[0-9]{1,2}", token.text) or _rank(token, pack)):
            day = _rank(token, pack) or int(token.text)
        elif position == start or (token.text != "," and pack.value(token.key, "of") is None):
            return None
    return None


def _checked(year: int, month: int, day: int, end: int) -> tuple[date, int] | None:
    try:
        return date(year, month, day), end
    except ValueError:
        return None
