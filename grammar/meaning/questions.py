"""What a question asks about a set of things. These are the roots of meaning trees."""

from dataclasses import dataclass

from .nodes import ITSELF, Aggregate, Compare, Expression, Ranking, Summary, Things
from .trees import rewrite


@dataclass(frozen=True, slots=True)
class Order:
    column: Expression
    descending: bool = False


@dataclass(frozen=True, slots=True)
class Rows:
    """A row for each thing. Columns that start along the same path meet in the same node."""

    things: Things
    columns: tuple[Expression, ...] = (ITSELF,)
    order: tuple[Order, ...] = ()
    limit: int | None = None


@dataclass(frozen=True, slots=True)
class Totals:
    """One row, whose aggregates run over all the things together."""

    things: Things
    columns: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Groups:
    """A row for each combination of keys, whose aggregates run over the things that have it."""

    things: Things
    keys: tuple[Expression, ...]
    figures: tuple[Expression, ...]
    # Tests and a ranking of the groups, by figures that need not be shown.
    tests: tuple[Compare, ...] = ()
    ranking: Ranking | None = None
    order: tuple[Order, ...] = ()
    limit: int | None = None

    @property
    def columns(self) -> tuple[Expression, ...]:
        return self.keys + self.figures


@dataclass(frozen=True, slots=True)
class _NoColumns:
    things: Things

    @property
    def columns(self) -> tuple[Expression, ...]:
        return ()


@dataclass(frozen=True, slots=True)
class Whether(_NoColumns):
    """Whether there are any such things."""


@dataclass(frozen=True, slots=True)
class About(_NoColumns):
    """All that the graph states about the things, as a row for each property and value."""


@dataclass(frozen=True, slots=True)
class WhetherAll(Whether):
    """Whether there are such things, and all of them are among `claim`."""

    claim: Things


@dataclass(frozen=True, slots=True)
class InCommon(_NoColumns):
    """The properties and values that the things share with the others."""

    others: Things


Meaning = Rows | Totals | Groups | Whether | About | InCommon


def over_all(things: Things, figure: Expression) -> Expression:
    """The figure with each of its aggregates said to run over all the things."""

    def closed(node: object) -> Summary | None:
        if isinstance(node, Aggregate):
            return Summary(things, node)
        return node if isinstance(node, Summary) else None

    return rewrite(figure, closed)
