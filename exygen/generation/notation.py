"""How queries are written for a model: short names, and no PREFIX lines.

A small model miscopies long IRIs and cannot read opaque ones, so it sees each entity of a question
under a handle made of its name, such as e:New_York.
"""

import re
from collections.abc import Iterable

from ...kg.rdf.terms import Iri, Literal, Term, write_term
from ...kg.sparql.editing import Edit, edited, replacing, split_prologue, term_of
from ...kg.sparql.prefixes import declare_prefixes
from ..grounding.catalogue import Catalogue
from ..grounding.superlatives import with_limits, with_ties


class Notation:
    def __init__(self, catalogue: Catalogue, entities: Iterable[str] | None = None) -> None:
        """With `entities`, which get handles, it is the notation for a small model."""
        self._catalogue, self._small = catalogue, entities is not None
        self._prefix = "e"
        while self._prefix in catalogue.prefixes:
            self._prefix += "e"
        self._entities: dict[str, str] = {}
        for iri in dict.fromkeys(entities or ()):
            self._entities[self._free_handle(iri)] = iri
        self._handles = {iri: handle for handle, iri in self._entities.items()}

    def name(self, term: Term) -> str:
        handle = self._handles.get(term.value) if isinstance(term, Iri) else None
        return handle or self._catalogue.written(term)

    def for_model(self, sparql: str) -> str:
        """On one line: indentation costs a model as many tokens as the terms do."""
        body = self._shortened(with_limits(sparql) if self._small else sparql)
        pieces: list[str] = []
        end = 0
        for token in split_prologue(body)[1]:
            term = term_of(token, self._catalogue.prefixes)
            gap = " " if pieces and token.start > end else ""
            pieces.append(gap + (self.name(term) if isinstance(term, Iri) else token.text))
            end = token.end
        return "".join(pieces)

    def in_text(self, text: str) -> str:
        """A message about a query, with handles for its entities."""
        for iri, handle in self._handles.items():
            text = re.sub(re.escape(self._catalogue.short(iri)) + r"(?![\w-])", handle, text)
        return text

    def for_graph(self, sparql: str) -> str:
        """With IRIs for handles, and a PREFIX line for just the prefixes that it uses."""
        handles = [
            replacing(token, write_term(Iri(self._entities[token.text])))
            for token in split_prologue(sparql)[1]
            if token.text in self._entities
        ]
        body = self._shortened(edited(sparql, handles))
        return declare_prefixes(with_ties(body) if self._small else body, self._catalogue.prefixes)

    def _shortened(self, sparql: str) -> str:
        """The body alone, in the one map of prefixes."""
        declared, body = split_prologue(sparql)
        if body and body[0].key == "BASE":
            return sparql
        edits = [Edit(0, body[0].start, "")] if body else []
        for token in body:
            term = term_of(token, {**self._catalogue.prefixes, **declared})
            if isinstance(term, Iri):
                edits.append(replacing(token, self._catalogue.short(term.value)))
            elif isinstance(term, Literal) and term.datatype:
                value = write_term(Literal(term.value))
                edits.append(replacing(token, f"{value}^^{self._catalogue.short(term.datatype)}"))
        return edited(sparql, edits)

    def _free_handle(self, iri: str) -> str:
        words = re.findall(r"[^\W_]+", self._catalogue.label(iri))[:6]
        handle = f"{self._prefix}:{'_'.join(words) or 'it'}"
        if handle in self._entities:
            classes = self._catalogue.narrowest(self._catalogue.classes_of(iri))
            handle += "".join(
                "_" + re.sub(r"\W", "", self._catalogue.label(c)) for c in classes[:1]
            )
        while handle in self._entities:
            handle += "_2"
        return handle
