"""What each of the four indexes holds."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...kg.pairs.loading import Pair
from ...kg.rdf.terms import RDF_TYPE, Iri, Literal, Term
from ...kg.sparql.editing import constants
from ..grounding.catalogue import Catalogue, quoted

Triple = tuple[Iri, Iri, Term]

MAX_TRIPLES = 1500
MAX_EMBEDDED_PROPERTIES = 20


@dataclass(frozen=True)
class Chunk:
    # The text that stands for the chunk in the index, and what is kept with it.
    embedded: str
    fields: dict[str, Any]


def class_chunks(texts: Mapping[str, str], catalogue: Catalogue, *, labels: bool) -> list[Chunk]:
    """From the VoID or the shape of each class."""
    return [
        Chunk(_class_in_words(iri, catalogue) if labels else text, {"text": text, "class": iri})
        for iri, text in texts.items()
    ]


def triple_chunks(triples: Sequence[Triple], catalogue: Catalogue, *, labels: bool) -> list[Chunk]:
    chosen = _spread(triples)
    iris = {term.value for triple in chosen for term in triple if isinstance(term, Iri)}
    names = catalogue.names.labels(iris - catalogue.vocabulary, "en") if labels else {}
    names |= {iri: catalogue.label(iri) for iri in iris & catalogue.vocabulary}
    chunks = []
    for triple in chosen:
        text = " ".join(map(catalogue.written, triple)) + " ."
        words = " ".join(names.get(term.value, term.value[:100]) for term in triple)
        shown = f"{text}  # {quoted(words)}" if labels else text
        chunks.append(Chunk(words if labels else text, {"text": shown}))
    return chunks


def pair_chunks(pairs: Sequence[Pair], catalogue: Catalogue, *, masked: bool) -> list[Chunk]:
    """Masked, a question is found by its structure and not by the names in it."""
    named = [_entities_and_values(pair, catalogue) if masked else set() for pair in pairs]
    labels: dict[str | None, dict[str, str]] = {}
    for language in {pair.language for pair in pairs}:
        iris = {term.value for terms in named for term in terms if isinstance(term, Iri)}
        labels[language] = catalogue.names.labels(iris, language or "en") if iris else {}
    return [
        Chunk(
            mask(pair.question, (labels[pair.language].get(t.value, t.value) for t in terms))
            if masked
            else pair.question,
            {
                "question": pair.question,
                "sparql": pair.sparql,
                "language": pair.language or "",
                "synthetic": pair.synthetic,
            },
        )
        for pair, terms in zip(pairs, named, strict=True)
    ]


def pair_of(chunk: Chunk) -> Pair:
    return Pair(**{**chunk.fields, "language": chunk.fields["language"] or None})


def mask(question: str, names: Iterable[str]) -> str:
    text = question.lower()
    for name in sorted(filter(None, names), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name.lower())}(?!\w)", "X", text)
    return text.strip("¿?. ")


def cosine(one: Sequence[float], other: Sequence[float]) -> float:
    """Of two unit vectors."""
    return sum(a * b for a, b in zip(one, other, strict=True))


def _entities_and_values(pair: Pair, catalogue: Catalogue) -> set[Term]:
    terms = (term for _, term in constants(pair.sparql, catalogue.prefixes))
    return {t for t in terms if isinstance(t, Literal) or t.value not in catalogue.vocabulary}


def _class_in_words(iri: str, catalogue: Catalogue) -> str:
    own = catalogue.profile.classes[iri].properties
    ranked = sorted(own.keys() - {RDF_TYPE}, key=lambda name: (-own[name].triples, name))
    words = ", ".join(map(catalogue.label, ranked[:MAX_EMBEDDED_PROPERTIES]))
    return f"{catalogue.label(iri)}: {words}"


def _spread(triples: Sequence[Triple]) -> list[Triple]:
    """The first triple of every property, then the second of each, up to the bound."""
    seen: Counter[Iri] = Counter()
    ranked: list[tuple[int, int]] = []
    for triple in triples:
        seen[triple[1]] += 1
        ranked.append((seen[triple[1]], len(ranked)))
    return [triples[at] for _, at in sorted(ranked)[:MAX_TRIPLES]]
