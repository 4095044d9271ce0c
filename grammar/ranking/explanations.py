"""For lexicon writers: why a question parsed as it did."""

from collections.abc import Iterator

from ...kg.rdf.terms import local_name
from ..parsing.open_words import OpenLeaf
from ..parsing.sentence import Parse
from ..understanding import Understanding
from .choosing import mentions_of
from .judging import sparql_of
from .model import Rating, shipped_weights
from .ranker import Option

_PHRASES = ("N", "Mod", "Table", "Wh")
_READINGS_SHOWN, _FEATURES_SHOWN = 3, 5


def explanation(
    understanding: Understanding, parses: list[Parse], options: list[Option], ratings: list[Rating]
) -> str:
    lines = [f"Language: {understanding.language}", f"Outcome: {understanding.outcome}"]
    if understanding.words:
        lines.append(f"Because of: {', '.join(understanding.words)}")
    for parse in parses:
        lines += ["", parse.scan.sentence.text, "", "Words:", *_words(parse), ""]
        lines += () if parse.candidates else _fragments(parse)
    for rating in ratings[:_READINGS_SHOWN]:
        lines += _reading(options[rating.position], rating)
    return "\n".join(lines)


def _words(parse: Parse) -> Iterator[str]:
    spans: dict[tuple[int, int], dict[str, None]] = {}
    known = (leaf for leaf in parse.scan.leaves if not isinstance(leaf, OpenLeaf))
    for leaf in sorted(known, key=lambda leaf: (leaf.start, leaf.end, leaf.cost)):
        terms = dict.fromkeys(
            local_name(m.term.value) if m.kind != "value" else repr(m.term.value)
            for m in mentions_of(parse, leaf)
        )
        spans.setdefault((leaf.start, leaf.end), {})[
            leaf.category + (f" ({', '.join(terms)})" if terms else "")
        ] = None
    spans |= {(position, position + 1): {"unknown": None} for position in parse.scan.unknown}
    for span, readings in sorted(spans.items()):
        yield f"  {parse.scan.sentence.words(*span)}: {'; '.join(readings)}"


def _reading(option: Option, rating: Rating) -> Iterator[str]:
    weights = shipped_weights()
    costs = {name: weights.cost({name: amount}) for name, amount in option.features.items()}
    dearest = sorted(costs, key=costs.__getitem__, reverse=True)
    yield f"Reading with confidence {rating.confidence:.2f}:"
    sparql = sparql_of(option.parse.composer.world, option.candidate.table.meaning)
    yield from (f"  {line}" for line in sparql.splitlines() if not line.startswith("PREFIX"))
    yield "  Against it: " + ", ".join(f"{n} {costs[n]:.1f}" for n in dearest[:_FEATURES_SHOWN])
    if unexplained := [name for name in dearest if name.startswith("unexplained.")]:
        yield f"  Only a choice, because of: {', '.join(unexplained)}"


def _fragments(parse: Parse) -> Iterator[str]:
    yield "No phrase covers the whole sentence. The longest that were found:"
    spans = [span for span, cell in parse.chart.cells.items() if cell.keys() & set(_PHRASES)]
    for start, end in sorted(spans):
        if not any(a <= start and end <= b and (a, b) != (start, end) for a, b in spans):
            found = ", ".join(c for c in _PHRASES if c in parse.chart.cells[start, end])
            yield f"  {parse.scan.sentence.words(start, end)} ({found})"
