"""Replacing an invented IRI or a miswritten literal by the real one, where there is just one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from ...kg.errors import QueryError
from ...kg.names.matches import Match
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import OWL, RDF, RDFS, XSD, Iri, Literal, Term, write_term
from ...kg.sparql.editing import Edit, edited, replacing, split_prologue, term_of
from ...kg.sparql.tokens import Kind, Token
from ...kg.support.folding import fold
from ..grounding.catalogue import PROBE_SECONDS, Catalogue
from ..grounding.question import Question

NEAR_SPELLING = 90
# What stands before a literal that is compared with a variable, or with its text.
_COMPARED = re.compile(r"(STR \( \S+ \)|[?$]\w+) !?=$")
_FRILLS = re.compile(r"^(has|is) | (of|by)$|s$")


@dataclass(frozen=True)
class TermRepair:
    catalogue: Catalogue

    def mend(self, sparql: str, question: Question, *, guess: bool) -> str:
        """IRIs first, since a literal is mended by the property that it follows.

        Unless it may `guess`, it mends only a wrong namespace, and a value's case or tag.
        """
        for edits in (self._iri_edits, self._literal_edits):
            declared, body = split_prologue(sparql)
            prefixes = {**self.catalogue.prefixes, **declared}
            sparql = edited(sparql, edits(body, prefixes, question, guess))
        return sparql

    def _iri_edits(
        self, body: list[Token], prefixes: Mapping[str, str], question: Question, guess: bool
    ) -> Iterator[Edit]:
        for before, token, after in zip(body, body[1:], body[2:], strict=False):
            if token.kind not in (Kind.IRI, Kind.NAME) or token.text.startswith("_:"):
                continue
            term = term_of(token, prefixes)
            if (term and self.catalogue.has(term)) or _built_in(term, after):
                continue
            # The graph's own meaning of a prefix, then a prefixed name that was put in brackets.
            prefix, _, local = token.text.strip("<>").partition(":")
            meant = Iri(self.catalogue.prefixes.get(prefix, "") + local)
            if prefix in self.catalogue.prefixes and meant != term and self.catalogue.has(meant):
                yield replacing(token, write_term(meant))
                continue
            name = readable_name(local)
            found = self._real(name, before, question) if guess else self._spelled(name, term)
            if len(found) == 1:
                yield replacing(token, write_term(found.pop()))

    def _spelled(self, name: str, term: Term | None) -> set[Term]:
        """The classes and properties with this very local name. RDF's own terms are as meant."""
        if term and term.value.startswith((RDF, RDFS, OWL)):
            return set()
        alike = self._vocabulary.get(_key(name), ())
        return {Iri(iri) for iri in alike if readable_name(iri) == name}

    def _real(self, name: str, before: Token, question: Question) -> set[Term]:
        profile, key = self.catalogue.profile, _key(name)
        terms = self._vocabulary.get(key, set())
        if not terms and (
            near := process.extract(
                key, list(self._vocabulary), scorer=fuzz.ratio, score_cutoff=NEAR_SPELLING
            )
        ):
            terms = {iri for spelling, _, _ in near for iri in self._vocabulary[spelling]}
        mentioned = {
            mention.term
            for mention in question.mentions
            if isinstance(mention.term, Iri)
            and key in (_key(mention.words), _key(self.catalogue.label(mention.term.value)))
        }
        candidates: set[Term] = {*map(Iri, terms)} or {*mentioned}
        if before.text in ("a", "rdf:type"):
            return {term for term in candidates if term.value in profile.classes}
        candidates = {term for term in candidates | mentioned if term.value not in profile.classes}
        named = (match.term for match in self._named(name) if isinstance(match.term, Iri))
        return candidates or set(named)

    @cached_property
    def _vocabulary(self) -> dict[str, set[str]]:
        """The classes and properties in use, by their names."""
        by_name: dict[str, set[str]] = {}
        for iri in (*self.catalogue.profile.classes, *self.catalogue.profile.properties):
            for name in (readable_name(iri), self.catalogue.label(iri)):
                by_name.setdefault(_key(name), set()).add(iri)
        return by_name

    def _literal_edits(
        self, body: list[Token], prefixes: Mapping[str, str], question: Question, guess: bool
    ) -> Iterator[Edit]:
        for at, token in enumerate(body[1:], 1):
            literal = term_of(token, prefixes)
            if not isinstance(literal, Literal):
                continue
            before = term_of(body[at - 1], prefixes)
            found: set[Term] = set()
            if isinstance(before, Iri):
                found = self._objects(before.value, literal, question)
                same = {it for it in found if guess or fold(it.value) == fold(literal.value)}
                found = {it for it in same if guess or isinstance(it, Literal)}
            elif guess and not literal.datatype and (side := _COMPARED.search(_keys(body[:at]))):
                found = self._compared(literal, as_text=side[1].startswith("STR"))
            if len(found) == 1:
                yield replacing(token, write_term(found.pop()))

    def _objects(self, predicate: str, literal: Literal, question: Question) -> set[Term]:
        """What the property really has, in place of a text that it does not have."""
        partition = self.catalogue.profile.properties.get(predicate)
        step = f"?s {write_term(Iri(predicate))}"
        if partition is None or self.catalogue.holds(f"{step} {write_term(literal)}"):
            return set()
        candidates: set[Term] = {m.term for m in self._named(literal.value)}
        candidates |= {m.term for m in question.mentions if fold(m.words) == fold(literal.value)}
        candidates |= {
            *self._stored(literal),
            *(Literal(literal.value, d) for d in partition.datatypes),
        }
        held = {term for term in candidates if self.catalogue.holds(f"{step} {write_term(term)}")}
        return _one_language(held, literal)

    def _compared(self, literal: Literal, *, as_text: bool) -> set[Term]:
        stored = self._stored(literal)
        if as_text:
            stored = {Literal(term.value) for term in stored}
        return set() if literal in stored else _one_language({*stored}, literal)

    def _stored(self, literal: Literal) -> set[Literal]:
        """The graph's literals that differ from this one only in case, accents or tag."""
        terms = [match.term for match in self._named(literal.value)]
        entities = " ".join(write_term(term) for term in terms[:5] if isinstance(term, Iri))
        query = f"SELECT ?o WHERE {{ VALUES ?s {{ {entities} }} ?s ?p ?o FILTER isLiteral(?o) }}"
        try:
            rows = self.catalogue.graph.query(query, trusted=True, timeout=PROBE_SECONDS).rows()
        except QueryError:
            rows = []
        found = (term for term in (*terms, *(row[0] for row in rows)) if isinstance(term, Literal))
        return {term for term in found if fold(term.value) == fold(literal.value)}

    def _named(self, name: str) -> list[Match]:
        return [match for found in self.catalogue.names.exact([name]).values() for match in found]


def _keys(tokens: list[Token]) -> str:
    return " ".join(token.key for token in tokens[-5:])


def _built_in(term: Term | None, after: Token) -> bool:
    return term is not None and (after.text == "(" or term.value.startswith(XSD))


def _key(name: str) -> str:
    return _FRILLS.sub("", fold(name)).replace(" ", "")


def _one_language(terms: set[Term], written: Literal) -> set[Term]:
    """One text under several tags is one candidate."""
    if len({term.value for term in terms}) != 1:
        return terms
    tags = {term: term.language if isinstance(term, Literal) else None for term in terms}
    return {min(tags, key=lambda it: (tags[it] != written.language, tags[it] != "en", repr(it)))}
