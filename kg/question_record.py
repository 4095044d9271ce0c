"""One question of a file of pairs or of a benchmark."""

from dataclasses import dataclass

Rows = list[list[str | None]]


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
    """The language of a tag such as de-CH or DE."""
    return (tag or "").strip().lower().replace("_", "-").partition("-")[0] or None
