"""Filling the gap of a template with something of the same kind."""

import re
from dataclasses import dataclass, replace

from ...kg.names.matches import Match, MatchKind, Names
from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import Iri, Literal, Term, write_term
from ...kg.sparql.editing import Edit, constants, replacing
from ...kg.sparql.tokens import Kind, Token
from ...kg.support.folding import fold
from .template import NUMBER, Gap
from .words import keys_of

# A thousand and a half to some, one and a half to others.
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_WHOLE_NAMES = (MatchKind.LABEL, MatchKind.ALIAS, MatchKind.VALUE)


@dataclass(frozen=True)
class Substitution:
    names: Names
    profile: Profile

    def edits(self, sparql: str, gap: Gap, words: str, question: str) -> list[Edit] | None:
        """What makes the query speak of `words`; None unless they name just one fitting thing."""
        if words == gap.words:
            return []
        edits = []
        for token, old in gap.places:
            texts = self._spellings(sparql, token, old, words, question)
            if len(texts) != 1:
                return None
            edits.append(replacing(token, texts.pop()))
        return edits

    def _spellings(
        self, sparql: str, token: Token, old: Term, words: str, question: str
    ) -> set[str]:
        if isinstance(old, Literal) and NUMBER.fullmatch(old.value) and _alike(old.value, words):
            quoted = write_term(replace(old, value=words))
            return {words if token.kind is Kind.NUMBER else quoted}
        if token.kind is Kind.NUMBER:
            return set()
        used = {term.value for _, term in constants(sparql) if isinstance(term, Iri)}
        models = self._models(old, used)
        fitting = [new for new in self._named(words) if any(self._fits(m, new) for m in models)]
        if isinstance(old, Iri):
            fitting = [new for new in fitting if new.kind is MatchKind.LABEL] or fitting
            return {write_term(new.term) for new in fitting}
        values = {self._value(old, new) for new in fitting}
        typed = [value for value in values if value in question]
        values = {max(typed, key=len)} if typed else values
        return {write_term(replace(old, value=value)) for value in values}

    def _named(self, words: str) -> list[Match]:
        """Folding drops signs, so "C++" finds "C" too."""
        signs = [key for key in keys_of(words) if not fold(key)]
        return [
            match
            for matches in self.names.exact([words]).values()
            for match in matches
            if match.kind in _WHOLE_NAMES and all(sign in match.name for sign in signs)
        ]

    def _models(self, old: Term, used: set[str]) -> list[Match]:
        """What the pair's constant stands for, narrowed to the classes and properties it uses."""
        if isinstance(old, Iri):
            return [self.names.entity(old.value)]
        matches = self._named(old.value)
        return [
            replace(match, classes=match.classes & used)
            for match in matches
            if match.classes & used or match.property in used
        ] or matches

    def _fits(self, old: Match, new: Match) -> bool:
        if isinstance(old.term, Literal) or isinstance(new.term, Literal):
            return old.property == new.property and type(old.term) is type(new.term)
        if old.classes and new.classes:
            return self._comparable(old.classes, new.classes)
        before, after = self.names.links(old.term.value), self.names.links(new.term.value)
        telling = (before.outgoing & after.outgoing) | (before.incoming & after.incoming)
        return any(not link.startswith("http://www.w3.org/") for link in telling)

    def _comparable(self, old: frozenset[str], new: frozenset[str]) -> bool:
        """Whether one has all the other's classes, or the narrowest of them."""
        sizes = {
            iri: self.profile.classes[iri].entities for iri in old & self.profile.classes.keys()
        }
        return old <= new or new <= old or min(sizes, key=sizes.__getitem__, default=None) in new

    def _value(self, old: Literal, new: Match) -> str:
        if isinstance(new.term, Literal):
            return new.term.value
        if new.kind is MatchKind.LABEL and not old.language:
            return new.name
        return self.names.labels([new.term.value], old.language or "en")[new.term.value]


def _alike(old: str, new: str) -> bool:
    """Whether `new` can stand where `old` did: a date for a date, a whole number for a whole."""
    if not NUMBER.fullmatch(new) or _AMBIGUOUS_NUMBER.fullmatch(new):
        return False
    same_form = old.count("-", 1) == new.count("-", 1) and new.startswith("-") <= ("." in old)
    return same_form and ("." in old or "." not in new)
