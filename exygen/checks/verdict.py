"""Whether a small model's query honours its question: it leaves nothing out, and adds nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...kg.rdf.terms import RDFS, XSD, Iri, Literal, Term
from ...kg.sparql.editing import constants
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.operator_words import Cue, cues, says, without
from ..grounding.question import Mention, Question
from . import operators
from .patterns import Outline
from .pretence import pretences
from .schema import LITERAL, Kinds, kinds_of

_RANKS = {Cue.GREATEST, Cue.LEAST, Cue.EXTREME}


@dataclass
class Verdict:
    outline: Outline
    question: Question
    catalogue: Catalogue

    def faults(self) -> Iterator[str]:
        outline, question = self.outline, self.question
        yield from self._ignored_names()
        yield from operators.missing_numbers(outline, question)
        yield from operators.missing_operators(outline, question, numeric=self._selects_number())
        yield from self._added_names()
        yield from operators.added_numbers(outline, question)
        yield from operators.added_operators(outline, question)
        yield from self._ignored_terms()
        yield from self.wrong_answer()
        yield from self._wrong_side_of_event()
        yield from operators.unmet_hints(outline, question)
        yield from pretences(outline, question, self._kinds, self.catalogue)

    @cached_property
    def _kinds(self) -> Kinds:
        return kinds_of(self.outline.patterns, self.catalogue)

    @cached_property
    def _binding(self) -> set[Term]:
        """The terms of the query, but for those that only OPTIONAL holds."""
        patterns = self.outline.patterns
        ends = [(p.place.optional, node) for p in patterns for node in (p.subject, p.object)]
        idle = {node for optional, node in ends if optional and (False, node) not in ends}
        return {t for t in self.outline.terms if t not in idle or self.outline.uses("BOUND")}

    @cached_property
    def _texts(self) -> list[str]:
        return [fold(term.value) for term in self._binding if isinstance(term, Literal)]

    def _ignored_names(self) -> Iterator[str]:
        for words, group in self.question.alternatives("entity", "value").items():
            if not self._honoured(words, group) and not self.catalogue.is_scope(group[0].term):
                yield f"The query ignores {quoted(words)}: {self.catalogue.written(group[0].term)}."

    def _ignored_terms(self) -> Iterator[str]:
        for words, group in self.question.alternatives("class", "property").items():
            if not self._honoured(words, group):
                yield f"The query ignores {quoted(words)}: {self.catalogue.written(group[0].term)}."

    def _honoured(self, words: str, group: list[Mention]) -> bool:
        """By one meaning of the words, or by one meaning of each part: "Ohio" and "river"."""
        if any(map(self._used, group)):
            return True
        parts = [it.words for it in self.question.mentions if it.words != words and self._used(it)]
        return not without(words, parts).strip("_ ")

    def _used(self, mention: Mention) -> bool:
        term = mention.term
        if term in self._binding:
            return True
        if mention.kind == "class":
            return any(self._all_are(kinds, term.value) for kinds in self._kinds.values())
        if mention.kind == "property":
            return False
        name = term.value if isinstance(term, Literal) else self.catalogue.label(term.value)
        spellings = (fold(mention.words), fold(name))
        return any(
            (len(text) > 2 and text in it) or it == text for text in self._texts for it in spellings
        )

    def _all_are(self, kinds: frozenset[str], name: str) -> bool:
        """Whether a node with these possible classes is sure to be a `name`."""
        partition = self.catalogue.profile.classes.get(name)
        return partition is not None and name in kinds and kinds <= {name, *partition.overlaps}

    def _added_names(self) -> Iterator[str]:
        earlier = {term for pair in self.question.history for _, term in constants(pair.sparql)}
        allowed = earlier | {mention.term for mention in self.question.mentions}
        for term in sorted(self.outline.terms - allowed, key=repr):
            if isinstance(term, Iri):
                known = term.value in self.catalogue.vocabulary or term.value.startswith(XSD)
                said = known or fold(self.catalogue.label(term.value)) in fold(self.question.text)
            else:
                said = fold(term.value) in fold(self.question.text)
            if not said:
                yield f"The question does not name {self.catalogue.written(term)}."

    def _selects_number(self) -> bool:
        selected = (p for p in self.outline.patterns if p.object in self.outline.selected)
        return any(self.catalogue.is_numeric(pattern.predicate or "") for pattern in selected)

    def wrong_answer(self) -> Iterator[str]:
        head = self.question.head()
        if head:
            rest = [it for it in self.question.mentions if it.words != head[0].words]
            second = replace(self.question, mentions=rest).head()
            head = second if self._only_measures(head[0], second) else head
        if head and self.outline.selected and not any(map(self._selected, head)):
            yield f"The question asks for {quoted(head[0].words)}. Select what stands for it."

    def _wrong_side_of_event(self) -> Iterator[str]:
        """A word such as "born" has a time and a place, and only the question word picks one."""
        head, question = self.question.head(), self.question
        terms = {it.term.value for it in head if it.kind == "property"}
        times = set(filter(self.catalogue.is_time, terms))
        selected = (p for p in self.outline.patterns if p.object in self.outline.selected)
        if times and terms - times and (used := terms & {p.predicate for p in selected}):
            kind = "when" if used & times else "where"
            if not says(question.text, question.language, kind):
                yield f"The question does not ask {kind}."

    def _only_measures(self, first: Mention, second: list[Mention]) -> bool:
        """As in "the longest river" or "the most populous town", where the noun is the answer."""
        if " " not in first.words and cues(first.words, self.question.language).keys() & _RANKS:
            return True
        adjoins = bool(second) and fold(f"{first.words} {second[0].words}") in fold(
            self.question.text
        )
        return adjoins and second[0].kind == "class" and self.catalogue.is_numeric(first.term.value)

    def _selected(self, mention: Mention) -> bool:
        selected, name = set(self.outline.selected), mention.term.value
        labelled = {
            p.subject
            for p in self.outline.patterns
            if p.object in selected and p.predicate == RDFS + "label"
        }
        if mention.kind == "class":
            kinds = (self._kinds.get(node, frozenset()) for node in selected | labelled)
            partition = self.catalogue.profile.classes.get(name)
            akin = {name, *(partition.overlaps if partition else ())}
            return any(not akin.isdisjoint(it) for it in kinds)
        return any(
            p.object in selected | labelled
            or (p.subject in selected | labelled and LITERAL not in self._kinds.get(p.object, ()))
            for p in self.outline.patterns
            if p.predicate == name
        )
