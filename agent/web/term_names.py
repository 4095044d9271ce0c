"""What to call a class, a property or a column in one language."""

from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import RDF_TYPE
from ...kg.support.folding import fold
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import term_labels
from .texts import all_texts


class TermNames:
    def __init__(self, knowledge: Knowledge, language: str) -> None:
        self.language = language
        self._knowledge = knowledge
        self._names: dict[str, str] = {RDF_TYPE: all_texts()[language]["columns"]["type"]}
        terms = (*knowledge.view.properties, *knowledge.view.classes)
        self.terms = frozenset(terms)
        self._by_words = {fold(readable_name(iri)): iri for iri in terms}

    def term(self, iri: str) -> str:
        if iri not in self._names:
            labels = self._knowledge.names.labels([iri], self.language)
            self._names |= term_labels(self._knowledge, labels, self.language)
        return self._names[iri].replace("|", "")

    def column(self, variable: str) -> str:
        """Variables are mostly named after a term, or after a function and a term."""
        words = readable_name(variable).lower()
        own: dict[str, str] = all_texts()[self.language]["columns"]
        first, _, rest = words.partition(" ")
        if iri := self._by_words.get(fold(words)) or self._by_words.get(
            fold(words).rstrip("0123456789 ")
        ):
            title = self.term(iri)
        elif first in own and rest:
            title = f"{self.column(rest)} ({own[first]})"
        else:
            title = own.get(words, words)
        return title[:1].upper() + title[1:]
