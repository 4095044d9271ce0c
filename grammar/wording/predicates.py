"""The conditions on a thing as clauses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...kg.rdf.terms import Literal
from ..language.entry import Entry, Frame, Word
from ..language.inflection import inflector
from ..language.pack import pack
from ..meaning.nodes import (
    ANYTHING,
    AnyOf,
    Compare,
    Condition,
    Contains,
    Not,
    OneOf,
    Operator,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Things,
    split,
)
from ..meaning.paths import SELF, Path, Step, inverse
from ..schema.sorts import Sorts
from . import values
from .clauses import Clause, auxiliary, case_after, merged, negated, passive
from .describing import Describing
from .phrasebook import Nominal, Noun
from .shapes import THAT_ONE, named, simplified

# Puts "more than 3" or "the most" before a plural.
Quantifier = Callable[[Nominal], Nominal]
_CLEARLY_SHORTER = 0.2


class Predicates:
    def __init__(self, describer: Describing) -> None:
        self._describer, self._book, self._words = describer, describer.book, describer.words
        self._world, self._schema = describer.world, describer.world.schema

    def all_of(self, conditions: list[Condition], sorts: Sorts) -> list[Clause]:
        """The simplest first."""
        clauses, rest = [], list(conditions)
        while rest:
            condition = rest.pop(0)
            if isinstance(condition, Compare) and (upper := _upper_bound(condition, rest)):
                rest.remove(upper)
                clauses.append(self._describer.measures.between(condition, upper, sorts))
            else:
                clauses.append(self.clause(condition, sorts))
        clauses = merged(self._book, clauses)
        return sorted(clauses, key=lambda c: (c.open_ended, not c.short, c.subject is None))

    def clause(self, condition: Condition, sorts: Sorts, inverted: bool = True) -> Clause:
        """With `inverted`, the thing may be the object of the clause's verb."""
        match condition:
            case Related(relation, target):
                return self.link(relation, target, sorts, inverted=inverted)
            case RelatedToAll(relation, target):
                return self.link(relation, target, sorts, _all, inverted)
            case RelatedOnlyTo(relation, target):
                only = self._book.fill("phrase.only")
                return self.link(relation, target, sorts, partial(replace, before=only), inverted)
            case Compare():
                return self._describer.measures.comparison(condition, sorts)
            case Contains(text, position):
                lemma, preposition = self._book.data["verbs"][position.value]
                return Clause(Word(lemma), values.quoted(self._book, text), preposition)
            case Not(excluded):
                return self._excluding(simplified(excluded), sorts, inverted)
            case AnyOf(options):
                first, *others = (self._option(option, sorts) for option in options)
                return replace(first, alternatives=(*first.alternatives, *others), open_ended=True)
        return self.being(self._describer.phrase(Things((condition,)), sorts))

    def being(self, complement: Nominal | str) -> Clause:
        return Clause(auxiliary(self._book, "be"), complement, open_ended=_is_open(complement))

    def having(self, complement: Nominal, open_ended: bool = False) -> Clause:
        short = self._book.fill("phrase.with", what=complement)
        return Clause(auxiliary(self._book, "have"), complement, short=short, open_ended=open_ended)

    def reached(self, relation: Path, sorts: Sorts, target: Things) -> Sorts:
        ends = self._schema.follow(relation, sorts) or self._schema.range(relation)
        stated = self._world.sorts(target)
        return ends & stated or ends or stated

    def is_obvious(self, relation: Path, start: Sorts, end: Sorts) -> bool:
        """Whether no other path between the two could be meant, so that "have" says enough."""
        if relation.is_choice or end & ~self._schema.nodes or start & end:
            return False
        # Among so many properties some other path always could, and the search is slow.
        if self._schema.is_sprawling:
            return False
        role, kind = self._words.noun(inverse(relation), end), self._describer.class_phrase(start)
        if role and not (kind and role.singular.lower() in kind.noun.singular.lower()):
            return False
        routes = self._world.paths.between(start, end)
        if not routes or routes[0].path != relation:
            return False
        return len(routes) == 1 or routes[1].cost > routes[0].cost + _CLEARLY_SHORTER

    def link(
        self,
        relation: Path,
        target: Things,
        sorts: Sorts,
        quantifier: Quantifier | None = None,
        inverted: bool = True,
    ) -> Clause:
        describer, target = self._describer, simplified(target)
        ends = self.reached(relation, sorts, target)

        def other(noun: Noun | None = None) -> Nominal:
            things = describer.beyond(relation, sorts, target) if noun else target
            within = self._schema.follow(relation, sorts) or ends
            phrase = describer.phrase(things, within, "bare" if quantifier else "a", noun)
            return quantifier(phrase) if quantifier else phrase

        match named(target):
            case (Literal() as value,) if ends & self._schema.times:
                return describer.measures.timed(relation, Operator.EQUAL, value, sorts)
            case (Literal() as value,) if ends & self._schema.flags and not quantifier:
                if entry := self._words.best(Frame.ADJECTIVE, relation, sorts, ends, value):
                    return self.being(self._book.rewritten("predicative", entry.word.lemma))
        noun = self._words.noun(relation, sorts)
        certain = not quantifier and bool(named(target) or target == THAT_ONE)
        says_nothing = target == ANYTHING and not (quantifier and describer.class_phrase(ends))
        verb = self._words.verb(relation, sorts, ends)
        is_value = not sorts & self._schema.nodes and not self._is_place(sorts)
        converse = None if is_value else self._words.verb(inverse(relation), ends, sorts)
        if (
            target != ANYTHING
            and not (verb or converse)
            and self._is_location(relation, noun, ends)
        ):
            return self._located(other(), ends)
        prefers_noun = noun and says_nothing
        if not prefers_noun and (ends & self._schema.nodes or (certain and self._is_place(ends))):
            if verb:
                return self._acting(verb, other(), relation, sorts, ends)
            if converse and (turned := self._passive(converse, ends)):
                agent = inflector(self._book.language).agent
                return Clause(turned, other(), agent, open_ended=_is_open(other()))
            if converse and inverted and (certain or not noun):
                subject = other()
                is_vague = subject.determiner == "a" and self.is_obvious(relation, sorts, ends)
                if certain or quantifier or not is_vague:
                    kind = self._describer.class_phrase(sorts) or self._book.noun("thing")
                    preposition = self._fitted(_preposition(converse), kind, sorts)
                    return Clause(self._voiced(converse), "", preposition, subject=subject)
        if noun:
            return self._with_noun(noun, target, ends, other, certain)
        return self._wordless(relation, target, sorts, other, quantifier, inverted)

    def _is_location(self, relation: Path, noun: Noun | None, ends: Sorts) -> bool:
        """A city "has the country Peru" only in a database; but Peru is not "in" its capital."""
        kind = self._describer.class_phrase(ends)
        return (
            bool(kind and kind.noun == noun)
            and not ends & ~self._world.kinds.places
            and not self._world.paths.is_mostly_single(inverse(relation))
        )

    def _located(self, place: Nominal, ends: Sorts, preposition: str = "") -> Clause:
        verb = auxiliary(self._book, "located")
        preposition = self._fitted(preposition or pack(self._book.language).locative, place, ends)
        short = f"{preposition} {self._book.say(place, case_after(self._book, verb, preposition))}"
        return Clause(verb, place, preposition, short=short, open_ended=_is_open(place))

    def _fitted(self, preposition: str, place: Nominal, sorts: Sorts) -> str:
        """The kind of place may choose it: "a Roma", but "in Italia" and "in quale città"."""
        if sorts & ~self._world.kinds.places & ~self._schema.untyped:
            return preposition
        kind = self._describer.class_phrase(sorts)
        noun = kind.noun.singular if kind else ""
        manner = "name" if place.determiner in ("none", "name") else "noun"
        return (
            self._book.classified("before_place", f"{preposition}+{noun}+{manner}") or preposition
        )

    def _is_place(self, sorts: Sorts) -> bool:
        return bool(sorts & (self._world.kinds.places | self._world.kinds.agents))

    def _passive(self, verb: Entry, subject: Sorts) -> Word | None:
        """Only for what someone does: "discovered by", but not "bordered by"."""
        is_deed = (
            self._book.classified("event", verb.word.lemma) or subject & self._world.kinds.agents
        )
        return passive(self._book, verb.word) if is_deed and not _preposition(verb) else None

    def _voiced(self, verb: Entry) -> Word:
        return (
            self._words.stands_for_passive(verb) and passive(self._book, verb.word)
        ) or verb.word

    def _acting(
        self, verb: Entry, other: Nominal, relation: Path, sorts: Sorts, ends: Sorts
    ) -> Clause:
        preposition, short = _preposition(verb), ""
        if not preposition and not ends & ~self._world.kinds.persons:
            preposition = self._book.data["verbs"].get("before_person", "")
        place = self._words.best(Frame.PREPOSITION, relation, sorts, ends)
        if place and place.word.lemma == preposition:
            short = self._located(other, ends, preposition).short
        preposition = self._fitted(preposition, other, ends)
        return Clause(
            self._voiced(verb), other, preposition, short=short, open_ended=_is_open(other)
        )

    def _with_noun(
        self, noun: Noun, target: Things, ends: Sorts, other: Callable[..., Nominal], certain: bool
    ) -> Clause:
        if certain and target != THAT_ONE:
            return self.having(self._describer.apposed(Nominal(noun), other()))
        described = self._describer.describe(target, ends)
        if certain or described.definite:
            complement = self._book.fill("phrase.as", what=other(), role=Nominal(noun))
            return Clause(auxiliary(self._book, "have"), complement, open_ended=True)
        phrase = other(noun)
        return self.having(phrase, _is_open(phrase))

    def _wordless(
        self,
        relation: Path,
        target: Things,
        sorts: Sorts,
        other: Callable[..., Nominal],
        quantifier: Quantifier | None,
        inverted: bool,
    ) -> Clause:
        """For a relation with no verb and no noun of its own."""
        describer, ends = self._describer, self.reached(relation, sorts, target)
        before, between, after = split(relation)
        if between != ANYTHING and not quantifier:
            beyond = target.as_conditions if after == SELF else (Related(after, target),)
            between = Things(between.as_conditions + beyond)
            return (
                self.being(describer.phrase(between, sorts))
                if before == SELF
                else self.link(before, between, sorts, inverted=False)
            )
        path = relation.options[0].steps
        if place := self._words.best(Frame.PREPOSITION, relation, sorts, ends):
            return self._located(other(), ends, place.word.lemma)
        is_forward = len(path) == 1 and not path[0].inverse
        role = self._words.noun(inverse(relation), ends)
        if not is_forward and self.is_obvious(relation, sorts, ends):
            phrase = other()
            if phrase.determiner in ("a", "bare") or quantifier:
                return self.having(phrase, _is_open(phrase))
            if len(path) > 2 or (len(path) == 2 and self._is_junction(path[0], sorts)):
                lemma, preposition = self._book.data["verbs"]["linked"]
                return Clause(Word(lemma), phrase, preposition, open_ended=_is_open(phrase))
        if not role and relation.is_choice:
            first, *rest = (
                self.link(p, target, sorts, quantifier, False) for p in relation.options
            )
            return replace(first, alternatives=tuple(rest), open_ended=True)
        if not path:
            return self.being(other())
        if not role and relation.length > 1:
            onward = Things((Related(relation.after(1), target),))
            if not quantifier:
                return self.link(relation.start(1), onward, sorts, inverted=inverted)
            back = target.plus(Related(inverse(relation), THAT_ONE))
            return self.having(quantifier(describer.phrase(back, ends, "bare")), True)
        if is_forward and not role:
            noun = self._words.noun_or_label(path[0].property, sorts)
            return self._with_noun(
                noun, target, ends, other, not quantifier and bool(named(target))
            )
        head = Nominal(role or self._words.noun_or_label(path[0].property, ends))
        determiner = "the" if self._world.paths.is_mostly_single(inverse(relation)) else "a"
        return self.being(describer.owned(head.having(determiner), other()))

    def _is_junction(self, step: Step, start: Sorts) -> bool:
        middle = self._schema.follow(Path.of(step), start)
        return not self._world.paths.is_named(middle)

    def _excluding(self, excluded: Things, sorts: Sorts, inverted: bool) -> Clause:
        match excluded.only:
            case OneOf(terms) if terms:
                names = self._describer.names(terms, "or", sorts)
                short = self._book.fill(
                    "phrase.except", what=self._describer.names(terms, "and", sorts)
                )
                return replace(negated(self._book, self.being(names)), short=short)
            case Related() | Compare() | Contains() as only:
                clause = self.clause(only, sorts, inverted and isinstance(only, Related))
                if not clause.alternatives and not clause.negated:
                    is_bare = clause.verb in (auxiliary(self._book, v) for v in ("be", "have"))
                    return negated(
                        self._book, clause, "not_a" if is_bare and not clause.preposition else "no"
                    )
        return negated(self._book, self.being(self._describer.phrase(excluded, sorts)), "not_a")

    def _option(self, option: Things, sorts: Sorts) -> Clause:
        if only := simplified(option).only:
            return self.clause(only, sorts, inverted=False)
        return self.being(self._describer.phrase(option, sorts))


def _all(phrase: Nominal) -> Nominal:
    if phrase.others:
        return replace(phrase, conjunction="and")
    return phrase.having("all", True) if phrase.determiner in ("bare", "the") else phrase


def _preposition(verb: Entry) -> str:
    return (
        verb.word.prepositions[0]
        if verb.frame is not Frame.TRANSITIVE and verb.word.prepositions
        else ""
    )


def _is_open(phrase: Nominal | str) -> bool:
    return isinstance(phrase, Nominal) and phrase.determiner not in ("none", "name")


def _upper_bound(lower: Compare, conditions: list[Condition]) -> Compare | None:
    if lower.operator is not Operator.AT_LEAST or not isinstance(lower.value, Literal):
        return None
    for condition in conditions:
        match condition:
            case Compare(measure, Operator.AT_MOST, Literal()) if measure == lower.measure:
                return condition
    return None
