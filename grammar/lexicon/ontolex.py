"""Reading W3C OntoLex-Lemon and the older lemon, with LexInfo's frames and lemonOILS."""

from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import Literal

from ...kg.errors import LexygenError
from ...kg.rdf.terms import local_name
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import inflector
from ..meaning.paths import NO_PATH, inverse
from .graph_terms import GraphTerms
from .lemon_terms import FEATURES, FRAMES, GENDERS, classes_among, measured_classes
from .problems import EntryError, Outcome, Problem, language_of
from .references import classes_of, description_of, relation_of, scale_of, term_of
from .triples import Node, Triples
from .words import (
    NOUNS,
    Forms,
    checked,
    plain_prepositions,
    says_less,
    with_forms,
    with_loose_forms,
    written,
)

_OLD_LEMON = (b"http://lemon-model.net/lemon#", b"http://www.monnet-project.eu/lemon#")
_SUBJECTS = ("subject", "copulativeArg", "copulativeSubject")
_COMPLEMENTS = ("prepositionalAdjunct", "prepositionalObject", "possessiveAdjunct", "complement")
_ARGUMENTS = (*_SUBJECTS, *_COMPLEMENTS, "directObject", "attributiveArg")
_RELATING = (Frame.NOUN_PP, Frame.TRANSITIVE, Frame.INTRANSITIVE_PP, Frame.PREPOSITION)
# The paper's generator marks these forms only in their IRIs, or by another feature.
_LOOSE_SIGNS = {
    "comperative": Form.COMPARATIVE,
    "comparative": Form.COMPARATIVE,
    "superlative": Form.SUPERLATIVE,
    "perfect": Form.PARTICIPLE,
    "secondPerson": Form.PRESENT,
    "thirdPerson": Form.PRESENT,
}


def read_ontolex(
    name: str, content: bytes, language: str | None, terms: GraphTerms
) -> Iterator[Outcome]:
    triples = Triples(name, content)
    yield from triples.problems
    is_old = any(namespace in content for namespace in _OLD_LEMON)
    nodes = triples.having("canonicalForm", "sense", "denotes", "synBehavior")
    if not nodes and not triples.problems:
        raise LexygenError(f"{name} holds no lexical entry of OntoLex or lemon.")
    for node in nodes:
        try:
            yield from _LexicalEntry(triples, node, terms, is_old=is_old).entries(language)
        except EntryError as error:
            yield Problem(triples.place(node), f"{local_name(node.value)}: {error}")


class _LexicalEntry:
    def __init__(self, triples: Triples, node: Node, terms: GraphTerms, *, is_old: bool) -> None:
        self._triples = triples
        self._node = node
        self._terms = terms
        self._is_old = is_old
        self._canonical = triples.one(node, "canonicalForm")
        self._part_of_speech = "".join(triples.names(node, "partOfSpeech")[:1])

    def entries(self, default_language: str | None) -> Iterator[Entry]:
        triples, node = self._triples, self._node
        senses = triples.all(node, "sense") + triples.subjects("isSenseOf", node)
        meanings = [(sense, self._reference(sense)) for sense in dict.fromkeys(senses)]
        meanings += [(node, reference) for reference in triples.all(node, "denotes")]
        if self._is_derived() or (not meanings and self._is_marker()):
            return
        if not meanings:
            raise EntryError("The entry has no sense.")
        language = language_of(self._language(), default_language)
        for sense, reference in meanings:
            holders = [sense, *triples.subjects("ontoMapping", sense)]
            holders += triples.all(sense, "ontoMapping")
            for behaviour in self._behaviours(holders):
                frame = self._frame(behaviour, reference)
                meaning = self._sense(frame, behaviour, holders, reference)
                if says_less(self._forms(frame), inflector(language)):
                    meaning = replace(meaning, covariant=not meaning.covariant)
                word = self._word(frame, behaviour, language)
                yield Entry(language, frame, word, meaning, triples.place(node))

    def _reference(self, sense: Node) -> Node:
        references = self._triples.all(sense, "reference")
        references += self._triples.subjects("isReferenceOf", sense)
        if not references:
            raise EntryError("A sense has no reference.")
        return references[0]

    def _is_marker(self) -> bool:
        is_used = self._triples.subjects("marker", self._node)
        return bool(is_used) or self._part_of_speech == "preposition"

    def _is_derived(self) -> bool:
        """The paper's generator repeats a verb as an adjective, for the passive that we derive."""
        forms = self._triples.all(self._node, "otherForm")
        moods = [mood for form in forms for mood in self._triples.names(form, "verbFormMood")]
        return self._is_old and self._part_of_speech == "adjective" and "participle" in moods

    def _language(self) -> str:
        holders = [self._node, *self._triples.subjects("entry", self._node)]
        stated = [value for holder in holders for value in self._triples.all(holder, "language")]
        text = self._triples.one(self._canonical, "writtenRep")
        codes = [value.value for value in stated if isinstance(value, Literal)]
        tag = text.language if isinstance(text, Literal) else None
        return next(iter(codes), tag or "")

    def _behaviours(self, holders: list[Node]) -> list[Node | None]:
        """The frames whose arguments the sense maps; all of them, if it maps none."""
        triples = self._triples
        mapped = {
            argument
            for holder in holders
            for argument in triples.all(holder, "subjOfProp", "objOfProp", "isA")
        }
        every = triples.all(self._node, "synBehavior")
        fitting = [node for node in every if mapped.intersection(triples.all(node, *_ARGUMENTS))]
        return [*(fitting or every)] or [None]

    def _frame(self, behaviour: Node | None, reference: Node) -> Frame:
        if self._triples.one(reference, "boundTo"):
            return Frame.GRADABLE
        kinds = self._triples.names(behaviour, "type")
        if frame := next((FRAMES[kind.lower()] for kind in kinds if kind.lower() in FRAMES), None):
            return frame
        if self._triples.one(behaviour, "directObject"):
            if self._triples.one(behaviour, *_COMPLEMENTS):
                raise EntryError("A frame with three arguments is not supported.")
            return Frame.TRANSITIVE
        return self._frame_by_part_of_speech(behaviour, reference)

    def _frame_by_part_of_speech(self, behaviour: Node | None, reference: Node) -> Frame:
        profile = self._terms.profile
        has_complement = bool(self._triples.one(behaviour, *_COMPLEMENTS))
        is_relation = has_complement or reference.value in profile.properties
        if self._part_of_speech == "verb":
            return Frame.INTRANSITIVE_PP if has_complement else Frame.TRANSITIVE
        if self._part_of_speech == "adjective":
            return Frame.GRADABLE if is_relation else Frame.ADJECTIVE
        if self._part_of_speech == "preposition":
            return Frame.PREPOSITION
        if self._part_of_speech == "properNoun":
            return Frame.NAME
        if is_relation:
            return Frame.NOUN_PP
        if self._part_of_speech or reference.value in profile.classes:
            return Frame.CLASS_NOUN
        raise EntryError("The entry has neither a frame nor a part of speech.")

    def _sense(
        self, frame: Frame, behaviour: Node | None, holders: list[Node], reference: Node
    ) -> Sense:
        triples = self._triples
        holders = holders + [
            node for holder in holders for node in triples.all(holder, "condition")
        ]
        domain, range_ = (
            classes_of(triples, [node for holder in holders for node in triples.all(holder, name)])
            for name in ("propertyDomain", "propertyRange")
        )
        if frame is Frame.GRADABLE:
            return replace(
                scale_of(triples, reference), start_classes=measured_classes(domain, range_)
            )
        if frame is Frame.NAME and not triples.one(reference, "onProperty"):
            return Sense(
                NO_PATH,
                classes_among(domain),
                value=term_of(triples.one(reference, "value") or reference),
            )
        if frame not in _RELATING:
            sense = description_of(triples, reference)
            start, end = classes_among(domain), classes_among(range_)
            return replace(
                sense,
                start_classes=sense.start_classes or start,
                end_classes=sense.end_classes or end,
            )
        relation = relation_of(triples, reference)
        if self._is_forward(frame, behaviour, holders):
            return Sense(relation, classes_among(domain), classes_among(range_))
        return Sense(inverse(relation), classes_among(range_), classes_among(domain))

    def _is_forward(self, frame: Frame, behaviour: Node | None, holders: list[Node]) -> bool:
        """Where the arguments tell nothing, as the paper's `:null` does, the answer is yes."""
        triples = self._triples
        subject = triples.one(behaviour, *_SUBJECTS)
        other = triples.one(behaviour, "directObject", *_COMPLEMENTS)
        start, end = (other, subject) if frame is Frame.NOUN_PP else (subject, other)
        subjects = {node for holder in holders for node in triples.all(holder, "subjOfProp")}
        objects = {node for holder in holders for node in triples.all(holder, "objOfProp")}
        return start in subjects or end in objects or not (start in objects or end in subjects)

    def _word(self, frame: Frame, behaviour: Node | None, language: str) -> Word:
        triples, rules = self._triples, inflector(language)
        lemma = checked(next(iter(self._texts(self._canonical)), ""))
        if self._part_of_speech == "adjective" and frame is Frame.INTRANSITIVE_PP:
            lemma = rules.with_copula(lemma)
        genders = triples.names(self._node, "gender") + triples.names(self._canonical, "gender")
        gender = GENDERS.get(genders[0]) if genders and frame in NOUNS else None
        word = Word(lemma, gender, plain_prepositions(self._markers(behaviour), rules))
        spell = with_loose_forms if self._is_old else with_forms
        return spell(word, frame, self._forms(frame), rules)

    def _markers(self, behaviour: Node | None) -> Iterator[str]:
        for argument in self._triples.all(behaviour, *_COMPLEMENTS):
            for marker in self._triples.all(argument, "marker"):
                texts = self._texts(self._triples.one(marker, "canonicalForm"))
                # The paper's files point to markers such as `:in` that they never describe.
                yield from (
                    texts
                    if self._triples.one(marker, "canonicalForm")
                    else [local_name(marker.value)]
                )

    def _forms(self, frame: Frame) -> Forms:
        forms = []
        for node in self._triples.all(self._node, "otherForm", "lexicalForm"):
            if form := self._form(node, frame):
                forms += [(form, checked(text)) for text in self._texts(node)]
        return forms

    def _form(self, node: Node, frame: Frame) -> Form | None:
        names = self._triples.names
        if "perfect" not in names(node, "tense"):
            for form, features in FEATURES.items():
                if all(value in names(node, name) for name, value in features.items()):
                    is_number = form in (Form.SINGULAR, Form.PLURAL)
                    return form if frame in NOUNS or not is_number else None
        signs = [*names(node, "tense"), *names(node, "person"), node.value.rpartition("_")[2]]
        return next((_LOOSE_SIGNS[sign] for sign in signs if sign in _LOOSE_SIGNS), None)

    def _texts(self, form: Node | None) -> list[str]:
        texts = (text.value for text in self._triples.all(form, "writtenRep"))
        return [text for text in (map(written, texts) if self._is_old else texts) if text]
