"""The forms under which a name is found, and the choice of the one to show."""

import re
from collections.abc import Mapping

from ..support.folding import fold

VALUE_LENGTH_LIMIT = 200
# The key under which a node's labels hold what its naming properties give.
NAMING = "*"

_QUALIFIED = re.compile(r"(.+?)(?: \([^()]+\)|, [^,]+(?:, [^,]+)?)")
# OBO ontologies put this before the label of a term that they give up.
_OBSOLETE = "obsolete "
_CODED = re.compile(r"[A-Z]*[\d.-]*\d\w*[ .:)–-]+([^\W\d_]{2}.*)")
_NOT_TEXT = re.compile(r"\s*(?:[\W\d_]*|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+|\w+://\S+)\s*")
LONGEST_CODE = 24
_CODE = re.compile(r"[^\W\d_]+[-_.]?\d[\w.-]*")
_CODE_KEY = re.compile(r"[a-z]+ ?\d+[a-z]?( \w+)?")
_CODE_PART = re.compile(r"\d+|[^\W\d_]+")
_WORD = re.compile(r"[^\W_]+")


def unqualified(name: str) -> str | None:
    """ "Paris" for "Paris, Texas" and for "Paris (band)"."""
    if name.startswith(_OBSOLETE):
        return name.removeprefix(_OBSOLETE)
    match = _QUALIFIED.fullmatch(name) if "(" in name or "," in name else None
    return match[1] if match else None


def without_code(name: str) -> str | None:
    """ "Forestry" for "A02 Forestry" and for "02.1 - Forestry"."""
    match = _CODED.fullmatch(name)
    return match[1] if match else None


def is_text_value(value: str) -> bool:
    """Whether someone might type the value as a name: short, and no number, date or URL."""
    return len(value) <= VALUE_LENGTH_LIMIT and not _NOT_TEXT.fullmatch(value)


def code_key(key: str) -> str:
    """One form for the folded spellings of a code: "ahu05", "ahu 5" and "ahu5" give "ahu 5"."""
    if len(key) > LONGEST_CODE or key.isalpha() or not _CODE_KEY.fullmatch(key):
        return key
    return " ".join(part.lstrip("0") or "0" for part in _CODE_PART.findall(key))


def is_code(local_name: str) -> bool:
    """Whether people may call a thing by this last part of its IRI, such as "AHU05"."""
    return len(local_name) <= LONGEST_CODE and _CODE.fullmatch(local_name) is not None


def acronyms(name: str) -> set[str]:
    """The folded initials, with and without the small words: "mit" and "miot"."""
    words = _WORD.findall(name)
    if not 2 <= len(words) <= 8:
        return set()
    every = "".join([word[0] for word in words])
    if every.isupper():
        return {fold(every)}
    if every.islower():
        main = "".join([word[0] for word in words if len(word) > 2])
    else:
        main = "".join(filter(str.isupper, every))
    return {fold(initials) for initials in (every, main) if len(initials) > 1}


def choose_label(labels: Mapping[str, str], language: str) -> str | None:
    """From labels by language tag: `language`, untagged or mul, English, any, the naming."""
    for wanted in (language, "", "mul", "en"):
        if wanted in labels:
            return labels[wanted]
        if regional := [tag for tag in labels if tag.startswith(f"{wanted}-")]:
            return labels[min(regional)]
    return labels[min(labels, key=lambda tag: (tag == NAMING, tag))] if labels else None


def word_overlap(phrase: str, name: str) -> float:
    """The Jaccard measure of the words of two folded texts."""
    first, second = set(phrase.split()), set(name.split())
    return len(first & second) / len(first | second)


def spelling_buckets(word: str, length: int) -> tuple[str, str]:
    """Where words of that length are filed that start or end as this one does."""
    return f"{word[0]}<{length}", f"{word[-1]}>{length}"


def is_row_label(text: str) -> bool:
    """Whether a database mapper such as D2RQ made the label up: "orders #17"."""
    return re.fullmatch(r"\S+ #\S+", text) is not None
