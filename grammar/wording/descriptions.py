"""A set of things as a noun phrase."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache, partial

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import Iri, Literal, Term
from ..composition.world import World
from ..language.entry import Frame
from ..meaning.nodes import ANYTHING, Among, AnyOf, Condition, IsA, OneOf, Related, Things, binds
from ..meaning.paths import SELF, Path, Step, inverse
from ..schema.sorts import Sorts
from . import values
from .clauses import after_noun
from .describing import Description
from .measures import Measures
from .phrasebook import Nominal, Noun, Phrasebook, coordinated, verbatim
from .predicates import Predicates
from .shapes import main_classes, named, simplified
from .word_choice import WordChoice

_LISTED_NAMES = 8


class Describer:
    def __init__(self, world: World, book: Phrasebook, words: WordChoice) -> None:
        self.world, self.book, self.words = world, book, words
        self.predicates = Predicates(self)
        self.measures = Measures(self, self.predicates)

        self._classes = lru_cache(5_000)(partial(main_classes, world.schema))
        self._name = lru_cache(5_000)(self._entity_name)

    def phrase(
        self, things: Things, within: Sorts, determiner: str = "a", noun: Noun | None = None
    ) -> Nominal:
        """With "a" or "each" it is singular, unless the things are certain ones."""
        return self.whole(self.describe(things, within, noun), determiner)

    def whole(self, described: Description, determiner: str) -> Nominal:
        head = described.head
        if head.determiner == "bare":
            if described.definite and determiner != "bare":
                head = head.having("the")
            else:
                plural = determiner not in ("a", "each")
                others = tuple(other.having(determiner, plural) for other in head.others)
                head = replace(head.having(determiner, plural), others=others)
        return head.followed_by(after_noun(self.book, described.clauses))

    def describe(self, things: Things, within: Sorts, noun: Noun | None = None) -> Description:
        things = simplified(things)
        sorts = self.world.sorts(things) & within or self.world.sorts(things)
        rest = list(things.conditions)
        described = self._group(rest, sorts, within, bool(things.ranking)) or self._head(
            rest, sorts, noun, bool(things.ranking)
        )
        rest = [c for c in rest if not self._repeats_head(c, described)]

        if described.kind in ("class", "role"):
            self._add_adjectives(described, rest)

        described.clauses = self.predicates.all_of(rest, sorts)
        if described.kind == "class" and self._is_one(rest):
            described.head, described.definite = replace(described.head, plural=False), True
        if things.ranking:
            self.measures.add_ranking(described, things.ranking)
        return described

    def _repeats_head(self, condition: Condition, described: Description) -> bool:
        """To be a laureate is to have won something."""
        match condition:
            case Related(Path(((Step(prop, False),),)) as relation, Things((), None)):
                role = self.words.best(
                    Frame.NOUN_PP, inverse(relation), *[self.world.schema.anything] * 2
                )
                classes = self.world.schema.profile.classes
                own = [classes[c] for c in self._classes(described.sorts) if c in classes]
                return bool(role and own) and all(
                    prop in c.properties and c.properties[prop].distinct_subjects == c.entities
                    for c in own
                )
        return False

    def _is_one(self, conditions: list[Condition]) -> bool:
        """Such as the department that one employee belongs to."""
        return any(
            isinstance(c, Related)
            and len(named(c.target)) == 1
            and isinstance(named(c.target)[0], Iri)
            and self.world.paths.is_mostly_single(inverse(c.relation))
            for c in conditions
        )

    def class_phrase(self, sorts: Sorts) -> Nominal | None:
        classes = self._classes(sorts)
        noun = self.words.class_noun(classes) if classes else None
        return Nominal(noun) if noun else None

    def owned(self, head: Nominal, owner: Nominal) -> Nominal:
        shows_case = owner.determiner not in ("none", "bare", "one") and not owner.others
        return head.followed_by(
            self.book.fill("phrase.of" if shows_case else "phrase.of_name", owner=owner)
        )

    def names(self, terms: tuple[Term, ...], conjunction: str, within: Sorts) -> Nominal:
        members = [
            self._name(term.value, within)
            if isinstance(term, Iri)
            else self.book.fixed(values.literal(self.book, term))
            for term in terms[:_LISTED_NAMES]
        ]
        if more := len(terms[_LISTED_NAMES:]):
            members.append(self.book.fixed(self.book.fill("phrase.others", count=str(more)), True))
        return coordinated(list(dict.fromkeys(members)), conjunction)

    def _entity_name(self, iri: str, within: Sorts) -> Nominal:
        """With its class where a thing of another class has the name, and would fit as well."""
        names = self.world.names
        label = names.labels([iri], self.book.language)[iri]
        classes = names.entity(iri).classes
        namesakes = (m.classes for m in names.exact([label]).get(label, []) if m.name == label)
        others = (other for other in namesakes if other and other.isdisjoint(classes))
        kind = self.class_phrase(self.world.schema.of_entity(classes))
        if kind and any(self.world.schema.of_entity(other) & within for other in others):
            return self.apposed(kind, self.book.fixed(verbatim(label)))
        return values.name(self.book, label, kind.noun.singular if kind else "")

    def apposed(self, kind: Nominal, name: Nominal) -> Nominal:
        def plain(member: Nominal) -> Nominal:
            return self.book.fixed(member.tail if member.tail else member.noun.singular)

        members = coordinated([plain(member) for member in (name, *name.others)], name.conjunction)
        return kind.having("the", name.several and bool(name.others)).followed_by(
            self.book.say(members)
        )

    def _group(
        self, rest: list[Condition], sorts: Sorts, within: Sorts, ranked: bool
    ) -> Description | None:
        """Things that are named, or that a phrase of their own has picked out already."""
        group = next((c for c in rest if isinstance(c, OneOf)), None) or next(
            (c for c in rest if isinstance(c, AnyOf | Among) and self._stands_alone(c, rest)), None
        )
        if group is None:
            return None
        rest.remove(group)
        if isinstance(group, Among):
            phrase = self.phrase(group.things, sorts, "the")
        elif isinstance(group, AnyOf):
            members = [self.phrase(option, sorts, "the") for option in group.options]
            phrase = coordinated(members, "and" if rest or ranked else "or")
        elif not group.terms:
            kind = self.of_classes(self._classes(sorts)) or self.book.noun("thing")
            others = tuple(other.having("that", False) for other in kind.others)
            phrase = replace(kind.having("that", False), others=others)
        else:
            rest[:] = [c for c in rest if not self._is_true_of(c, group)]
            phrase = self.names(group.terms, "and" if rest or ranked else "or", within)
        is_one_name = isinstance(group, OneOf) and len(group.terms) == 1
        if not ranked and (is_one_name or not rest):
            return Description(phrase, sorts, kind="name", definite=True)
        kind = self.class_phrase(sorts) or self.book.noun("thing")
        head = replace(kind, plural=phrase.several).followed_by(
            self.book.fill("phrase.among", group=phrase)
        )
        return Description(head, sorts, kind="among", role=kind, owner=phrase, definite=True)

    @staticmethod
    def _stands_alone(choice: AnyOf | Among, conditions: list[Condition]) -> bool:
        if isinstance(choice, Among):
            return True
        others = any(binds(c) for c in conditions if c is not choice)
        return not others and all(
            any(isinstance(c, IsA | OneOf | AnyOf | Among) for c in o.conditions)
            for o in choice.options
        )

    def _is_true_of(self, condition: Condition, group: OneOf) -> bool:
        return isinstance(condition, IsA) and all(
            isinstance(term, Iri)
            and self.world.names.entity(term.value).classes & {*condition.classes}
            for term in group.terms[:_LISTED_NAMES]
        )

    def _head(
        self, rest: list[Condition], sorts: Sorts, noun: Noun | None, ranked: bool
    ) -> Description:
        stated = next((c for c in rest if isinstance(c, IsA)), None)
        related = [c for c in rest if isinstance(c, Related)]
        if noun:
            if stated and self._goes_without_saying(stated, noun):
                rest.remove(stated)
            return Description(Nominal(noun, True), sorts)
        for condition in related:
            if described := self._kind_of(condition, stated, sorts) or self._role(
                condition, stated, sorts, len(rest) - bool(stated) == 1 and not ranked
            ):
                rest[:] = [c for c in rest if c not in (condition, stated)]
                return described
        if stated and (head := self.of_classes(stated.classes)):
            rest.remove(stated)
            return Description(head, sorts)
        if inferred := self.of_classes(self._classes(sorts)):
            return Description(inferred, sorts)
        return Description(replace(self.book.noun("thing"), plural=True), sorts, kind="unknown")

    def _goes_without_saying(self, stated: IsA, noun: Noun) -> bool:
        return self.words.class_noun(stated.classes) == noun or UNTYPED in stated.classes

    def of_classes(self, classes: tuple[str, ...]) -> Nominal | None:
        classes = tuple(c for c in classes if c != UNTYPED)
        if not classes:
            return None
        shared = self.words.class_noun(classes)
        nouns = [shared] if shared else [self.words.class_noun((c,)) for c in classes]
        return coordinated([Nominal(noun, True) for noun in nouns if noun], "or")

    def _kind_of(self, related: Related, stated: IsA | None, sorts: Sorts) -> Description | None:
        """A noun that says the condition too, such as "noble gas"."""
        terms = named(related.target)
        if len(terms) != 1 and related.target != ANYTHING:
            return None
        anything = self.world.schema.anything
        entry = self.words.best(Frame.CLASS_NOUN, related.relation, sorts, anything, *terms)
        if entry is None or not self.implies(related.relation, anything, stated):
            return None
        return Description(Nominal(self.words.inflected(entry), True), sorts)

    def _role(
        self, related: Related, stated: IsA | None, sorts: Sorts, alone: bool
    ) -> Description | None:
        relation, schema = inverse(related.relation), self.world.schema
        owners = self.predicates.reached(related.relation, sorts, related.target)
        if not self.implies(related.relation, owners, stated):
            return None
        is_value = not sorts & schema.nodes
        noun = self.words.noun(relation, owners)
        if not is_value and not (noun and self._suits(noun, related, stated, sorts, alone)):
            return None
        if not noun:
            return self._role_by_steps(relation, related.target, sorts, owners)
        role = Nominal(noun, True)
        if related.target == ANYTHING:
            return Description(role, sorts)
        described = self.describe(related.target, schema.follow(related.relation, sorts) or owners)
        owner = self.whole(described, "the" if alone else "a")
        single = self.world.paths.is_mostly_single(relation) and not owner.several
        head = self.owned(replace(role, plural=not single), owner)
        return Description(head, sorts, [], "role", role, owner, described.definite and alone)

    def _suits(
        self, noun: Noun, related: Related, stated: IsA | None, sorts: Sorts, alone: bool
    ) -> bool:
        """Whether "the discoverers of X" says it better than "who discovered X"."""
        relation, words = inverse(related.relation), self.words
        owners = self.predicates.reached(related.relation, sorts, related.target)
        verb, is_named = words.verb(related.relation, sorts, owners), bool(named(related.target))
        if verb and alone and not stated:
            is_deed = self.book.classified("event", verb.word.lemma)
            return not (is_deed and is_named and not sorts & ~self.world.kinds.agents)
        converse = is_named and words.verb(relation, owners, sorts)
        if verb or (converse and stated):
            return False
        return not stated or is_named or (alone and noun != words.class_noun(stated.classes))

    def _role_by_steps(
        self, relation: Path, owners: Things, sorts: Sorts, start: Sorts
    ) -> Description | None:
        if (
            relation.is_choice
            or not relation.length
            or not relation.after(-1).is_step
            or relation.last.inverse
        ):
            return None
        before, last = relation.start(-1), relation.last
        if before != SELF:
            owners = Things((Related(inverse(before), owners),))
            start = self.world.schema.follow(before, start)
            start = start & self.world.schema.domain(relation.after(-1)) or start
        role = Nominal(self.words.noun_or_label(last.property, start), True)
        if owners == ANYTHING:
            return Description(role, sorts)
        described = self.describe(owners, start)
        owner = self.whole(described, "the")
        head = self.owned(replace(role, plural=owner.several), owner)
        return Description(head, sorts, [], "role", role, owner, described.definite)

    def beyond(self, relation: Path, start: Sorts, target: Things) -> Things:
        """What the target says that the relation's noun does not."""

        def is_said(condition: Condition) -> bool:
            match condition:
                case IsA():
                    return self.implies(inverse(relation), start, condition)
                case Related(back, Things(owners, None)) if back == inverse(relation):
                    return all(isinstance(owner, IsA) for owner in owners)
            return False

        return target.keeping(lambda condition: not is_said(condition))

    def implies(self, relation: Path, end: Sorts, stated: IsA | None) -> bool:
        """Whether all that has the relation is of the class, so that one noun may say both."""
        if stated is None or UNTYPED in stated.classes:
            return True
        schema = self.world.schema
        starts = schema.follow(inverse(relation), end)
        members = schema.members_of_any(stated.classes)
        return bool(starts) and not starts & ~members

    def _add_adjectives(self, described: Description, rest: list[Condition]) -> None:
        """Only for codes and flags, such as "F": a name says more plainly what was meant."""
        anything = self.world.schema.anything
        for condition in [c for c in rest if isinstance(c, Related)]:
            match named(condition.target):
                case (Literal() as code,) if len(code.value) < 7 and not described.head.others:
                    relation, sorts = condition.relation, described.sorts
                    if entry := self.words.best(Frame.ADJECTIVE, relation, sorts, anything, code):
                        word = self.book.rewritten("attributive", entry.word.lemma)
                        described.head = self.book.qualified(
                            described.head, "adjective.plain", adjective=word
                        )
                        rest.remove(condition)
