"""Questions with synonyms and near misses of a schema's terms, from similar_words.toml.

Each schema becomes a graph with one thing that has every property, and each word is asked for.
"""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

QUESTIONS = {
    "en": "What is the {} of Alpha?",
    "de": "Was ist die {} von Alpha?",
    "it": "Qual è la {} di Alpha?",
    "es": "¿Cuál es la {} de Alpha?",
}


def write_graphs(parent: Path) -> list[Path]:
    """A folder for each schema, with its graph and its questions."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    folders = {
        parent / f"{part}-{name}": schema for part in lists for name, schema in lists[part].items()
    }
    for folder, schema in folders.items():
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in zip(("graph.ttl", "questions.jsonl"), _files(schema), strict=True):
            # A graph that is written again would be prepared again.
            text, file = "\n".join(lines), folder / name
            if not file.exists() or file.read_text(encoding="utf-8") != text:
                file.write_text(text, encoding="utf-8")
    return list(folders)


def _files(schema: dict[str, str]) -> tuple[list[str], list[str]]:
    triples = ['<urn:x:alpha> a <urn:x:Sample> ; <http://schema.org/name> "Alpha" .']
    asked = [(language, word, None) for language, word in _words(schema["others"])]
    for number, line in enumerate(schema["terms"].strip().splitlines()):
        term, row = line.split(":")
        value = f"{number}.5" if term.startswith("#") else f"q{number}"
        written = value if term.startswith("#") else f'"{value}"'
        triples.append(f"<urn:x:alpha> <urn:x:{term.lstrip('#').replace(' ', '_')}> {written} .")
        asked += [(language, word, [[value]]) for language, word in _words(row)]
    return triples, [
        json.dumps({"lang": language, "question": QUESTIONS[language].format(word), "answer": gold})
        for language, word, gold in asked
    ]


def _words(row: str) -> Iterator[tuple[str, str]]:
    for language, words in zip(QUESTIONS, row.split("|"), strict=True):
        yield from ((language, word.strip()) for word in words.split(",") if word.strip())
