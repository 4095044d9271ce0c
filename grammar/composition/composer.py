"""What every action needs: which types fit, and which paths join two phrases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import SKOS, Iri, Term
from ..costs import Cost, feature
from ..meaning.nodes import ANYTHING, Condition, IsA, OneOf, Ranking, Related, Things, Value, binds
from ..meaning.paths import NO_PATH, SELF, Path, chain, either, inverse
from ..meaning.trees import find
from ..schema.paths import Route
from ..schema.sorts import Schema, Sorts, is_builtin
from .conjunction import conjoin, scoped
from .nesting import at_any_depth, inside, is_slip
from .phrases import Lexeme, Made, Modifier, Phrase, Phrases, Table, Usage, is_test
from .registry import ACTIONS
from .word_index import WordIndex
from .world import World

Relations = list[tuple[Path, float]]

# Finding the widest of more classes takes long, and they are never all of a few kinds.
_MOST_CLASSES = 60
# Paths this close are rivals, so that taking one is a guess. Those past the beam are dropped.
_RIVAL_MARGIN, _BEAM = 0.2, 0.5
# From this share of a property's holders up, a class is typical of it.
_TYPICAL = 1 / 3


class Fit(Enum):
    """How well a relation can start at a phrase."""

    EXACT = auto()
    # In a sprawling graph, few members of the phrase's class have the property.
    ODD = auto()
    # An entity of the right class that lacks the property: the answer is then "nothing".
    LACKING = auto()
    UNTYPED = auto()


@dataclass
class Composer:
    """Lives for one sentence."""

    world: World
    words: WordIndex
    # The last turn's question and first column, for follow-ups.
    last: Table | None = None
    rows: tuple[Term, ...] = ()
    # Relations that were chosen among rivals, with the words that left them open.
    guessed: dict[Path, str] = field(default_factory=dict)
    _routes: dict[tuple[Any, ...], Relations] = field(default_factory=dict)

    @property
    def schema(self) -> Schema:
        return self.world.schema

    def act(self, name: str, arguments: Mapping[str, Any]) -> Made:
        return ACTIONS[name](self, **arguments)

    def apply(self, modifier: Modifier, head: Phrase) -> Phrases:
        return modifier.function(self, head, *modifier.arguments)

    def antecedents(self) -> list[tuple[Phrase, float]]:
        """What a pronoun may stand for: the last answer, then the entities that were named."""
        if self.last is None:
            return []
        head = self.last.head
        found = [(replace(self.world.phrase(scoped(head.closed)), sorts=head.sorts), 0.0)]
        for column in self.last.columns:
            if column.path != SELF and isinstance(column, Value):
                things = Things((Related(inverse(column.path), head.closed),))
                found.append((self.world.phrase(things), feature("pronoun.for_column")))
        for named in find(head.closed, OneOf):
            phrase = self.world.phrase(Things((named,)))
            if phrase.named:
                found.append((phrase, feature("pronoun.for_name", not self.last.yes_no)))
        return found[self.last.yes_no :]

    def gendered(self, phrase: Phrase, word: Lexeme) -> Phrase | None:
        """A feminine plural asks for women only, which a graph may be unable to tell."""
        if not word.feminine or not phrase.sorts & self.world.kinds.possible_agents:
            return phrase
        for condition in self._being_female():
            if self.world.sorts(Things((condition,))) & phrase.sorts:
                return self.add(phrase, condition)
        return None if word.plural else phrase

    def _being_female(self) -> Iterator[Related]:
        found = self.world.names.exact(["female", "f"])
        for step in self.world.kinds.genders:
            for match in (match for matches in found.values() for match in matches):
                if match.property == step.property or step.reversed() in self.world.links(
                    [match.term] if isinstance(match.term, Iri) else []
                ):
                    yield Related(Path.of(step), Things((OneOf((match.term,)),)))

    def fits(self, phrase: Phrase, relation: Path) -> bool:
        """Whether the relation can start at the phrase, with no doubt about it."""
        return self._fitting(phrase, relation) is Fit.EXACT

    def fit(self, phrase: Phrase, relation: Path) -> float | None:
        """What it costs for the relation to start at the phrase, or None if it cannot."""
        match self._fitting(phrase, relation):
            case Fit.EXACT if phrase.links is None and relation.steps:
                return feature("guess.stray", self.schema.is_stray(relation.first, phrase.sorts))
            case Fit.EXACT:
                return 0.0
            case Fit.LACKING:
                return feature("fit.lacking")
            case Fit.UNTYPED:
                return feature("fit.untyped")
            case Fit.ODD if (share := self._typicality(phrase, relation)) is not None:
                return feature("fit.odd_class", 1 - (share / _TYPICAL) ** 0.5)
            case Fit.ODD:
                return feature("fit.unknown_class")
        return None

    def _fitting(self, phrase: Phrase, relation: Path) -> Fit | None:
        if relation == SELF:
            return Fit.EXACT
        schema = self.schema
        domain = schema.domain(relation)
        if phrase.links is None:
            if domain & phrase.sorts:
                return (
                    Fit.EXACT if (self._typicality(phrase, relation) or 0) >= _TYPICAL else Fit.ODD
                )
            # The verb of "who runs it" tells that its subject acts, whatever class it has.
            if phrase.wildcard == "who" and domain & schema.nodes & ~self.world.kinds.places:
                return Fit.LACKING
            unstated = schema.has_gaps_in_types and phrase.classes and domain & schema.untyped
            return Fit.LACKING if unstated else None
        has_it = not relation.first_steps.isdisjoint(phrase.links)
        if has_it and (domain & phrase.sorts or schema.profile.sampled):
            return Fit.EXACT
        # The concepts of a thesaurus share a class, whether they are materials or nations.
        is_concept = phrase.sorts == schema.sort_of(SKOS + "Concept")
        if is_concept and not relation.first.property.startswith(SKOS):
            return None
        if domain & phrase.sorts & ~schema.untyped:
            return Fit.LACKING
        return Fit.UNTYPED if domain & phrase.sorts else None

    def _typicality(self, phrase: Phrase, relation: Path) -> float | None:
        """Where some member of any class has any property, it counts how many do."""
        typed = phrase.classes or phrase.wildcard in ("who", "where")
        if not self.schema.is_sprawling or not typed:
            return 1.0
        sorts = self.world.kinds.agents if phrase.wildcard == "who" else phrase.sorts
        return self.world.paths.typicality(relation.first, sorts)

    def fit_usage(self, phrase: Phrase, usage: Usage) -> float | None:
        cost = self.fit(phrase, usage.relation)
        if cost is None:
            return None
        cost += self.far_fetched(usage, phrase, usage.relation)
        return cost + usage.cost + self.mismatch(phrase, usage.entry.sense.start_classes)

    def lacks(self, phrase: Phrase, relation: Path) -> bool:
        """Whether the phrase names a thing that does not have the relation."""
        return phrase.links is not None and not self.fits(phrase, relation)

    def far_fetched(self, usage: Usage, phrase: Phrase, relation: Path) -> float:
        """That a thing lacks what a word only loosely means does not show that there is nothing."""
        return feature("guess.unattested", not usage.is_sure and self.lacks(phrase, relation))

    def mismatch(self, phrase: Phrase, classes: tuple[str, ...]) -> float:
        """An entry's classes only rank its senses, since lexica state them loosely."""
        if not classes or phrase.sorts & (
            self.schema.members_of_any(classes) | self.schema.untyped
        ):
            return 0.0
        return feature("fit.other_class", bool(phrase.sorts & self.schema.nodes))

    def reach(self, relation: Path, start: Sorts) -> Sorts:
        return self.schema.follow(relation, start) or self.schema.range(relation)

    def add(self, head: Phrase, *said: Condition | Ranking | Things, sorts: Sorts = -1) -> Phrase:
        things = head.things
        for part in said:
            if isinstance(part, Things | Ranking):
                more = part if isinstance(part, Things) else Things((), part)
                things = conjoin(things, more.conditions)
                if more.ranking and more.ranking != things.ranking:
                    things = scoped(things).ranked(more.ranking)
            else:
                things = conjoin(things, (part,))
        return replace(head, things=things, sorts=head.sorts & sorts or head.sorts, parts=())

    def related(self, head: Phrase, relation: Path, target: Phrase) -> Phrase:
        """The head, narrowed to what the relation leads from to the target."""
        back = inverse(relation)
        owned = head.is_reached_by(back)
        head = replace(head, open=NO_PATH) if owned else head
        if relation == SELF:
            return self.add(head, target.closed, sorts=target.sorts)
        # "The capitals of Peru and Chile" are not both's, nor can one thing be in two places.
        is_one = owned or not target.parts or self.world.paths.is_single_valued(relation)
        ends = (target,) if is_one else target.parts
        for end in ends:
            things = end.things if end.is_reached_by(relation) and not end.ranking else end.closed
            head = self.add(head, Related(relation, things), sorts=self.reach(back, end.sorts))
        return head

    def bound(self, phrase: Phrase) -> Phrase | None:
        """The phrase with its classes spelled out, if nothing else says which things are meant."""
        if any(map(binds, phrase.closed.conditions)):
            return phrase
        sorts = phrase.sorts & (self.world.kinds.persons if phrase.wildcard == "who" else -1)
        if (sorts & self.schema.nodes).bit_count() > _MOST_CLASSES:
            return None
        classes = [c for c in self.schema.terms(sorts & self.schema.nodes) if c != UNTYPED]
        widest = [
            c
            for c in classes
            if not is_builtin(c) and not any(self.schema.is_wider(other, c) for other in classes)
        ]
        return self.add(phrase, IsA(tuple(widest))) if 0 < len(widest) <= 3 else None

    def routes(self, start: Phrase, goal: Phrase, preposition: str = "") -> Relations:
        """The best paths for a link that the words leave vague."""
        key: tuple[object, ...] = (
            start.sorts,
            start.links,
            goal.sorts,
            goal.links,
            start.named,
            goal.named,
            preposition,
            is_test(goal),
        )
        key += (start.classes, goal.classes) if self.schema.is_sprawling else ((), ())
        if key not in self._routes:
            self._routes[key] = list(self._written(start, goal, preposition)) or self._searched(
                start, goal, preposition
            )
        return self._routes[key]

    def _written(
        self, start: Phrase, goal: Phrase, preposition: str
    ) -> Iterator[tuple[Path, float]]:
        """A lexicon's "in" also serves for "of", and turned round for "have"."""
        written = self.words.prepositions
        senses = [(usage.relation, usage.cost) for usage in written.get(preposition, ())]
        if not senses:
            for usage in written.get(self.words.pack.locative, ()):
                senses += [
                    (usage.relation, usage.cost + feature("link.locative_for_other")),
                    (inverse(usage.relation), usage.cost + feature("link.locative_turned")),
                ]
        for relation, cost in senses:
            ways = [p for p in relation.options if self.schema.follow(p, start.sorts) & goal.sorts]
            if ways:
                paths = either(p for p in ways if p.length == min(way.length for way in ways))
                ends = (self.fit(start, paths) or 0) + (self.fit(goal, inverse(paths)) or 0)
                yield paths, cost + 0.6 * ends + feature("link.written")

    def _searched(self, start: Phrase, goal: Phrase, preposition: str) -> Relations:
        hinted = self.words.steps_by_preposition.get(preposition, set())
        scored = []
        for rank, (cost, path) in enumerate(self._candidates(start, goal, preposition)):
            first, last = self.fit(start, path), self.fit(goal, inverse(path))
            untyped = Fit.UNTYPED in (
                self._fitting(start, path),
                self._fitting(goal, inverse(path)),
            )
            if first is not None and last is not None and not untyped:
                cost = _as_features(cost, path)
                cost += self.precision_cost(path, goal)
                # A town's buildings are not just its oldest one.
                cost += feature(
                    "link.through_superlative",
                    sum(s.property in self.world.kinds.superlatives for s in path.steps),
                )
                # An invoice "of May" is dated May, whenever it is due.
                own_time = path.is_step and path.first in self.world.kinds.own_times
                cost += feature("link.suits_preposition", path.first in hinted) + feature(
                    "link.own_time", own_time
                )
                # Only the obvious link can show that a thing has none.
                is_lacking = self.lacks(start, path) or self.lacks(goal, inverse(path))
                cost += feature("guess.unattested", is_lacking and (rank > 0 or path.length > 2))
                scored.append((cost + 0.4 * (first + last), path))
        scored.sort()
        if len(scored) > 1 and scored[1][0] - scored[0][0] < _RIVAL_MARGIN:
            for _, path in scored[:3]:
                self.guessed.setdefault(path, preposition)
            scored = [(cost + feature("guess.rival_link"), path) for cost, path in scored]
        return [(path, cost) for cost, path in scored[:3] if cost < scored[0][0] + _BEAM]

    def _candidates(self, start: Phrase, goal: Phrase, preposition: str) -> list[Route]:
        schema = self.schema
        # Between things of one kind, a link other than being inside would have been named.
        alike = start.sorts & goal.sorts & schema.nodes & ~schema.untyped
        if schema.is_sprawling:
            return self._attested(start, goal, preposition) if goal.named or not alike else []
        if alike:
            return inside(schema, start, goal) if preposition else []
        found = self.world.paths.between(start.sorts, goal.sorts)
        usual = (route for route in found if not is_slip(schema, route.path, start, goal))
        return [at_any_depth(schema, route, start, goal) for route in usual]

    def _attested(self, start: Phrase, goal: Phrase, preposition: str) -> list[Route]:
        """In a sprawling graph some path joins any two types, so a link needs better evidence."""
        for members, entity, turned in ((start, goal, False), (goal, start, True)):
            if members.classes and entity.links is not None and not members.named:
                terms = tuple(find(entity.things, Iri)[:4])
                counts = self.world.neighbours.steps(members.classes, terms)
                most = max(counts.values(), default=0)
                return [
                    Route(
                        feature("link.attested") + feature("link.attested_share", count / most),
                        Path.of(step.reversed() if turned else step),
                    )
                    for step, count in counts.items()
                ]
        kinds = self.world.kinds
        if start.links is not None and goal.links is not None:
            shared = start.links & {step.reversed() for step in goal.links}
            return [
                Route(feature("link.category"), Path.of(step))
                for step in kinds.categories
                if step in shared
            ]
        if preposition not in ("", self.words.pack.locative) or not goal.sorts & kinds.places:
            return []
        return [
            Route(
                feature("link.whereabouts") + feature("link.whereabouts_rank", rank), Path.of(step)
            )
            for rank, step in enumerate(kinds.whereabouts)
            if self.schema.take(step, start.sorts) & goal.sorts
        ]

    def precision_cost(self, relation: Path, end: Phrase) -> float:
        """A year is sooner put to a property of years, which more things have than a full date."""
        by_year = is_test(end) and end.sorts & self.schema.years
        return feature(
            "link.year_on_date",
            bool(by_year) and not self.schema.range(relation) & self.schema.years,
        )

    def onward(self, relation: Path, end: Phrase) -> Relations:
        """The relation, carried on to a wider thing: born in a town, and so in its country."""
        middle = Phrase(ANYTHING, self.schema.range(relation) & self.schema.nodes)
        if not (middle.sorts and relation.steps) or end.wildcard in ("who", "what"):
            return []
        return [
            (chain(relation, route), cost + feature("link.carried_on"))
            for route, cost in self.routes(middle, end)
            if route.length <= 2 and self._leads_outward(route.options[0])
        ][:2]

    def _leads_outward(self, path: Path) -> bool:
        """Along the links, or back only into a node that joins two things, as an order's line."""
        first, *rest = path.steps
        joining = rest and not self.schema.range(Path.of(first)) & ~self.world.paths.junctions
        return not any(step.inverse for step in (rest if joining else path.steps))

    def measurable(self, relation: Path, start: Sorts) -> Path | None:
        """The relation if it leads to numbers or dates, or on through a node that wraps one."""
        reached = self.reach(relation, start)
        if reached & self.schema.ordered:
            return relation
        holder = self.world.paths.held_number(reached)
        return chain(relation, holder) if holder else None


def _as_features(cost: float, path: Path) -> float:
    """A path's cost grows with its length, and with how few things take its steps."""
    turns = sum(step.inverse != onward.inverse for step, onward in pairwise(path.steps))
    return (
        (cost if isinstance(cost, Cost) else feature("link.path", cost))
        + feature("link.vague")
        + feature("link.further_steps", path.length - 1)
        + feature("link.turns", turns)
    )
