"""What each term's name says, in no particular language: its own words, and its concepts."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.local_names import readable_name
from ...kg.support.folding import fold
from ..language.concepts import concept_index
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import inflector
from ..language.pack import listed, pack
from ..language.vocabulary import dimensions
from ..meaning.paths import Path, Step, inverse
from ..schema.paths import Paths
from ..schema.sorts import Schema, is_builtin
from .ideas import Analysis, Idea
from .idioms import (
    class_entries,
    hierarchies,
    meant_by,
    named_paths,
    outnumbered_classes,
    purchases,
    translation_entries,
)
from .naming import NameReader, TermName, head_and_modifier

# Heads that only say what kind of value an aspect of the modifier has, as in "birth date".
# The number is the doubt that a verb of the modifier means this aspect.
_EVENT_ASPECTS = {
    "place": 0.0,
    "location": 0.0,
    "city": 0.02,
    "date": 0.0,
    "time": 0.03,
    "country": 0.08,
    "year": 0.08,
}
_VALUE_ASPECTS = (
    "name",
    "amount",
    "number",
    "code",
    "identifier",
    "description",
    "text",
    "index",
    "value",
    "type",
    "address",
    "title",
)
# For bookkeeping, and for what other terms say as well.
_HIDDEN_DOUBT = 0.12
_MANY_CLASSES = 1000
_KEYS = ("identifier", "code")


def analyse(schema: Schema, paths: Paths, translated: str | None = None) -> Analysis:
    """With `translated`, only the words that published vocabularies have in that language."""
    found = _Analyser(schema, paths, translated).run()
    if not translated:
        found.ideas += [*hierarchies(schema, found.ideas), *purchases(schema, paths, found.ideas)]
    return found


class _Analyser:
    def __init__(self, schema: Schema, paths: Paths, translated: str | None) -> None:
        self._schema, self._paths, self._profile = schema, paths, schema.profile
        self._translated, self._reader = translated, NameReader(schema.profile, translated)
        self._found = Analysis(language=self._reader.language)
        stated = {*self._profile.classes} | {
            p for d in self._profile.descriptions.values() for p in d.parents
        }
        self._class_names = {
            iri: self._reader.names(iri)
            for iri in sorted(stated)
            if not is_builtin(iri)
            and iri not in self._profile.plumbing
            and (schema.size(iri) or iri not in self._profile.properties)
            and schema.members(iri)
        }
        self._class_words = {
            word
            for names in self._class_names.values()
            for name in names
            if name.doubt < 0.1
            for word in (name.text, *inflector(name.language).lemmas(name.text, Frame.CLASS_NOUN))
        }

    def run(self) -> Analysis:
        outnumbered = outnumbered_classes(self._schema, self._reader, self._class_names)
        for iri, names in self._class_names.items():
            sort = self._schema.sort_of(iri)
            doubt = 0.25 * bool(sort & self._paths.junctions and not self._paths.is_named(sort))
            doubt += _HIDDEN_DOUBT * (not self._schema.is_shown(iri))
            for name in names:
                more = doubt + outnumbered.get((iri, name.text), 0.0)
                self._class(iri, replace(name, doubt=name.doubt + more))
        largest = math.log(
            2 + max((p.triples for p in self._profile.properties.values()), default=0)
        )
        for iri, used in self._profile.properties.items():
            is_usable = not is_builtin(iri) or (used.datatypes and Step(iri) in self._schema.edges)
            if is_usable and iri not in self._profile.plumbing:
                rarity = 0.05 * (1 - math.log(1 + used.triples) / largest)
                rarity += _HIDDEN_DOUBT * (not is_builtin(iri) and not self._schema.is_shown(iri))
                for name in self._property_names(iri):
                    self._property(
                        meant_by(self._schema, Step(iri)), replace(name, doubt=name.doubt + rarity)
                    )
        for iri in self._class_names:
            self._reified(iri)
        for iri, relation, doubt in named_paths(self._schema):
            for name in self._reader.names(iri):
                self._property(relation, replace(name, doubt=name.doubt + doubt))
        self._found.own += class_entries(self._schema, self._reader, self._class_words)
        if not self._translated:
            self._found.own += translation_entries(self._schema, self._reader)
        return self._found

    def _entry(
        self, name: TermName, frame: Frame, word: Word, sense: Sense, doubt: float = 0.0
    ) -> None:
        self._found.own.append(Entry(name.language, frame, word, sense, doubt=name.doubt + doubt))

    def _noun(
        self, name: TermName, frame: Frame, sense: Sense, text: str, doubt: float = 0.0
    ) -> None:
        singular = (inflector(name.language).lemmas(text, frame) or (text,))[0]
        if not concept_index(name.language).has_lemma(singular) and concept_index(
            name.language
        ).has_lemma(text):
            singular = text
        forms = ((Form.PLURAL, text),) if singular != text else ()
        self._entry(name, frame, Word(singular, forms=forms), sense, doubt)

    def _class(self, iri: str, name: TermName) -> None:
        index, sense = concept_index(name.language), Sense(start_classes=(iri,))
        self._noun(name, Frame.CLASS_NOUN, sense, name.text)
        parts = head_and_modifier(name)
        if parts and len(self._class_names) > _MANY_CLASSES and not self._schema.is_sprawling:
            # In a catalogue of kinds, hundreds of names share a word. Only whole ones tell.
            return
        # Beside a class "track", a "playlist track" is not called a track.
        taken = parts is not None and parts[0] in self._class_words
        # Of "anatomical structure" and "embryonic structure", a "structure" is the wider.
        narrow = 0.15 * bool(parts and self._has_wider_namesake(iri, parts[0]))
        self._nouns_of(name, Idea("", 0.0, classes=(iri,)), 0.8 if taken else 0.2 + narrow)
        if parts and len(name.words) <= 3 and not taken:
            self._noun(name, Frame.CLASS_NOUN, sense, parts[0], 0.25 + narrow)
            # A proper name stands for the whole: "the Oscar", for "Oscar award".
            if not index.evoked(parts[1]) and len(parts[1]) > 3:
                self._noun(name, Frame.CLASS_NOUN, sense, parts[1], 0.3)

    def _has_wider_namesake(self, iri: str, head: str) -> bool:
        partition = self._profile.classes.get(iri)
        wider = (
            (c for c in partition.overlaps if self._schema.is_wider(c, iri)) if partition else ()
        )
        return any(name.words[-1] == head for c in wider for name in self._class_names.get(c, ()))

    def _nouns_of(self, name: TermName, blank: Idea, head_doubt: float) -> bool:
        """Adds the concepts of a noun phrase, and tells whether one covers the whole of it."""
        index, ideas = concept_index(name.language), self._found.ideas
        whole = index.in_name(name.text, "nouns", *["owners"] * bool(blank.classes))
        for concept, role, doubt in whole:
            ideas.append(
                replace(
                    blank,
                    concept=concept,
                    doubt=name.doubt + doubt,
                    only="owners" * (role == "owners"),
                )
            )
        head, modifier = head_and_modifier(name) or ("", "")
        modifiers = (
            index.in_name(modifier, "nouns", "adjectives")
            or index.in_name(modifier, "verbs", "more", "less")
            if modifier
            else []
        )
        for concept, _, doubt in index.in_name(head, "nouns") if head else ():
            doubt += name.doubt
            for other, role, more in modifiers[:2]:
                if role in ("nouns", "adjectives", "verbs"):
                    ideas.append(
                        replace(blank, concept=concept, modifier=other, doubt=doubt + more)
                    )
            if len(name.words) <= 3:
                ideas.append(replace(blank, concept=concept, doubt=doubt + head_doubt + 0.1))
        return bool(whole)

    def _property_names(self, iri: str) -> Iterator[TermName]:
        """Each name, also without the owner's name: "order date" is an order's "date"."""
        schema, used = self._schema, self._profile.properties[iri]
        owners = list(schema.terms(schema.domain(Path.along(iri))))[:4]
        for name in self._reader.names(iri):
            index = concept_index(name.language)
            if name.unit:
                self._found.units[iri] = name.unit
            if name.scale > 1:
                self._found.scales[iri] = name.scale
            is_key = any(c in _KEYS for c, _, _ in index.in_name(name.words[-1], "nouns"))
            if is_key and len(name.words) > 1 and not used.datatypes:
                name = replace(name, words=name.words[:-1])
            elif is_key and len(name.words) > 1 and self._has_link_beside(iri, name):
                yield replace(name, doubt=name.doubt + 0.1, unit="key")
                continue
            yield name
            for owner in (n for c in owners for n in self._class_names.get(c, ())):
                # Twice in "visits_visit_date".
                shorter = _without(name, owner)
                while shorter:
                    yield shorter
                    shorter = _without(shorter, owner)

    def _has_link_beside(self, iri: str, name: TermName) -> bool:
        """A foreign key's bare value, where the graph also has the link itself."""
        suffix = iri[max(iri.rfind("#"), iri.rfind("/")) + 1 :]
        stem = iri.removesuffix(suffix)
        return any(
            p != iri and p.startswith(stem) and p.endswith(suffix) and not used.datatypes
            for p, used in self._profile.properties.items()
        )

    def _property(self, relation: Path, name: TermName) -> None:
        preposition = pack(name.language).value(fold(name.words[-1]), "prep")
        if preposition and len(name.words) > 1:
            self._phrasal(relation, replace(name, words=name.words[:-1]), name.words[-1])
            return
        self._noun(name, Frame.NOUN_PP, Sense(relation), name.text)
        if name.unit == "key":
            return
        self._class_of_values(relation, name)
        if _is_superlative(name) and self._schema.range(relation) & self._schema.nodes:
            self._found.superlatives.add(relation.first.property)
            return
        whole = self._nouns_of(name, Idea("", 0.0, relation), 0.25)
        for concept, _, doubt in concept_index(name.language).in_name(name.text, "adjectives"):
            self._found.ideas.append(Idea(concept, name.doubt + doubt, relation, only="flags"))
        self._implied_by_unit(relation, name)
        if len(name.words) == 1:
            self._verb(relation, name, name.text, "", 0.15 * whole)
        elif parts := head_and_modifier(name):
            self._aspect(relation, name, *parts)
            self._quality(relation, name, parts[1])
            self._verb_inside(relation, name)
            for part in (name.words[:-1], name.words[1:]) if len(name.words) > 2 else ():
                if not any(pack(name.language).value(fold(word), "prep") for word in part):
                    self._noun(name, Frame.NOUN_PP, Sense(relation), " ".join(part), 0.22)
                    for concept, _, doubt in concept_index(name.language).in_name(
                        " ".join(part), "nouns"
                    ):
                        self._found.ideas.append(Idea(concept, name.doubt + doubt + 0.25, relation))
            self._aspect(relation, name, parts[1], parts[0], participle=True)

    def _implied_by_unit(self, relation: Path, name: TermName) -> None:
        """A column called "milliseconds" is a duration."""
        if self._schema.range(relation) & self._schema.durations:
            self._found.ideas.append(Idea("duration", name.doubt + 0.15, relation))
        for evoked in concept_index(name.language).evoked(name.text):
            measured = [
                concept for concept, units in dimensions().items() if evoked.concept in units
            ]
            if measured and self._schema.range(relation) & self._schema.numbers:
                self._found.units[relation.last.property] = evoked.concept
                self._found.ideas.append(Idea(measured[0], name.doubt + 0.1, relation))

    def _verb_inside(self, relation: Path, name: TermName) -> None:
        """The "goals scored" are scored by their owner, and a "playing position" is played."""
        index = concept_index(name.language)
        for word, rest in ((name.words[-1], name.words[:-1]), (name.words[0], name.words[1:])):
            is_verb = any(e.field in ("verbs", "agent_verbs") for e in index.evoked(word))
            if self._verb_lemma(name, word) and is_verb and not index.has_lemma(word):
                self._verb(relation, name, word, "", 0.2, only="predicates")
                self._noun(name, Frame.NOUN_PP, Sense(relation), " ".join(rest), 0.3)
                for concept, _, doubt in index.in_name(" ".join(rest), "nouns"):
                    self._found.ideas.append(Idea(concept, name.doubt + doubt + 0.3, relation))
        # In "target gene" the head names the value's class, so the rest names the relation.
        head, modifier = head_and_modifier(name) or ("", "")
        values = self._schema.terms(self._schema.range(relation) & self._schema.nodes)
        if " " not in modifier and any(
            n.text == head for c in values for n in self._class_names.get(c, ())
        ):
            self._entry(name, Frame.TRANSITIVE, Word(modifier), Sense(relation), 0.35)

    def _class_of_values(self, relation: Path, name: TermName) -> None:
        """What is mostly some flight's "departure airport" or "arrival airport" is an airport."""
        head, _ = head_and_modifier(name) or ("", "")
        schema = self._schema
        values = schema.range(relation) & schema.nodes & ~schema.untyped
        classes = tuple(schema.terms(values)) if head and not schema.is_sprawling else ()
        names = (known for iri in classes for known in self._class_names.get(iri, ()))
        if not classes or any(known.text == head for known in names):
            return
        alike = [
            used.distinct_objects
            for iri, used in self._profile.properties.items()
            if not used.object_classes.keys().isdisjoint(classes)
            and head in readable_name(iri).lower().split()
        ]
        if len(alike) > 1 and 2 * sum(alike) > max(map(schema.size, classes)):
            self._noun(name, Frame.CLASS_NOUN, Sense(start_classes=classes), head, 0.1)
            for concept, _, doubt in concept_index(name.language).in_name(head, "nouns"):
                self._found.ideas.append(Idea(concept, doubt + 0.1, classes=classes))

    def _quality(self, relation: Path, name: TermName, modifier: str) -> None:
        """An "official language" of a country is official in it."""
        index, own = concept_index(name.language), pack(name.language)
        if (
            not self._schema.range(relation) & self._schema.nodes
            or index.in_name(modifier, "nouns")
            or " " in modifier
        ):
            return
        predicate = own.naming["predicate"].format(rest=modifier)
        word = Word(predicate, prepositions=tuple(listed(own.naming["after_adjective"])))
        self._entry(name, Frame.INTRANSITIVE_PP, word, Sense(inverse(relation)), 0.1)
        for concept, _, doubt in index.in_name(modifier, "adjectives"):
            self._found.ideas.append(
                Idea(concept, name.doubt + doubt + 0.1, inverse(relation), only="adjectives")
            )
        for concept, _, doubt in index.in_name(predicate, "verbs"):
            self._found.ideas.append(
                Idea(concept, name.doubt + doubt + 0.1, inverse(relation), only="verbs")
            )

    def _aspect(
        self, relation: Path, name: TermName, head: str, modifier: str, participle: bool = False
    ) -> None:
        """The verbs of "birth" serve "birth date", and "phone" serves "phone number"."""
        index, sense = concept_index(name.language), Sense(relation)
        heads = [concept for concept, _, _ in index.in_name(head, "nouns")]
        event = min((_EVENT_ASPECTS[c] for c in heads if c in _EVENT_ASPECTS), default=None)
        if participle:
            if event is not None and self._verb_lemma(name, modifier):
                self._verb(relation, name, modifier, pack(name.language).locative, event)
                for concept, _, doubt in index.in_name(modifier, "verbs"):
                    self._found.ideas.append(
                        Idea(heads[0], name.doubt + doubt, relation, modifier=concept)
                    )
                    self._found.ideas.append(
                        Idea(concept, name.doubt + doubt + event, relation, only="predicates")
                    )
                self._noun(name, Frame.NOUN_PP, sense, head, 0.3)
            return
        if len(name.words) <= 3:
            self._noun(name, Frame.NOUN_PP, sense, head, 0.3)
        plain = event is None and any(c in _VALUE_ASPECTS for c in heads)
        plain = plain and modifier not in self._class_words
        if plain:
            self._noun(name, Frame.NOUN_PP, sense, modifier, 0.3)
        if event is not None or plain:
            for concept, _, doubt in index.in_name(modifier, "nouns") or index.in_name(
                modifier, "verbs"
            ):
                # A "rating count" is less of a rating than a "rating value" is.
                doubt += name.doubt + (0.3 + 0.05 * ("number" in heads) if event is None else event)
                self._found.ideas.append(
                    Idea(concept, doubt, relation, only="values" if plain else "predicates")
                )

    @staticmethod
    def _verb_lemma(name: TermName, text: str) -> str | None:
        """The infinitive, if the text is an inflected verb."""
        lemmas = [
            lemma
            for lemma in inflector(name.language).lemmas(text, Frame.TRANSITIVE)
            if lemma != text
        ]
        known = [lemma for lemma in lemmas if concept_index(name.language).has_lemma(lemma)]
        return next(iter(known or lemmas), None)

    def _verb(
        self,
        relation: Path,
        name: TermName,
        text: str,
        preposition: str,
        doubt: float,
        only: str = "",
    ) -> None:
        index = concept_index(name.language)
        lemma = self._verb_lemma(name, text)
        predicate = pack(name.language).naming["predicate"].format(rest=text)
        concepts = index.in_name(predicate, "verbs", "agent_verbs") or index.in_name(
            text, "verbs", "agent_verbs"
        )
        is_noun = bool(index.in_name(text, "nouns"))
        if lemma and (concepts or not is_noun):
            frame = Frame.INTRANSITIVE_PP if preposition else Frame.TRANSITIVE
            self._entry(
                name,
                frame,
                Word(lemma, prepositions=(preposition,) * bool(preposition)),
                Sense(relation),
                doubt,
            )
        elif preposition and not concepts:
            self._entry(
                name,
                Frame.INTRANSITIVE_PP,
                Word(predicate, prepositions=(preposition,)),
                Sense(relation),
                doubt,
            )
        for concept, role, more in concepts if lemma or preposition or not is_noun else ():
            directed = relation if role == "verbs" else inverse(relation)
            self._found.ideas.append(
                Idea(concept, name.doubt + doubt + more * 0.5, directed, only=only)
            )

    def _phrasal(self, relation: Path, name: TermName, word: str) -> None:
        """Names such as "flows through", "written by" and "part of" end in a preposition."""
        own, index, key = pack(name.language), concept_index(name.language), fold(word)
        if own.value(key, "agent") is not None and self._verb_lemma(name, name.text):
            self._verb(inverse(relation), name, name.text, "", 0.0)
        elif own.value(key, "of") is not None or (own.value(key, "agent") is not None):
            directed = inverse(relation) if own.value(key, "of") is not None else relation
            self._noun(name, Frame.NOUN_PP, Sense(directed), name.text)
            self._nouns_of(name, Idea("", 0.0, directed), 0.25)
            for concept, _, doubt in index.in_name(name.text, "owners"):
                self._found.ideas.append(Idea(concept, name.doubt + doubt, inverse(directed)))
            self._verb(relation, name, name.text, own.preposition(word), 0.1)
        else:
            self._verb(relation, name, name.text, own.preposition(word), 0.0)
            # In "shares border with" the noun says what the relation is.
            if len(name.words) == 2 and self._verb_lemma(name, name.words[0]):
                for concept, _, doubt in index.in_name(name.words[1], "nouns"):
                    self._found.ideas.append(Idea(concept, name.doubt + doubt + 0.1, relation))

    def _reified(self, iri: str) -> None:
        """A class that stands for a relation gives its name to the paths through it."""
        partition = self._profile.classes.get(iri)
        links = (
            [
                p
                for p, u in partition.properties.items()
                if not is_builtin(p) and set(u.object_classes) - {UNTYPED}
            ]
            if partition
            else []
        )
        if not partition or not 2 <= len(links) <= 4 or partition.naming:
            return
        for first, second in permutations(links, 2):
            relation = Path.of(Step(first, True), Step(second))
            alike = self._schema.range(Path.along(first)) == self._schema.range(Path.along(second))
            for name in self._class_names[iri][:1]:
                stem = fold(name.text)[:4]
                if alike and not any(
                    fold(n.text).startswith(stem) for n in self._reader.names(second)
                ):
                    continue
                if alike:
                    self._property(relation, name)
                for concept, _, doubt in (
                    concept_index(name.language).in_name(name.text, "nouns") if not alike else ()
                ):
                    # Things with labels of their own, such as employees, are seldom mere relations.
                    doubt += 0.2 + 0.3 * self._paths.is_named(self._schema.sort_of(iri))
                    self._found.ideas.append(Idea(concept, doubt, relation, only="verbs"))


def _is_superlative(name: TermName) -> bool:
    """As "largest city" is, which is not the link to all of a country's cities."""
    _, modifier = head_and_modifier(name) or ("", "")
    is_inflected = {*inflector(name.language).lemmas(modifier, Frame.GRADABLE)} - {modifier}
    return bool(is_inflected and concept_index(name.language).in_name(modifier, "more", "less"))


def _without(name: TermName, owner: TermName) -> TermName | None:
    if name.language != owner.language:
        return None
    own, size = pack(name.language), len(owner.words)
    lemmas = {owner.text, *inflector(owner.language).lemmas(owner.text, Frame.CLASS_NOUN)}
    words = name.words
    if len(words) > size and " ".join(words[:size]) in lemmas:
        rest = words[size:]
        rest = rest[len(rest) > 1 and rest[0] in listed(own.naming["prefixes"]) :]
        return replace(name, words=rest, doubt=name.doubt + 0.02)
    if (
        len(words) > size + 1
        and " ".join(words[-size:]) in lemmas
        and own.value(fold(words[-size - 1]), "of") is not None
    ):
        return replace(name, words=words[: -size - 1], doubt=name.doubt + 0.02)
    return None
