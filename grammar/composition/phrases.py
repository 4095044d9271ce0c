"""The values that phrases have while a sentence is parsed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..language.entry import Entry
from ..meaning.nodes import (
    ITSELF,
    AnyOf,
    Compare,
    Condition,
    Expression,
    Function,
    IsA,
    Ranking,
    Related,
    Things,
    aggregates,
)
from ..meaning.paths import NO_PATH, Path, Step, inverse
from ..meaning.questions import (
    About,
    Groups,
    InCommon,
    Meaning,
    Order,
    Rows,
    Totals,
    Whether,
    WhetherAll,
)
from ..schema.sorts import Sorts


@dataclass(frozen=True, slots=True, eq=False)
class Usage:
    """One entry that a word form belongs to."""

    entry: Entry
    cost: float
    # Plain prepositions; "" stands for a direct object.
    prepositions: frozenset[str] = frozenset()
    # Whether the word has a written entry, or a class of that name, that comes before this one.
    outranked: bool = False

    @property
    def is_own_name(self) -> bool:
        """Whether the entry is written, or has the term's own name."""
        return self.entry.doubt < 0.1 and not self.outranked

    @property
    def is_sure(self) -> bool:
        """Whether it has at least a close synonym of that name."""
        return self.entry.doubt < 0.3 and not self.outranked

    @property
    def relation(self) -> Path:
        return self.entry.sense.relation


@dataclass(frozen=True, slots=True, eq=False)
class Lexeme:
    """A word with all its senses. One is chosen only when the word meets its arguments."""

    text: str
    usages: tuple[Usage, ...] = ()
    finite: bool = False
    plural: bool = False
    # For a verb with no senses: "light" if it only links ("lie in"), "unknown" if it is a guess.
    vague: str = ""
    # A noun such as "highest point", which is each owner's and not the highest of all.
    superlative: bool = False
    feminine: bool = False
    # Whether the word is also the very name of a class.
    names_class: bool = False


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun phrase."""

    things: Things
    sorts: Sorts
    named: bool = False
    # The relation of a noun that still lacks its owner: "capital", before "of Peru".
    open: Path = NO_PATH
    # The question word that it began as: who, what, where, when or amount.
    wildcard: str = ""
    # Its case shows that it is no subject, as in "whom".
    oblique: bool = False
    asked: bool = False
    counted: bool = False
    each: bool = False
    distinct: bool = False
    # The members of "A and B".
    parts: tuple[Phrase, ...] = ()
    plural: bool = False
    # The steps that a named entity can really take.
    links: frozenset[Step] | None = field(default=None, compare=False)

    @property
    def closed(self) -> Things:
        """The things, where a noun with no owner means anyone's."""
        if not self.open:
            return self.things
        return Things((Related(inverse(self.open)), *self.things.conditions), self.ranking)

    def is_reached_by(self, relation: Path) -> bool:
        """Whether the relation ends with the noun's own, and so supplies its owner."""
        if relation == self.open or not self.open or self.open.is_choice or relation.is_choice:
            return relation == self.open
        return relation.legs[-len(self.open.legs) :] == self.open.legs

    @property
    def is_bare(self) -> bool:
        return not self.ranking and all(isinstance(k, IsA) for k in self.things.conditions)

    @property
    def classes(self) -> tuple[str, ...]:
        return next((c.classes for c in self.things.conditions if isinstance(c, IsA)), ())

    @property
    def ranking(self) -> Ranking | None:
        return self.things.ranking

    def keeping(self, keep: Callable[[Condition], bool]) -> Phrase:
        return replace(self, things=self.things.keeping(keep))

    def ranked(self, ranking: Ranking | None) -> Phrase:
        return replace(self, things=self.things.ranked(ranking))

    def unranked(self) -> Phrase:
        return self.ranked(None)

    def classes_only(self) -> Phrase:
        return self.keeping(lambda condition: isinstance(condition, IsA)).unranked()


def is_test(phrase: Phrase) -> bool:
    """Whether the phrase is an amount or a time, such as "over five" or "before 1900"."""
    conditions = phrase.things.conditions
    first = conditions[0] if conditions else None
    if isinstance(first, AnyOf):
        first = next(iter(first.options[0].conditions), None)
    return not phrase.open and isinstance(first, Compare) and first.measure == ITSELF


Phrases = Iterator[tuple[Phrase, float]]


@dataclass(frozen=True, slots=True)
class Modifier:
    """What a phrase will do to the noun that it is attached to."""

    function: Callable[..., Phrases]
    arguments: tuple[Hashable, ...]
    # Whether it has a finite verb, and so is a sentence's predicate rather than part of a noun.
    finite: bool = False


@dataclass(frozen=True, slots=True)
class Degree:
    """A superlative. `kind` is scale, size, count, time or frequency."""

    kind: str
    more: bool
    scale: Lexeme | None = None
    count: int | None = None
    skip: int = 0


@dataclass(frozen=True, slots=True)
class Formula:
    """How an attribute will be computed, once it is known of which thing."""

    function: Callable[..., Iterator[Any]]
    arguments: tuple[Hashable, ...]


@dataclass(frozen=True, slots=True)
class Attribute:
    """A relational noun, with or without its owner, or things that are linked in some way."""

    noun: Lexeme | None = None
    owner: Phrase | None = None
    things: Phrase | None = None
    function: Function | None = None
    formula: Formula | None = None
    # As a key, whether every member of its class is a group, even one with nothing in it.
    each: bool = False
    # It says something only of things that were named before it: "the books they wrote".
    refers: bool = False

    def parts(self) -> Iterator[Attribute]:
        """The attribute itself, or those that it is computed from."""
        for part in self.formula.arguments if self.formula else ():
            yield from part.parts() if isinstance(part, Attribute) else ()
        yield from () if self.formula else (self,)


Attributes = tuple[Attribute, ...]


@dataclass(frozen=True, slots=True)
class Constraint:
    """An attribute that passes a test, is extreme, has a value, or else is absent."""

    attribute: Attribute
    test: Phrase | None = None
    degree: Degree | None = None
    # The test comes first, as in "two rivers", so it may count.
    counting: bool = False
    value: Phrase | None = None
    negated: bool = False

    @property
    def is_absence(self) -> bool:
        return self.test is None and self.degree is None and self.value is None


@dataclass(frozen=True, slots=True)
class Backlink:
    """A clause that ties a column to its row: "(the books) they wrote", "(the towns) in it"."""

    verb: Lexeme | None = None
    preposition: str = ""
    each: bool = False


@dataclass(frozen=True, slots=True)
class Gap:
    """A clause that lacks what is asked for. With no verb, it only links."""

    subject: Phrase | Constraint
    verb: Lexeme | None = None
    preposition: str = ""
    object: Phrase | None = None
    noun: Lexeme | None = None
    negated: bool = False
    # A third argument of the verb, as in "(what) she lent to Bob".
    third: Modifier | None = None
    # The "last" of "(when) she last ordered".
    degree: Degree | None = None


@dataclass(frozen=True, slots=True)
class Sort:
    key: Attribute | None
    descending: bool
    # In "cheapest first", a superlative gives the key and the direction.
    degree: Degree | None = None
    alphabetical: bool = False
    # What decides between rows that tie.
    then: Sort | None = None


@dataclass(frozen=True, slots=True)
class Table:
    """A question while it is parsed, when its things are still a phrase."""

    head: Phrase
    columns: tuple[Expression, ...] = (ITSELF,)
    # Whether aggregates run over each thing by itself, and not over all of them.
    grouped: bool = False
    order: tuple[Order, ...] = ()
    limit: int | None = None
    yes_no: bool = False
    describes: bool = False
    # With keys, the columns are the figures of groups, which may be tested and ranked.
    keys: tuple[Expression, ...] = ()
    tests: tuple[Compare, ...] = ()
    ranking: Ranking | None = None
    # For a yes or a no: what is claimed of all the things.
    claim: Things | None = None
    # What the things are asked to have something in common with.
    shared_with: Things | None = None

    @staticmethod
    def of(meaning: Meaning, head: Phrase) -> Table:
        """`head` is the phrase for the meaning's things."""
        match meaning:
            case Rows(_, columns, order, limit):
                return Table(head, columns, any(map(aggregates, columns)), order, limit)
            case WhetherAll(_, claim):
                return Table(head, yes_no=True, claim=claim)
            case InCommon(_, others):
                return Table(head, shared_with=others)
            case Totals(_, columns):
                return Table(head, columns)
            case Groups(_, keys, figures, tests, ranking, order, limit):
                return Table(head, figures, True, order, limit, False, False, keys, tests, ranking)
        return Table(
            head, yes_no=isinstance(meaning, Whether), describes=isinstance(meaning, About)
        )

    @property
    def meaning(self) -> Meaning:
        things, columns = self.head.closed, self.columns
        if self.yes_no:
            return WhetherAll(things, self.claim) if self.claim else Whether(things)
        if self.shared_with:
            return InCommon(things, self.shared_with)
        if self.describes:
            return About(things)
        if self.keys:
            shaped = (self.tests, self.ranking, self.order, self.limit)
            return Groups(things, self.keys, columns, *shaped)
        if not self.grouped and all(map(aggregates, columns)):
            return Totals(things, columns)
        return Rows(things, columns, self.order, self.limit)

    @property
    def aggregates(self) -> bool:
        return bool(self.keys) or any(map(aggregates, self.columns))


Tables = Iterator[tuple[Table, float]]
Made = Iterator[tuple[Any, float]]
