"""Reading W3C OntoLex-Lemon and the older lemon, with LexInfo's frames and lemonOILS."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import Literal, NamedNode

from ...kg.errors import LexygenError
from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.local_names import is_opaque, readable_name
from ...kg.rdf.terms import local_name
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import inflector
from ..meaning.nodes import IsA, Things, narrowed
from ..meaning.paths import NO_PATH, Path, inverse
from .graph_terms import GraphTerms
from .lemon_terms import FEATURES, FRAMES, GENDERS, classes_among, measured_classes
from .mappings import ARGUMENTS, BINDINGS, Arguments, ComplexSense, maps_of, parts_of
from .problems import EntryError, Outcome, Problem, language_named, language_of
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
# How Lexygen's export names its entries.
_EXPORTED = re.compile(r".*#entry\d+")
_WITHOUT_OBJECT = 0.4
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
    language = language or _language_of_forms(triples)
    for node in nodes:
        try:
            yield from _LexicalEntry(triples, node, terms, is_old=is_old).entries(language)
        except EntryError as error:
            yield Problem(triples.place(node), f"{local_name(node.value)}: {error}")


def _language_of_forms(triples: Triples) -> str | None:
    """The one language of all the file's forms. Names alone are taken to be English."""
    texts = (t for form in triples.having("writtenRep") for t in triples.all(form, "writtenRep"))
    tags = {text.language or "" for text in texts if isinstance(text, Literal)} or {"en"}
    return language_named(tags.pop()) if len(tags) == 1 else None


class _LexicalEntry:
    def __init__(self, triples: Triples, node: Node, terms: GraphTerms, *, is_old: bool) -> None:
        self._triples = triples
        self._node = node
        self._terms = terms
        self._is_old = is_old
        self._canonical = triples.one(node, "canonicalForm")
        self._frames = triples.all(node, "synBehavior") + triples.subjects("isSynBehaviorOf", node)
        self._part_of_speech = "".join(triples.names(node, "partOfSpeech")[:1])

    def entries(self, default_language: str | None) -> Iterator[Entry]:
        triples, node = self._triples, self._node
        senses = dict.fromkeys(triples.all(node, "sense") + triples.subjects("isSenseOf", node))
        denoted = triples.all(node, "denotes") + triples.subjects("isDenotedBy", node)
        if self._is_derived() or (not senses and not denoted and self._is_marker()):
            return
        if not senses and not denoted:
            raise EntryError("The entry has no sense.")
        language = language_of(self._language(), default_language)
        referred = set()
        for sense in senses:
            maps = maps_of(triples, sense, self._frames)
            if parts := parts_of(triples, maps):
                yield from self._complex_entries(sense, parts, language)
            else:
                referred.add(reference := self._reference(sense))
                yield from self._simple_entries(maps, reference, language)
        # `denotes` is short for a sense with that reference, which may be there as well.
        for reference in dict.fromkeys(each for each in denoted if each not in referred):
            yield from self._simple_entries(
                maps_of(triples, node, self._frames), reference, language
            )

    def _simple_entries(self, maps: list[Node], reference: Node, language: str) -> Iterator[Entry]:
        for behaviour in self._behaviours(maps):
            frame = self._frame(behaviour, reference, maps)
            meaning = self._sense(frame, behaviour, maps, reference)
            if says_less(self._forms(frame), inflector(language)):
                meaning = replace(meaning, covariant=not meaning.covariant)
            word = self._word(frame, Arguments.of(self._triples, behaviour).complements, language)
            yield Entry(language, frame, word, meaning, self._triples.place(self._node))

    def _complex_entries(self, sense: Node, parts: list[Node], language: str) -> Iterator[Entry]:
        """An entry for each pair of arguments: X launched Y, and Y was launched in Z."""
        triples = self._triples
        arguments = {node for frame in self._frames for node in triples.all(frame, *ARGUMENTS)}
        graph = ComplexSense.of(triples, parts, triples.one(sense, "reference"), arguments)
        entries = [
            Entry(language, frame, word, Sense(path), triples.place(self._node), doubt)
            for behaviour in self._frames
            for frame, word, start, end, doubt in self._pairs(behaviour, language)
            if (path := graph.between(start, end))
        ]
        if not entries:
            raise EntryError("The parts of its sense do not link two arguments of a frame.")
        return iter(entries)

    def _pairs(
        self, behaviour: Node, language: str
    ) -> Iterator[tuple[Frame, Word, Node | None, Node | None, float]]:
        arguments = Arguments.of(self._triples, behaviour)
        subject, object_ = arguments.subject, arguments.object
        if object_:
            yield Frame.TRANSITIVE, self._word(Frame.TRANSITIVE, [], language), subject, object_, 0
        for complement in arguments.complements:
            stated = self._stated_frame(behaviour)
            if stated is Frame.NOUN_PP or (not stated and "noun" in self._part_of_speech.lower()):
                noun = self._word(Frame.NOUN_PP, [complement], language)
                yield Frame.NOUN_PP, noun, complement, subject, 0
                continue
            word = self._word(Frame.INTRANSITIVE_PP, [complement], language)
            # In "What was lent to Bob?", the lender would fit as well as the thing lent.
            yield Frame.INTRANSITIVE_PP, word, subject, complement, _WITHOUT_OBJECT * bool(object_)
            if object_:
                yield Frame.INTRANSITIVE_PP, word, object_, complement, 0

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

    def _behaviours(self, maps: list[Node]) -> list[Node | None]:
        """The frames whose arguments the sense maps; all of them, if it maps none."""
        triples = self._triples
        mapped = {argument for each in maps for argument in triples.all(each, *BINDINGS)}
        fitting = [n for n in self._frames if mapped.intersection(triples.all(n, *ARGUMENTS))]
        return [*(fitting or self._frames)] or [None]

    def _stated_frame(self, behaviour: Node | None) -> Frame | None:
        kinds = self._triples.names(behaviour, "type")
        return next((FRAMES[kind.lower()] for kind in kinds if kind.lower() in FRAMES), None)

    def _frame(self, behaviour: Node | None, reference: Node, maps: list[Node]) -> Frame:
        triples = self._triples
        if triples.one(reference, "boundTo"):
            return Frame.GRADABLE
        if frame := self._stated_frame(behaviour):
            return frame
        arguments = Arguments.of(triples, behaviour)
        if arguments.object:
            mapped = {argument for each in maps for argument in triples.all(each, *BINDINGS)}
            if arguments.complements and not {arguments.subject, arguments.object} <= mapped:
                raise EntryError("Map its subject and object, or give each argument a submap.")
            return Frame.TRANSITIVE
        is_unmarked = not (self._part_of_speech or arguments.complements)
        if is_unmarked and any(len(triples.all(each, "semArg")) == 2 for each in maps):
            return Frame.TRANSITIVE
        return self._frame_by_part_of_speech(behaviour, reference)

    def _frame_by_part_of_speech(self, behaviour: Node | None, reference: Node) -> Frame:
        profile = self._terms.profile
        has_complement = bool(Arguments.of(self._triples, behaviour).complements)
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
        relation = self._within_range(relation_of(triples, reference), classes_among(range_))
        if self._is_forward(frame, behaviour, holders):
            return Sense(relation, classes_among(domain), classes_among(range_))
        return Sense(inverse(relation), classes_among(range_), classes_among(domain))

    def _within_range(self, relation: Path, classes: tuple[str, ...]) -> Path:
        """One rides only the bicycles among one's vehicles.

        Our own sheets and the older lemon's lexica state classes loosely, to tell senses apart.
        """
        profile = self._terms.profile
        is_loose = self._is_old or profile.sampled or _EXPORTED.fullmatch(self._node.value)
        if is_loose or not classes or not relation.is_step or relation.first.inverse:
            return relation
        used = profile.properties.get(relation.first.property)
        counts = used.object_classes if used else {}
        within = sum(counts.get(iri, 0) for iri in classes)
        is_partial = used and 0 < within < used.triples - counts.get(UNTYPED, 0)
        return narrowed(relation, Things((IsA(classes),))) if is_partial else relation

    def _is_forward(self, frame: Frame, behaviour: Node | None, holders: list[Node]) -> bool:
        """Where the arguments tell nothing, as the paper's `:null` does, the answer is yes."""
        triples = self._triples
        arguments = Arguments.of(triples, behaviour)
        subject, other = (
            arguments.subject,
            arguments.object or next(iter(arguments.complements), None),
        )
        start, end = (other, subject) if frame is Frame.NOUN_PP else (subject, other)
        subjects = {node for holder in holders for node in triples.all(holder, "subjOfProp")}
        objects = {node for holder in holders for node in triples.all(holder, "objOfProp")}
        return start in subjects or end in objects or not (start in objects or end in subjects)

    def _word(self, frame: Frame, complements: list[Node], language: str) -> Word:
        triples, rules = self._triples, inflector(language)
        lemma = checked(self._lemma())
        if self._part_of_speech == "adjective" and frame is Frame.INTRANSITIVE_PP:
            lemma = rules.with_copula(lemma)
        genders = triples.names(self._node, "gender") + triples.names(self._canonical, "gender")
        gender = GENDERS.get(genders[0]) if genders and frame in NOUNS else None
        markers = () if frame is Frame.TRANSITIVE else self._markers(complements)
        word = Word(lemma, gender, plain_prepositions(markers, rules))
        spell = with_loose_forms if self._is_old else with_forms
        return spell(word, frame, self._forms(frame), rules)

    def _lemma(self) -> str:
        """An entry with no form at all goes by its label, or by its own name."""
        if self._canonical or self._is_old:
            return next(iter(self._texts(self._canonical)), "")
        if label := self._triples.one(self._node, "label"):
            return label.value
        is_named = isinstance(self._node, NamedNode) and not is_opaque(self._node.value)
        return readable_name(self._node.value) if is_named else ""

    def _markers(self, complements: list[Node]) -> Iterator[str]:
        for argument in complements:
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
