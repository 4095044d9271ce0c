"""Forms that name both genders, which ask for no more than the plain noun does."""

import re
from functools import cache

from .pack import Pack


def without_inclusive_forms(text: str, pack: Pack) -> str:
    """ "Autor/innen", "Autor*innen" and "Autorinnen und Autoren" all become a plain noun."""
    if not pack.feminine_endings:
        return text
    marked, paired = _patterns(pack)
    return paired.sub("", marked.sub("", text))


@cache
def _patterns(pack: Pack) -> tuple[re.Pattern[str], re.Pattern[str]]:
    ending = "|".join(map(re.escape, pack.feminine_endings))
    joiner = "|".join(re.escape(pack.sample_words[word]) for word in ("and", "or"))
    return (
        re.compile(rf"(?<=[^\W\d]{{4}})(?:/-?|[*:_])(?:{ending})\b"),
        re.compile(rf"\b([^\W\d]{{4,40}})(?:{ending}) (?:{joiner}) (?=\1[^\W\d]{{0,2}}\b)"),
    )
