"""Values that cannot be read as their property's type, and so count in no figure or comparison."""

from functools import cache

from ...grammar.compiler.query import count_unreadable
from ...grammar.meaning.nodes import (
    Aggregate,
    Compare,
    Function,
    Ranking,
    Related,
    Value,
    is_computed,
)
from ...grammar.meaning.questions import Meaning
from ...grammar.meaning.trees import find, walk
from ...kg.errors import QueryError
from ...kg.stores.graph import Graph
from ...kg.view.view import View

_SECONDS = 2.0


class UnreadableValues:
    """Each property is counted once, when an answer first rests on it."""

    def __init__(self, graph: Graph, profile: View) -> None:
        self._graph, self._profile = graph, profile
        self._count = cache(self._counted)

    def left_out_of(self, meaning: Meaning) -> dict[str, int]:
        """For each property that the meaning computes with: how many such values the graph has."""
        return {prop: count for prop in _computed_with(meaning) if (count := self._count(prop))}

    def _counted(self, prop: str) -> int:
        if (sparql := count_unreadable(prop, self._profile)) is None:
            return 0
        try:
            found = self._graph.query(sparql, trusted=True, timeout=_SECONDS)
        except QueryError:
            # The answer stands without the note.
            return 0
        return sum(int(row["count"]["value"]) for row in found.bindings)


def _computed_with(meaning: Meaning) -> list[str]:
    """Those of sums, formulas, rankings and comparisons. A count takes values as they are."""
    users: list[object] = [k for k in find(meaning, Aggregate) if k.function is not Function.COUNT]
    users += [k for k in meaning.columns if is_computed(k)]
    users += [k.measure for k in walk(meaning) if isinstance(k, Ranking | Compare)]
    paths = [value.path for user in users for value in find(user, Value)]
    paths += [
        link.relation
        for link in find(meaning, Related)
        if link.target.ranking or any(isinstance(k, Compare) for k in link.target.conditions)
    ]
    ends = (option.last for path in paths for option in path.options if option.steps)
    return list(dict.fromkeys(step.property for step in ends if not step.inverse))
