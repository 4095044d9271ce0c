"""What a meaning means, worked out by brute force over plain triples.

It shares nothing with the compiler but the nodes. The kind of each property is given, not guessed.
"""

import operator
import re
from collections import defaultdict
from datetime import date
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from lexygen.grammar.meaning import nodes as n
from lexygen.grammar.meaning import questions as q
from lexygen.grammar.meaning.paths import Path, Repeat, Step
from lexygen.kg.rdf.terms import RDF_TYPE, XSD, Literal

TESTS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
METRES = {"unit_metre": 1, "unit_kilometre": 1000, "unit_foot": Fraction("0.3048")}
_DATE = re.compile(
    r"(-?\d+)(?:-(\d\d))?(?:-(\d\d))?(?:T(\d\d):(\d\d):(\d\d))?(?:Z|([-+])(\d\d):(\d\d))?"
)
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_DAYS_IN_400_YEARS = 146_097


class UndeterminedError(Exception):
    """A limit cuts through a tie, so several results are right."""


class Datum(NamedTuple):
    """A node or a value. `term` is what the graph holds; `value` is None if that is ill-formed."""

    kind: str
    value: object
    term: object = None


class Time(NamedTuple):
    seconds: int
    year: int
    month: int
    day: int

    @property
    def days(self):
        cycles, year = divmod(self.year - 1, 400)
        return date(year + 1, self.month, self.day).toordinal() + cycles * _DAYS_IN_400_YEARS


def read(kind, term):
    text, value = getattr(term, "value", ""), None
    if kind == "node" or kind == "text":
        value = text if isinstance(term, Literal) else term
    elif not isinstance(term, Literal):
        pass
    elif kind in ("number", "year") and re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", text):
        value = Fraction(text)
    elif kind == "flag":
        return Datum(kind, text.lower() in ("true", "1"))
    elif kind == "date" and (parts := _DATE.fullmatch(text)):
        year, month, day = (int(part or 1) for part in parts.groups()[:3])
        hours, minutes, seconds = (int(part or 0) for part in parts.groups()[3:6])
        offset = int(f"{parts[7]}1") * (60 * int(parts[8]) + int(parts[9])) if parts[7] else 0
        minutes += 60 * (24 * Time(0, year, month, day).days + hours) - offset
        value = Time(60 * minutes + seconds, year, month, day)
    elif kind == "duration" and (parts := _DURATION.fullmatch(text)):
        amounts = zip(parts.groups()[1:], (86_400, 3_600, 60, 1), strict=True)
        value = int(f"{parts[1]}1") * sum(Fraction(part or 0) * size for part, size in amounts)
    return Datum(kind, value, term)


class Interpreter:
    def __init__(self, triples, kinds, subclasses, language):
        self._subclasses, self._language = subclasses, language
        self._links = defaultdict(list)
        self._universe = {}
        for subject, prop, value in triples:
            start, end = read("node", subject), read(kinds.get(prop, "node"), value)
            self._links[start, Step(prop)].append(end)
            self._links[end, Step(prop, True)].append(start)
            self._universe |= {start: None, end: None}
        self.members, self._winners = cache(self._members), cache(self._find_winners)

    def answer(self, meaning):
        """A yes or a no, or the rows in no order."""
        things = meaning.things
        if isinstance(meaning, q.Whether):
            return bool(self.members(things))
        if isinstance(meaning, q.Totals):
            row = [self._over(column, self._starts(things)) for column in meaning.columns]
            return [tuple(row)] if any(row) else []
        return self._groups(meaning) if isinstance(meaning, q.Groups) else self._rows(meaning)

    # Sets

    def _members(self, things):
        if things.ranking:
            return list(dict.fromkeys(thing for thing, _ in self._winners(things)))
        return [t for t in self._universe if t.kind == "node" and self._is_in(t, things)]

    def _is_in(self, thing, things):
        if things.ranking:
            return thing in self.members(things)
        return all(self._holds(thing, condition) for condition in things.conditions)

    def _holds(self, thing, condition):
        match condition:
            case n.IsA(classes):
                wanted = {sub for c in classes for sub in (c, *self._subclasses.get(c, ()))}
                return any(t.term.value in wanted for t in self._links[thing, Step(RDF_TYPE)])
            case n.OneOf(terms):
                return any(thing == read(thing.kind, term) for term in terms)
            case n.Among(things):
                return self._is_in(thing, things)
            case n.Not(things):
                return not self._is_in(thing, things)
            case n.AnyOf(options):
                return any(self._is_in(thing, option) for option in options)
            case n.Contains(text, position):
                edges = (
                    "^" * (position in ("start", "whole")),
                    "$" * (position in ("end", "whole")),
                )
                return bool(re.search(re.escape(text).join(edges), str(thing.value), re.I))
            case n.Compare(left, sign, right):
                pairs = self._together((left, right), thing, {})
                return any(_stands(a, sign, b, right) for (a, b), _ in pairs)
        ends, target = self._walk(thing, condition.relation), condition.target
        fitting = [end for end in ends if self._is_in(end, target)]
        if isinstance(condition, n.RelatedToAll) and len(fitting) < len(self.members(target)):
            return False
        return bool(fitting) and (fitting == ends or not isinstance(condition, n.RelatedOnlyTo))

    def _walk(self, start, path):
        reached = []
        for legs in path.sequences:
            here = [start]
            for leg in legs:
                here = [end for node in here for end in self._take(node, leg)]
            reached += here
        return list(dict.fromkeys(reached))

    def _take(self, node, leg):
        if isinstance(leg, Step):
            return self._links[node, leg]
        if isinstance(leg, Repeat):
            found = self._walk(node, leg.path)
            for known in found:
                found += [end for end in self._walk(known, leg.path) if end not in found]
            return found
        return [node] if self._is_in(node, leg.things) else []

    def _find_winners(self, things):
        """Each with the keys of the group that it won in."""
        ranking, scores = things.ranking, defaultdict(dict)
        for thing in self.members(things.ranked(None)):
            for (*keys, score), _ in self._together((*ranking.per, ranking.measure), thing, {}):
                scores[tuple(keys)].setdefault(thing, []).append(score)
        return [(t, keys) for keys, own in scores.items() for t in _best(own, ranking)]

    # Expressions. `seen` maps each trail of moves from the thing to its end in this row.

    def _together(self, expressions, thing, seen, trail=()):
        if not expressions:
            yield (), seen
            return
        for value, more in self._values(expressions[0], thing, seen, trail):
            for rest, most in self._together(expressions[1:], thing, more, trail):
                yield (value, *rest), most

    def _follow(self, thing, path, seen, trail):
        """Yields each end, with the node that holds it."""
        moves = _moves(path)
        if not moves:
            yield thing, thing, seen
            return
        trail = (*trail, moves[0])
        for end in filter(None, [seen[trail]] if trail in seen else self._ends(thing, moves[0])):
            more = {**seen, trail: end}
            if len(moves) == 1:
                yield end, thing, more
            else:
                yield from self._follow(end, path.after(1), more, trail)

    def _ends(self, thing, move):
        ends = self._walk(thing, move)
        if move.steps and not move.is_choice and len(move.legs) == 1:
            return self._in_one_language(ends)
        return ends

    def _in_one_language(self, texts):
        def preference(text):
            tag = text.term.language.lower()
            return tag.split("-")[0] != self._language, tag.split("-")[0] != "en", tag

        tagged = [text for text in texts if getattr(text.term, "language", None)]
        least = min(map(preference, tagged), default=None)
        return [text for text in texts if text not in tagged or preference(text) == least]

    def _values(self, expression, thing, seen, trail=()):
        match expression:
            case Literal(_, datatype):
                kind = {"gYear": "year", "date": "date", "duration": "duration"}
                yield read(kind.get(datatype.removeprefix(XSD), "number"), expression), seen
            case n.Value(path):
                yield from ((end, more) for end, _, more in self._follow(thing, path, seen, trail))
            case n.At(way, of):
                for end, _, more in self._follow(thing, way, seen, trail):
                    yield from self._values(of, end, more, (*trail, *_moves(way)))
            case n.Aggregate() | n.Summary():
                if figure := self._over(expression, [(thing, {})]):
                    yield figure, seen
            case n.Elapsed(_, start, end, True):
                ends = [value for value, _ in self._values(end, thing, {})] or [None]
                for first, more in self._values(start, thing, seen, trail):
                    made = (_computed(expression, (first, *filter(None, [last]))) for last in ends)
                    yield from ((value, more) for value in made if value)
            case _:
                for parts, more in self._together(_operands(expression), thing, seen, trail):
                    if value := _computed(expression, parts):
                        yield value, more

    def _starts(self, things):
        return [(thing, {}) for thing in self.members(things)]

    def _over(self, figure, starts):
        """One value for all the starts, each a thing with what its row has fixed."""
        if isinstance(figure, Literal):
            return next(self._values(figure, None, {}))[0]
        if isinstance(figure, n.Summary):
            return self._over(figure.figure, self._starts(figure.things))
        if not isinstance(figure, n.Aggregate):
            parts = [self._over(part, starts) for part in _operands(figure)]
            return _computed(figure, parts) if all(parts) else None
        occurrences = {}
        for thing, seen in starts:
            for value, more in self._values(figure.of, thing, seen):
                occurrences[(*self._holders(figure.of, thing, more), value)] = value
        values = list(occurrences.values())
        if figure.function == "count":
            return Datum("number", len({*values}))
        if not (values := [value for value in values if value.value is not None]):
            return None
        if figure.function in ("min", "max"):
            return {"min": min, "max": max}[figure.function](values, key=_key)
        total = sum(value.value for value in values)
        return Datum(
            values[0].kind, Fraction(total, len(values) if figure.function == "avg" else 1)
        )

    def _holders(self, expression, thing, seen, trail=()):
        match expression:
            case n.Value(path):
                return next(self._follow(thing, path, seen, trail))[:2]
            case n.At(way, of):
                end, holder, _ = next(self._follow(thing, way, seen, trail))
                return end, holder, *self._holders(of, end, seen, (*trail, *_moves(way)))
            case n.Aggregate():
                return (thing,)
            case n.Summary() | Literal():
                return ()
        return tuple(
            h for part in _operands(expression) for h in self._holders(part, thing, seen, trail)
        )

    # Tables

    def _rows(self, rows):
        things, found = rows.things, []
        is_lenient = sum(column != n.ITSELF for column in rows.columns) > 1
        per = things.ranking.per if things.ranking else ()
        for thing, keys in self._winners(things) if per else self._starts(things):
            partial = [((), {})]
            for column in rows.columns:
                if column in per:
                    partial = [((*row, keys[per.index(column)]), seen) for row, seen in partial]
                    continue
                is_sole_figure = [*filter(n.aggregates, rows.columns)] == [column]
                partial = [
                    ((*row, value), more)
                    for row, seen in partial
                    for value, more in self._cells(column, thing, seen, is_lenient)
                    if value or not is_sole_figure
                ]
            found += [row for row, _ in partial]
        return found

    def _cells(self, column, thing, seen, is_lenient):
        """In a table of several values, one that is missing leaves its cell empty."""
        choices = [seen]
        for path in _paths(column):
            choices = [m for known in choices for m in self._fix(thing, path, known, is_lenient)]
        for fixed in choices:
            yield from list(self._values(column, thing, fixed)) or [(None, fixed)] * is_lenient

    def _fix(self, node, path, seen, is_lenient, trail=()):
        moves = _moves(path)
        if not moves:
            return [seen]
        picks_rows = any(
            not isinstance(leg, Step | Repeat) for legs in path.sequences for leg in legs
        )
        is_optional = is_lenient and not picks_rows and not any(step.inverse for step in path.steps)
        trail = (*trail, moves[0])
        ends = [seen[trail]] if trail in seen else self._ends(node, moves[0])
        if not any(ends):
            return [{**seen, trail: None}] * is_optional
        rest = path.after(1) if len(moves) > 1 else Path.of()
        fixed = ((end, {**seen, trail: end}) for end in ends)
        return [
            most for end, more in fixed for most in self._fix(end, rest, more, is_lenient, trail)
        ]

    def _groups(self, groups):
        starts = defaultdict(list)
        for thing in self.members(groups.things):
            for keys, seen in self._together(groups.keys, thing, {}):
                starts[keys].append((thing, seen))
        for test in groups.tests:
            limit = self._over(test.value, [])
            figures = {keys: self._over(test.measure, own) for keys, own in starts.items()}
            passing = (k for k, f in figures.items() if f and _stands(f, test.operator, limit))
            starts = {keys: starts[keys] for keys in passing}
        if groups.ranking:
            figures = {k: self._over(groups.ranking.measure, own) for k, own in starts.items()}
            scores = {keys: [figure] for keys, figure in figures.items() if figure}
            starts = {keys: starts[keys] for keys in _best(scores, groups.ranking)}
        rows = [(*k, *(self._over(f, own) for f in groups.figures)) for k, own in starts.items()]
        return [row for row in rows if len(groups.figures) != 1 or row[-1]]


def _moves(path):
    if path.is_choice:
        return [path]
    return [] if not path.legs else [path.start(1), *_moves(path.after(1))]


def _paths(expression):
    if isinstance(expression, n.Value):
        return [expression.path]
    if isinstance(expression, n.Aggregate | n.Summary | Literal):
        return []
    return [path for part in _operands(expression) for path in _paths(part)]


def _operands(expression):
    """Those without which it has no value."""
    names = ("left", "right", "of", "start", "end")[: 4 if getattr(expression, "ongoing", 0) else 5]
    return tuple(filter(None, (getattr(expression, name, None) for name in names)))


def _key(datum):
    return datum.value.seconds if datum.kind == "date" else datum.value


def _year(datum):
    return datum.value.year if datum.kind == "date" else datum.value


def _stands(left, sign, right, asked=None):
    if left.value is None or right.value is None:
        return False
    if left.kind != right.kind:
        sides = _year(left), _year(right)
    elif left.kind == "date" and isinstance(asked, Literal):
        sides = left.value.days, right.value.days
    else:
        sides = _key(left), _key(right)
    return getattr(operator, TESTS[sign])(*sides)


def _best(scores, ranking):
    sign = 1 if ranking.highest else -1
    # The most is sought among those that have any.
    lowest = 0 if ranking.highest and ranking.measure.function == "count" else None
    readable = {
        t: [_key(s) for s in own if s.value not in (None, lowest)] for t, own in scores.items()
    }
    best = {thing: max(sign * score for score in own) for thing, own in readable.items() if own}
    places = {thing: sum(other > own for other in best.values()) for thing, own in best.items()}
    first, end = ranking.skip, ranking.skip + (ranking.count or 1)
    if ranking.count and not ranking.per:
        ordered = sorted(best.values(), reverse=True)
        if any(0 < cut < len(ordered) and ordered[cut - 1] == ordered[cut] for cut in (first, end)):
            raise UndeterminedError
    return [thing for thing, place in places.items() if first <= place < end]


def _computed(expression, parts):
    if any(part.value is None for part in parts):
        return None
    first = parts[0].value
    match expression:
        case n.Converted(_, stated, wanted):
            return Datum("number", first * METRES[stated] / METRES[wanted])
        case n.Arithmetic("ratio" | "percent" as operation):
            scale = 100 if operation == "percent" else 1
            return (
                Datum("number", Fraction(scale * first) / parts[1].value)
                if parts[1].value
                else None
            )
        case n.Arithmetic(operation):
            second = parts[1].value
            results = {"plus": first + second, "minus": first - second, "times": first * second}
            is_time = parts[0].kind == "duration" and operation != "times"
            return Datum(
                "duration" if is_time else "number", results.get(operation, abs(first - second))
            )
        case n.DatePart("month"):
            return Datum("month", (first.year, first.month))
        case n.DatePart("month_of_year"):
            return Datum("number", first.month)
        case n.DatePart(period):
            year = _year(parts[0])
            periods = {"year": year, "decade": year // 10 * 10, "century": (year + 99) // 100}
            return Datum("number", periods[period])
    today = read("date", Literal(date.today().isoformat()))
    start, end = parts[0], (*parts, today)[1]
    if expression.period == "day":
        return Datum("number", end.value.days - first.days)
    years = _year(end) - _year(start)
    if expression.period == "month":
        return Datum(
            "number", 12 * years + end.value.month - first.month - (end.value.day < first.day)
        )
    is_early = start.kind == end.kind == "date" and end.value[2:] < first[2:]
    return Datum("number", years - is_early)
