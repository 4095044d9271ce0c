"""One question of a file of pairs or of a benchmark."""

from dataclasses import dataclass

from ..support.folding import fold

Rows = list[list[str | None]]

_NAMES = {
    "en": ("english", "englisch", "inglese", "ingles", "eng"),
    "de": ("german", "deutsch", "tedesco", "aleman", "deu", "ger"),
    "it": ("italian", "italienisch", "italiano", "ita"),
    "es": ("spanish", "spanisch", "spagnolo", "espanol", "spa"),
}


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    question: str
    language: str | None = None
    sparql: str | None = None
    # Whether the file gives the answer. If it does, None says that the graph cannot answer.
    has_answer: bool = False
    answer: bool | Rows | None = None
    tags: tuple[str, ...] = ()
    conversation: str | None = None
    synthetic: bool = False


def language_code(tag: str | None) -> str | None:
    """The language of a tag such as de-CH or DE, or of a name. Raises ValueError."""
    word = fold(tag or "").partition(" ")[0]
    code = next((code for code, names in _NAMES.items() if word in names), word)
    if len(code) > 3:
        raise ValueError(f'"{tag}" is no language code such as en')
    return code or None
