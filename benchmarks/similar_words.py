"""How often an unknown word is matched by similarity, and how often wrongly.

Each schema of similar_words.toml becomes a graph with one thing that has every property, and each
word is asked for in a question. Usage: python benchmarks/similar_words.py [tune|check]
"""

import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from lexygen.exygen.profiling import GraphOptions, prepare
from lexygen.grammar import Grammar
from lexygen.grammar.understanding import Outcome
from lexygen.kg.embedder import SentenceEmbedder

QUESTIONS = {
    "en": "What is the {} of Alpha?",
    "de": "Was ist die {} von Alpha?",
    "it": "Qual è la {} di Alpha?",
    "es": "¿Cuál es la {} de Alpha?",
}


def graph_of(terms: list[str]) -> str:
    lines = ['<urn:x:alpha> a <urn:x:Sample> ; <http://schema.org/name> "Alpha" .']
    for number, term in enumerate(terms):
        value = f"{number}.5" if term.startswith("#") else f'"q{number}"'
        lines.append(f"<urn:x:alpha> <urn:x:{term.lstrip('#').replace(' ', '_')}> {value} .")
    return "\n".join(lines)


def words_in(row: str) -> Iterator[tuple[str, str]]:
    for language, words in zip(QUESTIONS, row.split("|"), strict=True):
        yield from ((language, word.strip()) for word in words.split(",") if word.strip())


def measure(schema: dict[str, str], embedder: SentenceEmbedder, folder: Path) -> Counter[str]:
    rows = dict(line.split(":") for line in schema["terms"].strip().splitlines())
    file = folder / "graph.ttl"
    file.write_text(graph_of(list(rows)))
    prepared = prepare(file, folder / "cache", GraphOptions())
    grammar = Grammar(prepared.graph, prepared.profile, prepared.names, embedder=embedder)
    counts: Counter[str] = Counter()
    for term, row in (rows | {"": schema["others"]}).items():
        for language, word in words_in(row):
            found = grammar.understand(QUESTIONS[language].format(word), language)
            guesses = found.reading.guesses if found.reading else ()
            taken = next((guess.taken_as for guess in guesses if guess.kind == "similar"), None)
            if taken or found.outcome is Outcome.UNKNOWN_WORDS:
                counts["synonyms" if term else "others"] += 1
            if taken:
                is_right = taken == term.lstrip("#")
                counts["right" if is_right else "wrong"] += 1
                if not is_right:
                    print(f"  wrong: {word} ({language}) as {taken}")
    prepared.close()
    return counts


def main() -> None:
    embedder = SentenceEmbedder()
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for part in sys.argv[1:] or lists:
        counts: Counter[str] = Counter()
        for schema in lists[part].values():
            with TemporaryDirectory() as folder:
                counts += measure(schema, embedder, Path(folder))
        print(part, {key: counts[key] for key in ("synonyms", "others", "right", "wrong")})


if __name__ == "__main__":
    main()
