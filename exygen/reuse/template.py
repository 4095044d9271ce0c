"""A pair with a gap wherever its question and its query name the same thing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...kg.pairs.loading import Pair
from ...kg.rdf.terms import Iri, Literal, Term, local_name
from ...kg.sparql.editing import constants, term_tokens
from ...kg.sparql.tokens import Kind, Token
from .words import Word, is_article, keys_of, request_length, words_of

NUMBER = re.compile(r"-?\d+(\.\d+)?|\d{4}-\d\d-\d\d")
MAX_NAME_WORDS = 25


@dataclass(frozen=True, slots=True)
class Gap:
    """Words of the pair's question, and each place where the query spells what they name."""

    words: str
    places: tuple[tuple[Token, Term], ...]


@dataclass(frozen=True, slots=True)
class Template:
    pair: Pair
    language: str
    # The words that must be there, in order, with None for each gap.
    frame: tuple[str | None, ...]
    gaps: tuple[Gap, ...]


def template_of(
    pair: Pair, language: str, labels: Mapping[str, str], wording: str | None = None
) -> Template:
    """`labels` names the query's entities. `wording` is the question, put another way."""
    words = words_of(question := wording or pair.question)
    spans = _gaps(replace(pair, question=question), words, labels)
    frame: list[str | None] = []
    inside = {at for start, end in spans for at in range(start, end)}
    request = min([request_length([word.key for word in words], language), *inside])
    for at, word in enumerate(words[request:], request):
        if any(at == start for start, _ in spans):
            frame.append(None)
        elif at not in inside and not is_article(word.key, language):
            frame.append(word.key)
    return Template(pair, language, tuple(frame), tuple(spans[span] for span in sorted(spans)))


def fillings(frame: Sequence[str | None], language: str, question: str) -> Iterator[list[str]]:
    """Each way in which the question fits the frame, as the text in each gap."""
    words = words_of(question)
    request = request_length([word.key for word in words], language)
    for spans in _spans(frame, language, words[request:]):
        yield [question[start:end] for start, end in spans]


def _spans(
    frame: Sequence[str | None], language: str, words: Sequence[Word]
) -> Iterator[list[tuple[int, int]]]:
    if words and is_article(words[0].key, language):
        yield from _spans(frame, language, words[1:])
    if not frame or not words:
        if not frame and not words:
            yield []
    elif frame[0] is None:
        for size in range(1, min(len(words), MAX_NAME_WORDS) + 1):
            span = (words[0].start, words[size - 1].end)
            yield from ([span, *rest] for rest in _spans(frame[1:], language, words[size:]))
    elif frame[0] == words[0].key:
        yield from _spans(frame[1:], language, words[1:])


def _gaps(
    pair: Pair, words: Sequence[Word], labels: Mapping[str, str]
) -> dict[tuple[int, int], Gap]:
    named: dict[tuple[str, ...], list[tuple[Token, Term]]] = {}
    keys = [word.key for word in words]
    places = [*constants(pair.sparql), *_numbers(pair.sparql)]
    for token, term in places:
        found = (name for name in _names(term, labels) if name and _starts(name, keys))
        if name := next(found, None):
            named.setdefault(name, []).append((token, term))
    gapped = [place for group in named.values() for place in group]
    fixed = [term for token, term in places if (token, term) not in gapped]
    gaps: dict[tuple[int, int], Gap] = {}
    for name in sorted(named, key=len, reverse=True):
        taken = {at for start, end in gaps for at in range(start, end)}
        free = [at for at in _starts(name, keys) if taken.isdisjoint(range(at, at + len(name)))]
        start = _the_one(free, pair.question, words, named[name][0][1])
        if start is not None and not _entangled(name, named[name], fixed, labels):
            text = pair.question[words[start].start : words[start + len(name) - 1].end]
            gaps[start, start + len(name)] = Gap(text, tuple(named[name]))
    return gaps


def _numbers(sparql: str) -> list[tuple[Token, Term]]:
    numbers = (token for token in term_tokens(sparql) if token.kind is Kind.NUMBER)
    return [(token, Literal(token.text)) for token in numbers]


def _names(term: Term, labels: Mapping[str, str]) -> list[tuple[str, ...]]:
    if isinstance(term, Literal):
        return [keys_of(term.value)]
    if term.value not in labels:
        return []
    label = labels[term.value]
    return [keys_of(text) for text in (label, local_name(term.value), label.partition(" (")[0])]


def _starts(name: tuple[str, ...], keys: Sequence[str]) -> list[int]:
    starts = (at for at, key in enumerate(keys) if key == name[0])
    return [at for at in starts if tuple(keys[at : at + len(name)]) == name]


def _the_one(starts: list[int], question: str, words: Sequence[Word], term: Term) -> int | None:
    """Of several places, the only one that spells the value letter for letter."""
    if len(starts) > 1 and isinstance(term, Literal):
        starts = [at for at in starts if question.startswith(term.value, words[at].start)]
    return starts[0] if len(starts) == 1 else None


def _entangled(
    name: tuple[str, ...],
    places: Sequence[tuple[Token, Term]],
    fixed: Sequence[Term],
    labels: Mapping[str, str],
) -> bool:
    """Whether another constant may derive from this one, as 1991 does in "from 1990 to < 1991"."""
    term = places[0][1]
    if isinstance(term, Literal) and NUMBER.fullmatch(term.value):
        others = (other.value for other in fixed if isinstance(other, Literal))
        return len(places) > 1 or any(re.search(r"[2-9]|\d\d", value) for value in others)
    related = (other for other in fixed if not isinstance(other, Iri) or other.value in labels)
    return any(_starts(name, keys) for other in related for keys in _names(other, labels))
