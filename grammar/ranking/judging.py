"""Which of a sentence's parses can be readings at all, and in what form."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ...kg.profile.partitions import UNTYPED
from ..compiler.query import compile_meaning
from ..composition.counts import without_empty
from ..composition.phrases import Table
from ..composition.world import World
from ..costs import feature
from ..language.pack import LANGUAGES
from ..meaning.nodes import ANYTHING, IsA, Ranking, Related, Things
from ..meaning.paths import Path, Step
from ..meaning.questions import Meaning
from ..meaning.trees import find, substitute
from ..parsing.chart import Leaf
from ..parsing.open_words import LEFT_OUT
from ..parsing.sentence import Candidate, Parse
from .finishing import finished

_MAX_READINGS = 20
_WITHOUT_CONTENT = ("which", "wh", "be", "have", "do", "of", "prep", "with", "exists", "relative")
_LEADING = ("instead", "prep", "filler", "comma")


def sparql_of(world: World, meaning: Meaning, language: str = LANGUAGES[0]) -> str:
    return compile_meaning(meaning, world.schema, language)


def admissible(parse: Parse) -> list[Candidate]:
    """The cheapest candidates with different meanings, without those that a rule excludes."""
    return Judge(parse).admissible()


class Judge:
    def __init__(self, parse: Parse) -> None:
        self._parse, self._world = parse, parse.composer.world

    def admissible(self) -> list[Candidate]:
        found: dict[object, Candidate] = {}
        for parsed in self._parse.candidates[: 3 * _MAX_READINGS]:
            candidate = self._finished(parsed)
            if candidate is None or len(found) >= _MAX_READINGS:
                continue
            if self._ignores_question_word(candidate) or self._joins_by_value(candidate):
                continue
            if self._leaves_out_too_much(candidate):
                continue

            for variant in self._variants(candidate):
                found.setdefault(variant.table.meaning, variant)
        return list(found.values())

    def _leaves_out_too_much(self, candidate: Candidate) -> bool:
        """What is left of "Which authors are single?" without "single" is no choice to offer."""
        gone = sum(skip.category == LEFT_OUT for skip in self._parse.passed_over(candidate))
        kept = sum(leaf.category not in _WITHOUT_CONTENT for leaf in candidate.item.leaves)
        return bool(gone) and (gone >= kept or candidate.table.describes)

    def _variants(self, candidate: Candidate) -> Iterator[Candidate]:
        yield candidate
        for table, cost in without_empty(self._parse.composer, candidate.table):
            yield replace(
                candidate, item=candidate.item._replace(value=table), extra=candidate.extra + cost
            )
        if self._world.schema.has_gaps_in_types and (lenient := self._admitting_untyped(candidate)):
            # An entity's own values are few, and the class word only says what to expect of them.
            own = _asks_own_values(candidate.table, self._world.schema.profile.mutual)
            cost = feature("untyped.own_values" if own else "untyped.members")
            yield replace(lenient, extra=lenient.extra + cost)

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

    def units(self, candidate: Candidate) -> tuple[list[Leaf], set[str]]:
        """The units in the question, and those that the graph states for its properties."""
        stated = self._world.kinds.units
        words = (*candidate.item.leaves, *self._parse.skipped(candidate))
        if not (typed := [leaf for leaf in words if leaf.category == "unit"]):
            return [], set()
        steps = find(candidate.table.meaning, Step)
        return typed, {stated[step.property] for step in steps if step.property in stated}

    def _finished(self, candidate: Candidate) -> Candidate | None:
        table = finished(self._parse, candidate)
        return replace(candidate, item=candidate.item._replace(value=table)) if table else None

    def _joins_by_value(self, candidate: Candidate) -> bool:
        """Things are not linked by having the same age, unless the question says "the same"."""
        schema = self._world.schema
        last = self._parse.composer.last
        asked_so = candidate.follow_up and last and last.yes_no
        if asked_so or any(
            leaf.category in ("same", "in_common") for leaf in candidate.item.leaves
        ):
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


def _asks_own_values(table: Table, mutual: set[str]) -> bool:
    links = [k for k in table.head.things.conditions if isinstance(k, Related)]
    first = links[0].relation.first if len(links) == 1 else None
    return first is not None and (first.inverse or first.property in mutual)
