"""A whole query: its form, columns, order and limit."""

from dataclasses import dataclass, field, replace

from ...kg.rdf.terms import RDF_TYPE, XSD, Iri, Literal, write_term
from ...kg.view.view import AS_STORED, VIEW, View
from ..meaning.nodes import (
    COUNT,
    ITSELF,
    Aggregate,
    Compare,
    Expression,
    Function,
    Not,
    Operator,
    Ranking,
    Summary,
    Things,
    Value,
    Where,
    aggregates,
)
from ..meaning.paths import Path, Step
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
    over_all,
)
from ..meaning.trees import find
from ..schema.sorts import Schema
from ..schema.typecheck import Type, type_of_path
from ..schema.values import value_type
from .rankings import best
from .scope import Scope, moves, values_in
from .sets import Sets
from .values import readable
from .viewing import as_queried
from .writer import Lines, Writer, block, filters, optional, subselect, union

_MOST_LISTED = 40


def compile_meaning(meaning: Meaning, schema: Schema, language: str = "en") -> str:
    """Of a text that the graph has in several languages, the one in `language` is asked for."""
    writer = Writer(schema.profile)
    sets = Sets(schema, writer, language)
    match meaning := as_queried(meaning, schema.profile):
        case WhetherAll(things, claim):
            failing = Summary(Things((*things.as_conditions, Not(claim))), COUNT)
            none = Compare(failing, Operator.EQUAL, Literal("0", XSD + "integer"))
            body = block("ASK", sets.scope(Things((*things.as_conditions, none)), ()).lines)
        case InCommon(things, others):
            body = _about(sets, things, others)
        case Whether(things):
            body = block("ASK", sets.scope(things, ()).lines)
        case About(things):
            body = _about(sets, things)
        case Totals():
            body = _totals(sets, meaning)
        case Groups():
            body = _groups(sets, meaning)
        case Rows():
            body = _rows(sets, meaning)
    return "\n".join(writer.prologue() + body)


def count_unreadable(prop: str, profile: View) -> str | None:
    """A query for how many of the property's values every figure and comparison leaves out."""
    is_valued = prop in profile.properties and profile.properties[prop].datatypes
    if not is_valued or not (tests := readable("?value", value_type(profile, prop))):
        return None
    writer = Writer(profile)
    lines = writer.step("?thing", Step(prop), "?value")
    lines.append(f"FILTER(COALESCE(IF({' && '.join(tests)}, 0, 1), 1) = 1)")
    return "\n".join(writer.prologue() + block("SELECT (COUNT(*) AS ?count) WHERE", lines))


def _about(sets: Sets, *each: Things) -> Lines:
    """The properties and values that each of the sets has."""
    prop, value = sets.writer.variable("property"), sets.writer.variable("value")
    parts = [_facts(sets, things, prop, value) for things in each]
    lines = parts[0] if len(parts) == 1 else [line for part in parts for line in block("", part)]
    return block(f"SELECT DISTINCT {prop} {value} WHERE", lines, f"ORDER BY {prop}")


def _facts(sets: Sets, things: Things, prop: str, value: str) -> Lines:
    scope = sets.scope(things, (Value(Path.along(RDF_TYPE)),))
    view, writer = sets.schema.profile, sets.writer
    derived = [iri for iri in view.definitions if iri in view.properties and view.is_shown(iri)]
    stated = [f"{scope.node} {prop} {value} ."]
    if len(replaced := sorted(view.plumbing & view.properties.keys())) > _MOST_LISTED:
        # Too many to list, as a Wikibase's statements are. Their nodes' classes tell them.
        kinds = ", ".join(map(writer.iri, sorted(view.plumbing & view.classes.keys())))
        stated.append(f"FILTER NOT EXISTS {{ {value} a ?kind FILTER(?kind IN ({kinds})) }}")
        replaced = []
    if hidden := [iri for iri in (*replaced, *derived) if not iri.startswith(VIEW)]:
        stated.append(f"FILTER({prop} NOT IN ({', '.join(map(writer.iri, hidden))}))")
    branches = [scope.lines + stated]
    for iri in derived:
        step = Step(iri + AS_STORED * (iri in view.as_stored))
        name = f"BIND({write_term(Iri(iri))} AS {prop})"
        branches.append([*scope.lines, *writer.step(scope.node, step, value), name])
    return union(branches)


def _totals(sets: Sets, totals: Totals) -> Lines:

    scope = Scope("", is_lenient=True)
    shown = [sets.expressions.shown(scope, over_all(totals.things, c)) for c in totals.columns]
    if len(shown) == 1 and scope.lines[-1] == "}" and isinstance(totals.columns[0], Aggregate):
        return [line.removeprefix("  ") for line in scope.lines[1:-1]]
    return block(f"SELECT {' '.join(dict.fromkeys(shown))} WHERE", scope.lines)


def _groups(sets: Sets, groups: Groups) -> Lines:
    expressions = sets.expressions
    members = sets.scope(groups.things, (ITSELF,))
    keys = [_column(sets, members, key) for key in groups.keys]
    scope = Scope(members.node, members.type, members=members, keys=tuple(dict.fromkeys(keys)))
    for key, variable in zip(groups.keys, keys, strict=True):
        scope.known[scope.node, key] = replace(
            expressions.value(members, key), text=variable, guards=()
        )
    if COUNT in groups.figures:
        expressions.value(scope, COUNT)
    else:
        scope.lines += subselect(f"DISTINCT {' '.join(scope.keys)}", members.lines)
    for test in groups.tests:
        scope.lines += filters(expressions.comparison(scope, test))
    if groups.ranking:
        winners = Scope(scope.node)
        best(expressions, sets.writer, scope.copy(), groups.ranking, winners, scope.keys)
        scope.lines += winners.lines
    scope.is_lenient = len(groups.figures) > 1
    shown = [*keys, *(expressions.shown(scope, figure) for figure in groups.figures)]
    order = groups.order or _best_first(groups.ranking)
    return _selected(sets, scope, shown, order, groups.limit)


def _best_first(ranking: Ranking | None) -> tuple[Order, ...]:
    if ranking is None or ranking.count in (None, 1):
        return ()
    return (*map(Order, ranking.per), Order(ranking.measure, ranking.highest))


def _rows(sets: Sets, rows: Rows) -> Lines:
    top, order = rows.things.ranking, rows.order or _best_first(rows.things.ranking)
    wanted = (*rows.columns, *(one.column for one in order))
    scope = sets.scope(rows.things, wanted)
    is_whole = top and top.count and not (top.per or top.skip or rows.order or rows.limit)
    if is_whole and rows.columns == (ITSELF,):
        # The ranking's own subquery gives the rows, best first.
        return [line.removeprefix("  ") for line in scope.lines[1:-1]]
    # One missing value must not hide the rest of a row.
    scope.is_lenient = sum(column != ITSELF for column in rows.columns) > 1
    for key, won in scope.won_in.items():
        # Columns that go on from the group's key are about the group that the thing won in.
        if isinstance(key, Value) and [*moves(key.path)] == [key.path] and won.is_stored:
            scope.stops[scope.node, key.path] = won.text
    tree = _Stop()
    for column in (column for column in rows.columns if column not in scope.won_in):
        for path in values_in(column):
            tree.add(path, _picking(path) if scope.is_lenient else len([*moves(path)]))
    for column in (one.column for one in order if one.column not in scope.won_in):
        for path in values_in(column):
            tree.add(path, 0)
    scope.lines += tree.lines(sets, scope, scope.node, scope.type)
    shown, is_lenient, figures = [], scope.is_lenient, sum(map(aggregates, rows.columns))
    for column in rows.columns:
        # A table with one figure is about the things that have it.
        scope.is_lenient = is_lenient and not (aggregates(column) and figures == 1)
        shown.append(_column(sets, scope, column))
    return _selected(sets, scope, shown, order, rows.limit)


def _picking(path: Path) -> int:
    """How many moves pick out rows, as a step backwards or a condition does."""
    picks = [find(move, Where) or any(step.inverse for step in move.steps) for move in moves(path)]
    return max((at + 1 for at, does in enumerate(picks) if does), default=0)


def _column(sets: Sets, scope: Scope, column: Expression) -> str:
    won = scope.won_in.get(column)
    return won.text if won else sets.expressions.shown(scope, column)


def _selected(
    sets: Sets, scope: Scope, shown: list[str], order: tuple[Order, ...], limit: int | None
) -> Lines:
    """A row with no value to sort by stays, and comes last."""
    closing = ["ORDER BY"] if order else []
    scope.is_lenient = True
    for one in order:
        value = scope.won_in.get(one.column) or sets.expressions.value(scope, one.column)
        key = sets.expressions.key(scope, value)
        text, is_optional = key.text, one.column.function is not Function.COUNT
        if is_optional:
            guards = " && ".join(dict.fromkeys(key.guards)) or f"isLiteral({key.text})"
            closing.append(f"DESC(IF({guards}, 1, 0))")
            text = f"IF({guards}, {text}, 0)" if key.guards else text
        closing.append(f"{'DESC' if one.descending else 'ASC'}({text})")
    if limit is not None:
        closing.append(f"LIMIT {limit:d}")
    opening = f"SELECT DISTINCT {' '.join(dict.fromkeys(shown))} WHERE"
    return block(opening, scope.lines, " ".join(closing))


@dataclass
class _Stop:
    """The paths of a table's columns, as a tree of their moves."""

    onward: dict[Path, "_Stop"] = field(default_factory=dict)
    is_required: bool = False

    def add(self, path: Path, required: int) -> None:
        """A row must have the first `required` moves."""
        stop = self
        for at, move in enumerate(moves(path)):
            stop = stop.onward.setdefault(move, _Stop())
            stop.is_required |= at < required

    def lines(self, sets: Sets, scope: Scope, node: str, own: Type) -> Lines:
        required: Lines = []
        others: Lines = []
        for move, stop in self.onward.items():
            known = scope.stops.get((node, move))
            end, lines = (known, []) if known else sets.reach(node, own, move)
            scope.stops[node, move] = end
            lines += stop.lines(sets, scope, end, type_of_path(sets.schema, move, own))
            if stop.is_required or known:
                required += lines
            else:
                others += optional(lines)
        return required + others
