"""For lexicon writers: why a question parsed as it did."""

from collections.abc import Iterator

from ...kg.rdf.terms import local_name
from ..parsing.sentence import Parse
from ..understanding import Understanding
from .choosing import mentions_of
from .judging import sparql_of

_PHRASES = ("N", "Mod", "Table", "Wh")


def explanation(understanding: Understanding, parses: list[Parse]) -> str:
    lines = [f"Language: {understanding.language}", f"Outcome: {understanding.outcome}"]
    if understanding.words:
        lines.append(f"Because of: {', '.join(understanding.words)}")
    for parse in parses:
        lines += ["", parse.scan.sentence.text, "", "Words:", *_words(parse), ""]
        lines += _readings(parse) if parse.candidates else _fragments(parse)
    return "\n".join(lines)


def _words(parse: Parse) -> Iterator[str]:
    spans: dict[tuple[int, int], dict[str, None]] = {}
    for leaf in sorted(parse.scan.leaves, key=lambda leaf: (leaf.start, leaf.end, leaf.cost)):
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


def _readings(parse: Parse) -> Iterator[str]:
    for candidate in parse.candidates[:3]:
        yield f"Reading at cost {candidate.item.cost:.2f}:"
        sparql = sparql_of(parse.composer.world, candidate.table.meaning)
        yield from (f"  {line}" for line in sparql.splitlines() if not line.startswith("PREFIX"))


def _fragments(parse: Parse) -> Iterator[str]:
    yield "No phrase covers the whole sentence. The longest that were found:"
    spans = [span for span, cell in parse.chart.cells.items() if cell.keys() & set(_PHRASES)]
    for start, end in sorted(spans):
        if not any(a <= start and end <= b and (a, b) != (start, end) for a, b in spans):
            found = ", ".join(c for c in _PHRASES if c in parse.chart.cells[start, end])
            yield f"  {parse.scan.sentence.words(start, end)} ({found})"
