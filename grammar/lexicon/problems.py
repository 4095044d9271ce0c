"""What is wrong with an entry."""

from dataclasses import dataclass

from ...kg.errors import LexygenError
from ...kg.support.folding import fold
from ..language.entry import Entry
from ..language.inflection import inflector, languages


@dataclass(frozen=True, slots=True)
class Problem:
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class EntryError(LexygenError):
    """One entry cannot be read. Its reader adds the place, and goes on with the next."""


Outcome = Entry | Problem


def language_named(text: str) -> str | None:
    """The pack that a code, a tag such as de-CH or a language's name stands for."""
    word = fold(text).partition(" ")[0]
    if word in languages():
        return word
    return next((code for code in languages() if word in inflector(code).names), None)


def language_of(stated: str, default: str | None) -> str:
    if language := language_named(stated) if stated else default:
        return language
    known = ", ".join(languages())
    if stated:
        raise EntryError(f"Lexygen has no language {stated!r}. Use one of {known}.")
    raise EntryError(f"The language is not stated. State it, or use a folder named {known}.")
