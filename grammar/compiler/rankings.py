"""The best among rivals: of all, or of each group."""

import re
from dataclasses import replace

from ..meaning.nodes import Function, Ranking
from .expressions import Expressions
from .scope import Scope
from .writer import Lines, Writer, block, filters, subselect

_MOST_OUTSIDERS = 2_000
_SPARE_ROOM = 500
_VARIABLE_OR_TEXT = re.compile(r'\?\w+|"(?:[^"\\]|\\.)*"|<[^<>"\s]*>')


def best(
    expressions: Expressions,
    writer: Writer,
    rivals: Scope,
    ranking: Ranking,
    winners: Scope,
    kept: tuple[str, ...] = (),
    *,
    is_single: bool = False,
    outsiders: int | None = None,
) -> None:
    """Adds to `winners` a subquery for the best of `rivals`, with the groups that they won in.

    `kept` are the variables that tell rivals apart, if the scope's node does not. With
    `is_single`, no rival has two values of the measure. `outsiders` is how many other things
    have a value, if the rivals are a large class and their one line says so.
    """
    ranked = " ".join(kept or (rivals.node,))
    groups = []
    for group in ranking.per:
        groups.append(expressions.shown(rivals, group))
        winners.won_in[group] = replace(
            expressions.value(rivals, group), text=groups[-1], guards=()
        )
    rivals.skips_zero = ranking.highest and ranking.measure.function is Function.COUNT
    measure = expressions.key(rivals, expressions.value(rivals, ranking.measure))
    key = rivals.bind(writer, measure.text, "measure")
    lines, per = rivals.lines + filters(measure.guards), " ".join(groups)
    selected = " ".join(dict.fromkeys([*ranked.split(), *groups]))
    function = "MAX" if ranking.highest else "MIN"
    direction = "DESC" if ranking.highest else "ASC"
    contenders = lines
    if outsiders and outsiders <= _MOST_OUTSIDERS and is_single and not groups:
        # Sorting is quick, and checking each thing's class is not: so only the first are checked.
        # There is room to spare, for a query that is kept while the data grows.
        room = (ranking.count or 1) + 2 * outsiders + _SPARE_ROOM
        first = subselect("*", lines[1:], f"ORDER BY {direction}({key}) LIMIT {room:d}")
        contenders = [*first, f"FILTER EXISTS {{ {lines[0]} }}"]
    if ranking.count is None:
        top = writer.variable("best")
        bound = subselect(
            f"{per} ({function}({key}) AS {top})".strip(), contenders, per and f"GROUP BY {per}"
        )
        bound = _apart(writer, bound, ranked.split(), groups)
        # Oxigraph would run a plain group once for each group of rivals.
        rivalling = subselect("*", lines) if groups else block("", lines)
        tied = [*bound, *rivalling, f"FILTER({key} = {top})"]
        winners.lines += subselect(f"DISTINCT {selected}", tied)
    elif groups:
        winners.lines += _first_of_each(writer, lines, key, selected, per, ranking)
    else:
        closing = f"ORDER BY {direction}({key})"
        if not is_single:
            closing = f"GROUP BY {ranked} ORDER BY {direction}({function}({key}))"
        # Pages of one ranking need a fixed order of ties, which is slow to establish.
        paging = f" {ranked} LIMIT {ranking.count:d} OFFSET {ranking.skip:d}"
        closing += paging if ranking.skip else f" LIMIT {ranking.count:d}"
        lines = lines if ranking.skip else contenders
        winners.lines += subselect("DISTINCT " * is_single + ranked, lines, closing)


def _first_of_each(
    writer: Writer, lines: Lines, key: str, selected: str, per: str, ranking: Ranking
) -> Lines:
    """SPARQL has no limit by group. A place is the number that do better, so ties share it."""
    assert ranking.count is not None
    function, better = ("MAX", ">") if ranking.highest else ("MIN", "<")
    own, other = writer.variable("own"), writer.variable("other")
    closing = f"GROUP BY {selected}"
    rivals = subselect(f"{per} ({function}({key}) AS {other})", lines, closing)
    pairs = [
        *subselect(f"{selected} ({function}({key}) AS {own})", lines, closing),
        *_apart(writer, rivals, selected.split(), per.split()),
    ]
    ahead = f"SUM(IF({other} {better} {own}, 1, 0))"
    tests = [f"{ahead} < {ranking.skip + ranking.count:d}"]
    tests += [f"{ahead} >= {ranking.skip:d}"] if ranking.skip else []
    return subselect(selected, pairs, f"{closing} HAVING({' && '.join(tests)})")


def _apart(writer: Writer, lines: Lines, ranked: list[str], kept: list[str]) -> Lines:
    """The rivals under names of their own. Virtuoso ties a subquery to its namesakes outside."""
    names = {one: writer.variable("rival") for one in ranked if one not in kept}
    return [_VARIABLE_OR_TEXT.sub(lambda it: names.get(it[0], it[0]), line) for line in lines]
