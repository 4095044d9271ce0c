"""Builds the thesaurus files from the wordnets. README.md says where to get them.

python build.py CORPORA
"""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

HERE = Path(__file__).parent
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj"}
SOURCES = {
    "de": ["extended_omw/wikt/wn-wikt-deu.tab"],
    "it": ["omw-1.4/ita/wn-data-ita.tab", "extended_omw/wikt/wn-wikt-ita.tab"],
    "es": ["omw-1.4/mcr/wn-data-spa.tab", "extended_omw/wikt/wn-wikt-spa.tab"],
}
# A word's rare senses would make it a synonym of too much.
USUAL_SENSES = 4
LONGEST_PHRASE = 3
BROADER, DERIVED = ("@",), ("+", "\\", "=", "<")

Senses = dict[str, list[str]]


def rows(file: Path) -> Iterator[list[str]]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith(" "))


def english(wordnet: Path) -> Senses:
    """The index lists each word's senses, the most frequent first."""
    senses = defaultdict(list)
    for letter, name in PARTS_OF_SPEECH.items():
        for word, _, count, *rest in rows(wordnet / f"index.{name}"):
            usual = rest[-int(count) :][:USUAL_SENSES]
            senses[word.replace("_", " ")] += [letter + offset for offset in usual]
    return senses


def translated(files: Iterable[Path]) -> Senses:
    senses = defaultdict(list)
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines()[1:]:
            synset, kind, word = line.split("\t")[:3]
            offset, letter = synset.replace("-s", "-a").split("-")
            if kind.endswith("lemma") and letter in PARTS_OF_SPEECH:
                senses[word.strip().lower().replace("_", " ")].append(letter + offset)
    return senses


def links(wordnet: Path, kinds: tuple[str, ...]) -> Senses:
    targets = defaultdict(list)
    for letter, name in PARTS_OF_SPEECH.items():
        for offset, _, _, words, *rest in rows(wordnet / f"data.{name}"):
            count, *pointers = rest[2 * int(words, 16) :]
            for at in range(0, 4 * int(count), 4):
                kind, target, target_letter = pointers[at : at + 3]
                sense = target_letter.replace("s", "a") + target
                # Two nouns of one family, such as "pollen" and "pollination", mean two things.
                if kind in kinds and (kind in BROADER or sense[0] != letter):
                    targets[letter + offset].append(sense)
    return targets


def write(name: str, table: Senses) -> None:
    lines = [f"{key}\t{' '.join(dict.fromkeys(table[key]))}\n" for key in sorted(table)]
    (HERE / f"{name}.tsv.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def main(corpora: Path) -> None:
    wordnet = corpora / "wordnet"
    words = {code: translated(corpora / file for file in files) for code, files in SOURCES.items()}
    words["en"] = english(wordnet)
    # Short numbers in place of the wordnet's offsets halve the files.
    ids: dict[str, str] = {}
    for language, senses in sorted(words.items()):
        kept = {
            word: [ids.setdefault(sense, f"{sense[0]}{len(ids)}") for sense in own]
            for word, own in sorted(senses.items())
            if len(word) > 2 and len(word.split()) <= LONGEST_PHRASE and word[0].isalpha()
        }
        write(language, kept)
    for name, kinds in (("broader", BROADER), ("derived", DERIVED)):
        linked = {
            ids[sense]: [ids[target] for target in targets if target in ids]
            for sense, targets in links(wordnet, kinds).items()
            if sense in ids
        }
        write(name, {sense: targets for sense, targets in linked.items() if targets})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
