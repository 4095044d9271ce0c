"""Which of a sentence's parses is to be believed, if any."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from time import monotonic

from ...kg.errors import QueryError
from ...kg.profile.partitions import UNTYPED
from ...kg.stores.graph import Graph
from ..compiler.query import compile_meaning
from ..composition.phrases import Table
from ..composition.world import World
from ..meaning.nodes import ANYTHING, Aggregate, IsA, Not, Ranking, Related, Things, Value, plain
from ..meaning.paths import Path, Step
from ..meaning.questions import Meaning
from ..meaning.trees import find, substitute, walk
from ..parsing.chart import Leaf
from ..parsing.sentence import Candidate, Parse
from .best_of_each import asks_best_of_each, ranks_a_column
from .conversion import factor, rescaled

_TIE = 0.12
# The senses of a word in a sprawling graph are near-synonyms, each used for some things only.
_WIDE_TIE = 0.75
_MAX_TIES = 4
# A reading's strain is its cost beyond that of plain words in a plain construction.
_PLAIN_COST_PER_WORD = 0.12
_SURE_STRAIN = 0.25
_MAX_STRAIN = 1.95
_STRAIN_PER_WORD = 0.05
_DESCRIBING_STRAIN = 0.9
_PROBE_SECONDS = 3.0
_LEADING = ("instead", "prep", "filler", "comma")


def sparql_of(world: World, meaning: Meaning) -> str:
    return compile_meaning(meaning, world.schema)


class Judge:
    def __init__(self, graph: Graph, parse: Parse) -> None:
        self._graph, self._parse, self._world = graph, parse, parse.composer.world
        self._probed: dict[str, bool] = {}
        self._deadline = monotonic() + _PROBE_SECONDS

    def best(self) -> Candidate | None:
        candidates = [
            candidate
            for candidate in filter(None, map(self._in_stated_units, self._parse.candidates[:12]))
            if not self._ignores_question_word(candidate) and not self._joins_by_value(candidate)
        ]
        # The runner-up to such a reading is only another way to miss the question.
        if not candidates or asks_best_of_each(candidates[0], self._parse):
            return None
        candidates = [
            c
            for c in candidates
            if not ranks_a_column(c.table.meaning) and not asks_best_of_each(c, self._parse)
        ]
        if not candidates:
            return None
        if self._world.schema.is_sprawling:
            return self._best_attested(candidates)
        first = candidates[0]
        tied = [c for c in candidates if c.item.cost < first.item.cost + _TIE][:_MAX_TIES]
        # Results may decide between two senses of a word, but not between two ways to bracket.
        tied = [c for c in tied if _outline(c.table) == _outline(first.table)]
        if len({candidate.table.meaning for candidate in tied}) > 1:
            first = next((c for c in tied if self.has_results(c.table)), first)
        limit = _MAX_STRAIN + _STRAIN_PER_WORD * len(first.item.leaves)
        return first if _is_within(first, limit) else None

    def _best_attested(self, candidates: list[Candidate]) -> Candidate | None:
        """Among thousands of terms, a strained reading that finds nothing is a misreading."""
        first = candidates[0]
        tied = [c for c in candidates if c.item.cost < first.item.cost + _WIDE_TIE]
        if first.table.yes_no:
            tied = [c for c in tied if _outline(c.table) == _outline(first.table)]
        tied = [c for c in tied if _is_within(c, 0.85 * _MAX_STRAIN)]
        lenient = [self._admitting_untyped(candidate) for candidate in tied]
        # An entity's own values are few, and the class word only says what to expect of them.
        eager = [
            loose if loose and _asks_own_values(strict.table) else strict
            for strict, loose in zip(tied, lenient, strict=True)
        ]
        for candidate in (*eager, *filter(None, lenient)):
            if self.has_results(candidate.table):
                return candidate
        return first if _is_within(first, 1.0 if first.table.yes_no else _SURE_STRAIN) else None

    def _admitting_untyped(self, candidate: Candidate) -> Candidate | None:
        """What has a director is a film, as far as types are stated at all."""
        table = candidate.table
        things = table.head.things
        for part in find(things, Things):
            steps = [k.relation.first for k in part.conditions if isinstance(k, Related)]
            for kind in (k for k in part.conditions if isinstance(k, IsA)):
                sorts = self._world.schema.members_of_any(kind.classes)
                shares = [self._world.paths.typicality(step, sorts) for step in steps]
                if any(share is None or share > 0.3 for share in shares):
                    things = substitute(things, kind, IsA((*kind.classes, UNTYPED)))
        if things == table.head.things or table.yes_no:
            return None
        return _about(candidate, things)

    def has_results(self, table: Table) -> bool:
        if table.aggregates and not table.grouped:
            table = replace(table, columns=(plain(table.columns[0]),))
        if not table.yes_no:
            table = replace(table, order=(), limit=1)
        sparql = sparql_of(self._world, table.meaning)
        if sparql not in self._probed:
            self._probed[sparql] = self._finds_any(sparql)
        return self._probed[sparql]

    def _finds_any(self, sparql: str) -> bool:
        if (seconds := self._deadline - monotonic()) <= 0:
            return False
        try:
            result = self._graph.query(sparql, trusted=True, timeout=seconds)
        except QueryError:
            # The query that is chosen runs again, and its error is reported then.
            return False
        return bool(result.boolean or result.bindings)

    def units(self, candidate: Candidate) -> tuple[list[Leaf], set[str]]:
        """The units in the question, and those that the graph states for its properties."""
        stated = self._world.kinds.units
        words = (*candidate.item.leaves, *self._parse.skipped(candidate))
        if not (typed := [leaf for leaf in words if leaf.category == "unit"]):
            return [], set()
        steps = find(candidate.table.meaning, Step)
        return typed, {stated[step.property] for step in steps if step.property in stated}

    def _in_stated_units(self, candidate: Candidate) -> Candidate | None:
        """A number in the question is converted. An answer is not, so none is given in miles."""
        for prop, scale in self._world.kinds.scales.items():
            # Asked of a "cost in millions", five million is five.
            things = rescaled(candidate.table.head.things, prop, 1 / Decimal(scale), scale // 10)
            candidate = _about(candidate, things)
        typed, stated = self.units(candidate)
        if not stated or not stated.isdisjoint(leaf.value for leaf in typed):
            return candidate
        table, units = candidate.table, self._world.kinds.units
        for step in dict.fromkeys(find(table.head.things, Step)):
            by = factor(typed[0].value, units.get(step.property, ""))
            if by and len({leaf.value for leaf in typed}) == 1:
                things = rescaled(table.head.things, step.property, by)
                if things != table.head.things:
                    return _about(candidate, things)
        return None

    def _joins_by_value(self, candidate: Candidate) -> bool:
        """Things are not linked by having the same age, unless the question says "the same"."""
        schema = self._world.schema
        if any(leaf.category == "same" for leaf in candidate.item.leaves):
            return False
        links = find(candidate.table.meaning, Related)
        for things in find(candidate.table.meaning, Things):
            owners = [
                k
                for k in things.conditions
                if isinstance(k, Related) and not schema.domain(k.relation) & schema.nodes
            ]
            if len(owners) > 1 and any(
                k.target == ANYTHING and k.relation.length == 1 for k in owners
            ):
                return True
        paths = [path for link in links for path in link.relation.options]
        for step, onward in (pair for path in paths for pair in pairwise(path.steps)):
            if onward.inverse and not schema.range(Path.of(step)) & schema.nodes:
                return True
        return any(
            isinstance(back, Related) and back.relation.first == link.relation.last.reversed()
            for link in find(candidate.table.head.things, Related)
            if not schema.range(link.relation) & schema.nodes and not find(link, Ranking)
            for back in link.target.conditions
        )

    def _ignores_question_word(self, candidate: Candidate) -> bool:
        """A sentence that opens with "which" or "list" does not want a yes or a no."""
        if not candidate.table.yes_no:
            return False
        first = min(leaf.start for leaf in candidate.item.leaves)
        for leaf in sorted(self._parse.scan.leaves, key=lambda leaf: leaf.start):
            if leaf.start <= first and leaf.category in ("which", "wh", "how_many", "how"):
                return True
            if leaf.start == 0 and leaf.category == "request":
                return candidate.item.leaves[0].category not in ("be", "do", "have", "exists")
            if leaf.start == first and leaf.category in _LEADING:
                first = leaf.end
        return False


def _about(candidate: Candidate, things: Things) -> Candidate:
    table = replace(candidate.table, head=replace(candidate.table.head, things=things))
    return replace(candidate, item=candidate.item._replace(value=table))


def _is_within(candidate: Candidate, limit: float) -> bool:
    """The harder the words had to be forced, the likelier it is that they were misread."""
    leaves = candidate.item.leaves
    if candidate.table.describes:
        limit = _DESCRIBING_STRAIN + sum(leaf.cost for leaf in leaves)
    return candidate.item.cost - _PLAIN_COST_PER_WORD * len(leaves) < limit


def _asks_own_values(table: Table) -> bool:
    links = [k for k in table.head.things.conditions if isinstance(k, Related)]
    return len(links) == 1 and links[0].relation.first.inverse


def _outline(table: Table) -> list[type]:
    nodes = walk(table.meaning)
    return [
        type(node) for node in nodes if isinstance(node, Things | Ranking | Not | Value | Aggregate)
    ]
