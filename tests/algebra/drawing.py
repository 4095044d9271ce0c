"""Random graphs with the flaws of real data, and random meanings about them."""

from random import Random
from typing import NamedTuple

from lexygen.grammar.meaning import nodes as n
from lexygen.grammar.meaning import questions as q
from lexygen.grammar.meaning.paths import SELF, Path, chain, either, inverse, repeated
from lexygen.kg.rdf.terms import RDF_TYPE, RDFS, XSD, Iri, Literal, write_term

EX = "http://example.org/drawn#"


class Blank(NamedTuple):
    label: str


def typed(datatype, texts):
    return [Literal(text, XSD + datatype) for text in texts.split()]


COLOURS = [
    [Literal("grey", None, "en-gb"), Literal("grau", None, "de")],
    [Literal("blue", None, "en"), Literal("blau", None, "de"), Literal("blu", None, "it")],
    [Literal("rosso", None, "it"), Literal("rojo", None, "es")],
]
DAYS = "-0450-03-01 -0450-11-20 -0120-01-01 0120-06-30 1999-12-31 2000-02-29 2000-03-01 2021-07-07"
STAMPS = """2024-03-01T00:30:00+02:00 2024-02-29T23:30:00Z 2024-02-29T23:45:00
2023-12-31T23:00:00-05:00 2024-01-01T01:00:00Z 2020-06-15T12:00:00"""
# Each property's kind, its well-formed values, and some that are not. Virtuoso loads an ill-formed
# xsd:integer as 0, so that one is among the awkward values instead.
VALUES = {
    "amount": ("number", typed("integer", "-3 0 1 2 2 5 5 12"), [Literal("n/a")]),
    "price": ("number", typed("decimal", "0.5 1.25 2.5 2.5 9.75"), [Iri(EX + "unknown")]),
    "depth": ("number", typed("double", "0.25 1.5 1234567.875 8.5"), typed("double", "NaN")),
    "share": ("number", typed("float", "0.1 0.5 2.5"), []),
    "size": ("number", [Literal(text) for text in ("1", "2", "9", "10", "12.5", "7", "8")], []),
    "since": ("year", typed("gYear", "1999 2000 2021 0120"), []),
    "opened": ("date", typed("date", DAYS), typed("date", "unknown")),
    "closed": ("date", typed("date", DAYS)[3:] + typed("gYearMonth", "2000-02 2021-08"), []),
    "seen": ("date", typed("dateTime", STAMPS), typed("dateTime", "never")),
    "takes": (
        "duration",
        typed("duration", "PT45M PT1H30M PT2H P1DT2H"),
        typed("duration", "long"),
    ),
    "active": ("flag", typed("boolean", "true false 1 True False"), []),
    "tag": ("text", [Literal(text) for text in ("red", "Redwood", "tan", "ochre")], []),
}
KINDS = {EX + name: kind for name, (kind, _, _) in VALUES.items()} | {EX + "colour": "text"}
SUBCLASSES = {EX + "Item": [EX + "Tool"]}
NUMBERS = ("amount", "amount", "price", "depth", "size")
DATES = ("opened", "closed", "seen")
ITEMS = [*(Iri(f"{EX}item{i}") for i in range(7)), Blank("a"), Blank("b")]
PLACES = [*(Iri(f"{EX}place{i}") for i in range(4)), Blank("c")]


def has_cycles(seed):
    return seed % 4 in (0, 3)


def draw_graph(seed):
    random, triples = Random(seed), [(Iri(EX + "Tool"), RDFS + "subClassOf", Iri(EX + "Item"))]

    def some(options):
        return random.sample(options, random.choice([0, 1, 1, 1, 2][: 4 + seed % 2]))

    for node in ITEMS + PLACES:
        kind = "Place" if node in PLACES else random.choice(["Item", "Item", "Tool"])
        triples.append((node, RDF_TYPE, Iri(EX + kind)))
        for name, (_, values, flawed) in VALUES.items():
            drawn = flawed if flawed and random.random() < 0.08 else some(values)
            triples += [(node, EX + name, value) for value in drawn[: 1 if name == "active" else 2]]
        triples += [(node, EX + "colour", text) for colour in some(COLOURS) for text in colour]
    for item in ITEMS:
        triples += [(item, EX + "at", place) for place in some(PLACES)]
        triples += [(item, EX + "from", place) for place in some(PLACES)]
        later = ITEMS if has_cycles(seed) else ITEMS[ITEMS.index(item) + 1 :]
        triples += [(item, EX + "next", other) for other in some(ITEMS) if other in later]
    return list(dict.fromkeys(triples))


def written(triples, graph=""):
    """As N-Triples or, with a graph's IRI, as N-Quads."""

    def term(node):
        return f"_:{node.label}{graph[-4:]}" if isinstance(node, Blank) else write_term(node)

    named = f"<{graph}> " if graph else ""
    return "".join(f"{term(s)} <{p}> {term(o)} {named}.\n" for s, p, o in triples)


def along(name):
    return Path.along(EX + name.lstrip("^"), name.startswith("^"))


class Meanings:
    """Well-typed meanings. A `sort` is "Item" or "Place"."""

    def __init__(self, seed):
        self._random = Random(seed)
        self._pick = self._random.choice

    def _one_of(self, *makers):
        return self._pick(makers)()

    def draw(self):
        sort = self._pick(["Item", "Item", "Place"])
        things = self.things(sort, self._pick([0, 1, 1, 2, 2, 3]))
        return self._one_of(
            lambda: q.Rows(things),
            lambda: q.Rows(things),
            lambda: q.Whether(things),
            lambda: self._table(sort, things),
            lambda: self._table(sort, things),
            lambda: self._best_of_each(sort, things.ranked(None)),
            lambda: q.Totals(things, self._figures(sort)),
            lambda: self._groups(sort, things),
        )

    def _table(self, sort, things):
        columns = [self._column(sort) for _ in range(self._pick([1, 1, 2, 3]))]
        columns = tuple(dict.fromkeys([n.ITSELF, *columns]))
        order = (q.Order(columns[-1], self._pick([True, False])),)
        is_sortable = columns[-1].path.steps and columns[-1].path.last.property in KINDS
        return q.Rows(things, columns, order if is_sortable and self._pick([0, 1]) else ())

    def _best_of_each(self, sort, things):
        ranking = self._ranking(sort, 1)
        per = tuple(dict.fromkeys(self._key(sort) for _ in range(self._pick([1, 1, 2]))))
        ranking = n.Ranking(ranking.measure, ranking.highest, ranking.count, ranking.skip, per)
        return q.Rows(things.ranked(ranking), (*per, n.ITSELF))

    def _groups(self, sort, things):
        keys = tuple(dict.fromkeys(self._key(sort) for _ in range(self._pick([1, 2]))))
        figure = self._one_of(lambda: n.COUNT, lambda: self._aggregate(sort, self._number))
        test = n.Compare(figure, self._operator(), self._limit())
        ranking = n.Ranking(figure, self._pick([True, False]), self._pick([None, None, 2]))
        shaped = self._pick([{}, {}, {"tests": (test,)}, {"ranking": ranking}])
        return q.Groups(things, keys, self._figures(sort), **shaped)

    def _figures(self, sort):
        def figure():
            part = n.Aggregate(n.Function.COUNT, n.Value(n.narrowed(SELF, self.things(sort, 1))))
            return self._one_of(
                lambda: n.COUNT,
                lambda: self._figure(sort, 1),
                lambda: self._aggregate(sort, self._number),
                lambda: self._aggregate(sort, self._ordered),
                lambda: n.Arithmetic(n.Operation.PERCENT, part, n.COUNT),
            )

        return tuple(dict.fromkeys(figure() for _ in range(self._pick([1, 1, 2]))))

    def things(self, sort, depth, *, binds=True):
        named = [node for node in (ITEMS if sort == "Item" else PLACES) if isinstance(node, Iri)]
        kind = self._pick(
            [n.IsA((EX + sort,))] * 4
            + [n.OneOf(tuple(self._random.sample(named, self._pick([1, 3]))))]
        )
        count = self._pick([1, 1, 2]) if depth else 0
        conditions = [self._condition(sort, depth - 1) for _ in range(count)]
        if depth and self._random.random() < 0.2:
            return n.Things((kind, *conditions[1:]), self._ranking(sort, depth - 1))
        return n.Things((kind, *conditions) if binds or not count else tuple(conditions))

    def _ranking(self, sort, depth):
        measure = self._one_of(lambda: self._ordered(sort), lambda: self._figure(sort, depth))
        count, skip = self._pick([(None, 0)] * 3 + [(1, 0), (2, 0), (3, 0), (1, 1)])
        return n.Ranking(measure, self._pick([True, False]), count, skip)

    def _condition(self, sort, depth):
        path, end = self._link(sort, depth)

        def inner(of=sort):
            return self.things(of, depth, binds=self._pick([True, False]))

        return self._one_of(
            lambda: n.Related(path, inner(end)),
            lambda: n.Related(path, inner(end)),
            lambda: self._pick([n.RelatedToAll, n.RelatedOnlyTo])(path, self.things(end, depth)),
            lambda: n.Not(n.Things((self._condition(sort, depth),)) if depth else inner()),
            lambda: n.Not(n.Things((n.Related(path),))),
            lambda: n.AnyOf((inner(), n.Things((self._comparison(sort, 0),)))),
            lambda: n.Among(self.things(sort, 0).ranked(self._ranking(sort, 0))),
            lambda: self._comparison(sort, depth),
            lambda: self._comparison(sort, depth),
            self._valued,
        )

    def _valued(self):
        text = n.Contains(self._pick(["RED", "e", "gr"]), self._pick(list(n.Position)))
        name, test = self._pick(
            [
                ("active", n.OneOf((self._pick(typed("boolean", "true false")),))),
                ("colour", n.OneOf((self._pick(self._pick(COLOURS)),))),
                ("tag", n.OneOf((Literal("red"), Literal("tan")))),
                (self._pick(["tag", "colour"]), text),
                ("amount", n.Compare(n.ITSELF, self._operator(), self._limit())),
                ("share", n.Compare(n.ITSELF, n.Operator.EQUAL, Literal("0.1", XSD + "decimal"))),
            ]
        )
        return n.Related(along(name), n.Things((test,)))

    def _comparison(self, sort, depth):
        pick, rivals = self._pick, self.things(sort, 0)
        value, (path, end) = self._ordered(sort), self._link(sort, 0)
        extreme = n.Aggregate(pick([n.Function.MINIMUM, n.Function.MAXIMUM]), value)
        times = typed("gYear", "2000 2024 -0200 0120") + typed("date", "2000-02-29 2024-03-01")
        left, right = self._one_of(
            lambda: (self._number(sort), self._limit()),
            lambda: (self._figure(sort, depth), self._limit()),
            lambda: (self._number(sort), self._number(sort)),
            lambda: (self._count(sort, depth), self._count(sort, 0)),
            lambda: (self._date(), pick(times)),
            lambda: (self._date(), n.Value(chain(path, along(pick([*DATES, "since"]))))),
            lambda: (n.Value(along("takes")), pick(typed("duration", "PT1H30M PT3H"))),
            lambda: (value, n.Summary(rivals, extreme)),
        )
        if end == "Place" and self._random.random() < 0.15:
            other = self._link(sort, 0, "Place")[0]
            return n.Compare(n.Value(path), pick(list(n.Operator)[:2]), n.Value(other))
        return n.Compare(left, self._operator(), right)

    def _operator(self):
        return self._pick(list(n.Operator))

    def _limit(self):
        return self._pick([*typed("integer", "0 1 2 5"), Literal("2.5", XSD + "decimal")])

    def _link(self, sort, depth, goal=None):
        """A path from the sort, and the sort that it ends in."""
        place, following = either([along("at"), along("from")]), along("next")
        options = [(along("at"), "Place"), (along("from"), "Place"), (place, "Place")]
        options = [(inverse(path), "Item") for path, _ in options] if sort == "Place" else options
        if sort == "Item":
            repeats = [repeated(following, or_none=self._pick([True, False]))]
            options += [(path, "Item") for path in (following, inverse(following), *repeats)]
        path, end = self._pick(options)
        if (goal and goal != end) or (not goal and self._random.random() < 0.2):
            between = (
                self.things(end, depth - 1)
                if depth > 0 and SELF not in path.options
                else n.ANYTHING
            )
            onward, end = self._link(end, 0, goal)
            path = chain(n.narrowed(path, between), onward)
        return path, end

    def _value(self, sort, names):
        way = self._link(sort, 1)[0] if self._random.random() < 0.3 else SELF
        return n.Value(chain(way, along(self._pick(names))))

    def _date(self):
        return n.Value(along(self._pick(DATES)))

    def _number(self, sort):
        if self._random.random() < 0.6:
            return self._value(sort, NUMBERS)
        number, periods = self._value(sort, NUMBERS), [n.Period.YEAR, n.Period.MONTH, n.Period.DAY]
        # Products of whole and halved numbers are exact as doubles too, so that ties stay ties.
        return self._one_of(
            lambda: n.Arithmetic(
                self._pick(list(n.Operation)), number, self._value(sort, ["amount"])
            ),
            lambda: n.Elapsed(
                self._pick(periods), self._date(), self._date(), self._pick([True, False])
            ),
            lambda: n.Elapsed(n.Period.YEAR, self._value(sort, ["opened", "since"])),
            lambda: n.Converted(number, "unit_kilometre", self._pick(["unit_metre", "unit_foot"])),
        )

    def _ordered(self, sort):
        return self._one_of(
            lambda: self._number(sort), lambda: self._value(sort, [*DATES, "since", "takes"])
        )

    def _count(self, sort, depth):
        path, end = self._link(sort, depth)
        target = self.things(end, depth) if self._pick([True, False]) else n.ANYTHING
        counted = self._pick([n.narrowed(path, target)] * 3 + [along("colour"), along("tag")])
        return n.Aggregate(n.Function.COUNT, n.Value(counted))

    def _aggregate(self, sort, make):
        value = make(sort)
        is_amount = KINDS[value.path.last.property] not in ("date", "year") or not isinstance(
            value, n.Value
        )
        return n.Aggregate(self._pick(list(n.Function)[1 if is_amount else 3 :]), value)

    def _figure(self, sort, depth):
        path, end = self._link(sort, 0)
        return self._one_of(
            lambda: self._count(sort, depth),
            lambda: self._count(sort, depth),
            lambda: self._aggregate(
                sort, lambda _: n.Value(chain(path, along(self._pick(NUMBERS))))
            ),
            lambda: n.Aggregate(n.Function.AVERAGE, n.At(path, self._count(end, 0))),
        )

    def _key(self, sort):
        periods = [period for period in n.Period if period is not n.Period.DAY]
        return self._one_of(
            lambda: n.Value(along("at" if sort == "Item" else "^at")),
            lambda: self._value(sort, ["tag", "active", "amount"]),
            lambda: n.Value(along("colour")),
            lambda: n.DatePart(self._pick(periods), self._date()),
        )

    def _column(self, sort):
        return self._one_of(
            lambda: self._ordered(sort),
            lambda: self._ordered(sort),
            lambda: self._key(sort),
            lambda: self._figure(sort, 1),
        )
