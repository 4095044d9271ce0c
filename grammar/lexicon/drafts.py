"""From the rows that a model wrote to a short sheet, each row checked against the data."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ...kg.names.matches import Names
from ...kg.profile.partitions import Profile
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ..language.entry import Entry, Frame
from ..language.inflection import languages
from ..language.pack import LANGUAGES, pack
from .checking import Checker
from .graph_terms import GraphTerms
from .problems import EntryError
from .sheet import read_row, with_opening, word_rows

Row = Mapping[str, str]
_READ = ("kind", "meaning", "from", "to")
_COLUMNS = (*LANGUAGES, *_READ, "example")
# Up to this doubt an induced word needs no entry.
_SURE = 0.2
_CLEAR_LEAD = 0.05


@dataclass
class _Word:
    text: str
    entries: list[Entry]

    @property
    def key(self) -> tuple[str, str]:
        return _key(self.entries[0])


def _key(entry: Entry) -> tuple[str, str]:
    return entry.language, fold(entry.word.lemma.replace("|", ""))


class Drafts:
    def __init__(self, graph: Graph, profile: Profile, names: Names) -> None:
        self._profile, self._names = profile, names
        self._terms = GraphTerms(profile, names)
        self._checker = Checker(graph, profile)

    def fault(self, row: Row) -> str | None:
        try:
            words = self._words(row)
        except EntryError as error:
            return str(error)
        entries = (entry for word in words for entry in word.entries)
        senses = dict.fromkeys((entry.frame, entry.sense) for entry in entries)
        return next((cause for each in senses for cause in self._checker.findings(*each)), None)

    def sheet(self, rows: Iterable[Row], known: Callable[[str], list[Entry]]) -> list[list[str]]:
        """A row a meaning, without the words that the entries `known` in a language cover."""
        merged: dict[tuple[str, ...], list[_Word]] = defaultdict(list)
        for row in rows:
            merged[tuple(row.get(name, "") for name in _READ)] += self._words(row)
        needed = self._needed([word for words in merged.values() for word in words], known)
        lines = []
        for cells, words in merged.items():
            if kept := [word for word in words if word.key in needed]:
                line = dict(zip(_READ, cells, strict=True))
                for language in LANGUAGES:
                    texts = (word.text for word in kept if word.key[0] == language)
                    line[language] = "; ".join(dict.fromkeys(texts))
                first = kept[0].entries[0]
                line["example"] = self._checker.example(first.frame, first.sense, self._names)
                lines.append(line)
        return with_opening(_COLUMNS, lines, self._profile.prefixes)

    def _words(self, row: Row) -> list[_Word]:
        given = {name: row.get(name, "") for name in (*_READ, *languages())}
        words = []
        for cells in word_rows(given):
            entries = read_row(cells, "draft", "en", self._terms)
            after = "".join(f" +{word.strip()}" for word in cells["preposition"].split(";") if word)
            words.append(_Word(cells["word"].strip() + after, entries))
        return words

    def _needed(self, words: list[_Word], known: Callable[[str], list[Entry]]) -> set[object]:
        """A written word outranks its induced senses, so it is kept or dropped with all its own."""
        senses: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in (entry for language in LANGUAGES for entry in known(language)):
            senses[_key(entry)].append(entry)
        return {
            word.key
            for word in words
            if not _is_grammatical(*word.key)
            and not all(self._is_known(entry, senses[word.key]) for entry in word.entries)
        }

    def _is_known(self, entry: Entry, known: list[Entry]) -> bool:
        if entry.frame is Frame.NAME and entry.sense.value and not entry.sense.relation:
            matches = self._names.exact([entry.word.lemma]).get(entry.word.lemma, [])
            return any(match.term.value == entry.sense.value.value for match in matches)
        alike = [other for other in known if other.frame is entry.frame]
        same = [other for other in alike if _says_the_same(other, entry)]
        doubt = min((other.doubt for other in same), default=1.0)
        rivals = (other for other in alike if not _says_the_same(other, entry))
        return doubt <= _SURE and all(other.doubt > doubt + _CLEAR_LEAD for other in rivals)


def _says_the_same(known: Entry, new: Entry) -> bool:
    first, second = known.sense, new.sense
    return (
        (first.relation, first.value, first.operator, first.covariant)
        == (second.relation, second.value, second.operator, second.covariant)
        and (bool(first.relation) or {*first.start_classes} == {*second.start_classes})
        and (new.frame is Frame.NOUN_PP or {*new.word.prepositions} <= {*known.word.prepositions})
    )


def _is_grammatical(language: str, word: str) -> bool:
    """ "Have" and "most" mean the same in every graph."""
    return word in pack(language).function_words or word in map(fold, pack(language).light_verbs)
