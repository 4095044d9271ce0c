"""Finding the query in a model's reply."""

import re
import textwrap

from ...kg.sparql.editing import closing, term_tokens
from ...kg.sparql.tokens import Kind, Token
from ..models.model import without_reasoning

# The word with which the prompt lets the model decline.
DECLINE = "UNANSWERABLE"

MAX_MEANING = 400

_MEANING = re.compile(r"^[ \t#*]*Meaning\**:\**[ \t]*(\S.*)$", re.MULTILINE)
_LANGUAGE = re.compile(r"^[ \t#*]*Language\**:[ \t*]*([a-z]{2,3})\b.*$", re.MULTILINE)
_FENCED = re.compile(r"```(?:[\w-]*[ \t]*\n)?(.*?)(?:```|\Z)", re.DOTALL)
_START = re.compile(
    r"\b(?:PREFIX\s+[\w.-]*:\s*<|BASE\s*<|SELECT\s*(?:[?$*(]|(?:DISTINCT|REDUCED|TOP)\b|\w+\()"
    r"|(?:ASK|CONSTRUCT)\s*(?:WHERE\s*)?\{|(?:ASK|CONSTRUCT)\s+FROM|DESCRIBE\s+(?:[<?*]|[\w-]*:\w))",
    re.IGNORECASE,
)
_MODIFIERS = {"GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES", "WHERE", "ASC", "DESC"}


def declines(reply: str) -> bool:
    answer = _answer(reply)
    return DECLINE in answer.upper() and not _START.search(answer)


def extract_query(reply: str) -> str | None:
    """The last fenced query, or else the first in the text, without the prose that follows."""
    answer = _answer(reply)
    for text in (*reversed(_FENCED.findall(answer)), answer):
        if start := _START.search(text):
            return _without_prose(text[start.start() :].partition("```")[0]).strip(" \t\r\n`")
    return None


def stated_meaning(reply: str) -> str | None:
    found = _MEANING.findall(without_reasoning(reply))
    return textwrap.shorten(found[-1], MAX_MEANING, placeholder=" …") if found else None


def stated_language(reply: str) -> str | None:
    found = _LANGUAGE.findall(without_reasoning(reply))
    return found[-1] if found else None


def _answer(reply: str) -> str:
    """Without the reasoning, which may hold a discarded draft, and the lines in plain words."""
    return _LANGUAGE.sub("", _MEANING.sub("", without_reasoning(reply)))


def _without_prose(text: str) -> str:
    tokens = term_tokens(text)
    at = next((at for at, token in enumerate(tokens) if token.text == "{"), None)
    if at is None:
        return text.partition("\n\n")[0] if "DESCRIBE" in text.partition("\n\n")[0] else text
    while at < len(tokens):
        token = tokens[at]
        if token.text in ("{", "("):
            end = closing(tokens, at)
            if end is None:
                return text
            at = end
        elif _begins_prose(tokens, at):
            return text[: token.start]
        at += 1
    return text


def _begins_prose(tokens: list[Token], at: int) -> bool:
    token, following = tokens[at], tokens[at + 1].key if at + 1 < len(tokens) else ""
    if token.kind in (Kind.VARIABLE, Kind.NUMBER) or token.text == ",":
        return False
    if token.kind is Kind.NAME:
        return following != "(" or token.text.endswith(":")
    # What is cut must be no part of the query: a stray UNION is an error, not prose.
    belongs = token.key in _MODIFIERS | {"BY", "UNION", "FILTER", "OPTIONAL", "MINUS", "}", "."}
    return not belongs and not (token.kind is Kind.WORD and following == "(")
