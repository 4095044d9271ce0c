"""For lexicon writers: the rules that an entry generates, and why a question parsed as it did."""

from collections.abc import Iterator

from ..kg.terms import local_name
from .inflection import inflector
from .judging import sparql_of
from .lexicon.entry import Entry, Form, Frame
from .parsing.pack import pack
from .parsing.templates import Template
from .readings import mentions_of
from .sentence import Parse
from .understanding import Understanding

_VERB = {"verb": Form.PRESENT, "participle": Form.PARTICIPLE}
_ANCHORS = {
    Frame.CLASS_NOUN: {"class": Form.SINGULAR},
    Frame.NOUN_PP: {"noun": Form.SINGULAR},
    Frame.TRANSITIVE: _VERB,
    Frame.INTRANSITIVE_PP: _VERB,
    Frame.ADJECTIVE: {"adjective": Form.POSITIVE},
    Frame.GRADABLE: {
        form.value: form for form in (Form.POSITIVE, Form.COMPARATIVE, Form.SUPERLATIVE)
    },
    Frame.PREPOSITION: {"prep": Form.SINGULAR},
    Frame.NAME: {"name": Form.SINGULAR},
}
_PHRASES = ("N", "Mod", "Table", "Wh")


def lexicalized_rules(entry: Entry) -> list[str]:
    """The pack's templates with the entry's word in its slot."""
    own = pack(entry.language)
    forms = inflector(entry.language).forms(entry.word, entry.frame)
    anchors = {
        symbol: (forms.get(form) or forms.get(Form.PARTICIPLE) or ("",))[0]
        for symbol, form in _ANCHORS[entry.frame].items()
    }
    words = own.sample_words | {s: word for s, word in anchors.items() if word}
    if prepositions := [word for word in entry.word.prepositions if word]:
        words["prep"] = prepositions[0]

    def applies(template: Template) -> bool:
        takes_preposition = "preposition" in template.names
        wrong = entry.frame is Frame.TRANSITIVE and takes_preposition
        return any(anchors.get(symbol) for symbol in template.symbols) and not wrong

    rules = (
        f"{t.category} → " + " ".join(words.get(symbol, f"<{symbol}>") for symbol in t.symbols)
        for t in own.templates
        if applies(t)
    )
    return list(dict.fromkeys(rules))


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
        sparql = sparql_of(parse.composer.world, candidate.table, candidate.table.meaning)
        yield from (f"  {line}" for line in sparql.splitlines() if not line.startswith("PREFIX"))


def _fragments(parse: Parse) -> Iterator[str]:
    yield "No phrase covers the whole sentence. The longest that were found:"
    spans = [span for span, cell in parse.chart.cells.items() if cell.keys() & set(_PHRASES)]
    for start, end in sorted(spans):
        if not any(a <= start and end <= b and (a, b) != (start, end) for a, b in spans):
            found = ", ".join(c for c in _PHRASES if c in parse.chart.cells[start, end])
            yield f"  {parse.scan.sentence.words(start, end)} ({found})"
