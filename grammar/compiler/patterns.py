"""Graph patterns for the conditions and measures of a meaning."""

from dataclasses import replace

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import XSD, Literal
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Among,
    AnyOf,
    Compare,
    Condition,
    Contains,
    Expression,
    Function,
    IsA,
    Not,
    OneOf,
    Operator,
    Position,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    applying,
    binds,
    is_filter,
    narrowed,
    split,
)
from ..meaning.paths import SELF, Path, inverse
from ..meaning.trees import find
from ..schema.sorts import Schema
from ..schema.values import ValueKind, ValueType
from .writer import Lines, Writer, block, subselect, union

_NODE = ValueType(ValueKind.TEXT, True)
_NUMBER = ValueType(ValueKind.NUMBER, True)
_TEXT_TESTS = {Position.ANYWHERE: "CONTAINS", Position.START: "STRSTARTS", Position.END: "STRENDS"}
_FAILS_AT_ZERO = (Operator.GREATER, Operator.AT_LEAST, Operator.EQUAL)


def name_hint(things: Things) -> str:
    for condition in things.conditions:
        if isinstance(condition, IsA):
            return condition.classes[0]
    for condition in things.conditions:
        if isinstance(condition, Related) and condition.relation.first.inverse:
            return condition.relation.first.property
        if isinstance(condition, AnyOf):
            return name_hint(condition.options[0])
        if isinstance(condition, Among):
            return name_hint(condition.things)
    return "thing"


def column_hint(column: Expression) -> str:
    path, (_, target, onward) = column.path.options[0].steps, split(column.path)
    typed = onward == SELF and any(isinstance(c, IsA) for c in target.conditions)
    if path and not path[-1].inverse and not typed:
        return path[-1].property
    return name_hint(target)


class Patterns:
    def __init__(self, schema: Schema, writer: Writer) -> None:
        self._schema = schema
        self._writer = writer
        self._types: dict[str, ValueType] = {}

    def node(self, things: Things, hint: str = "", via: Path = SELF) -> tuple[str, Lines]:
        """A variable for the things, or the term itself if they are one, and its patterns."""
        match things.only:
            case OneOf((term,)):
                return self._writer.term(term), []
        variable = self.variable(things, hint, via)
        return variable, self.things(variable, things)

    def variable(self, things: Things, hint: str = "", via: Path = SELF) -> str:
        variable = self._writer.variable(hint or name_hint(things))
        self._types[variable] = self._value_type(things, via)
        return variable

    def things(self, node: str, things: Things, also: Path = SELF) -> Lines:
        """`also` is a relation that other patterns require the node to start."""
        conditions = sorted(things.conditions, key=lambda condition: not binds(condition))
        if things.ranking:
            return self._extreme(node, Things(tuple(conditions)), things.ranking)
        base = Things(tuple(filter(binds, conditions)))
        taken = [c.relation for c in conditions if isinstance(c, Related)] + [also]
        conditions = [c for c in conditions if not self._is_implied(c, taken)]
        return [line for c in conditions for line in self._condition(node, c, base)]

    def _is_implied(self, condition: Condition, relations: list[Path]) -> bool:
        """Testing the type of a large class is slow, and idle if only its members take a step."""
        if not isinstance(condition, IsA) or len(condition.classes) > 1:
            return False
        steps = (
            relation.first for relation in relations if not relation.is_choice and relation.length
        )
        return any(self._schema.owns(condition.classes[0], step) for step in steps)

    def _condition(self, node: str, condition: Condition, base: Things) -> Lines:
        writer = self._writer
        if is_filter(condition):
            lines: Lines = []
            test = self._test(node, condition, lines)
            return [*lines, f"FILTER({test})"]
        match condition:
            case IsA(classes):
                return self._typed(node, classes)
            case OneOf(terms):
                return [f"VALUES {node} {{ {' '.join(map(writer.term, terms))} }}"]
            case Related(relation, target):
                end, lines = self.node(
                    target, column_hint(Value(narrowed(relation, target))), relation
                )
                return self._joined(writer.triples(node, relation, end), target, lines)
            case Among(things):
                return self.things(node, _bound(things, base))
            case Not(Things((OneOf(terms),), None)):
                return [f"FILTER({node} NOT IN ({', '.join(map(writer.term, terms))}))"]
            case Not(excluded):
                return self._without(node, excluded, base)
            case AnyOf(options) if all(_is_listed(option) for option in options):
                # Virtuoso finds nothing in a UNION of VALUES.
                terms = tuple(term for named in find(condition, OneOf) for term in named.terms)
                return self._condition(node, OneOf(terms), base)
            case AnyOf(options):
                return union([self.things(node, _bound(option, base)) for option in options])
            case Compare(measure, operator, limit):
                zero = not (
                    operator in _FAILS_AT_ZERO
                    and isinstance(limit, Literal)
                    and (operator is Operator.GREATER or limit.value != "0")
                )
                value, lines = self.measure(node, measure, base, with_zero=zero)
                test = self._test(value, replace(condition, measure=ITSELF), lines)
                return [*lines, f"FILTER({test})"]
        raise AssertionError(condition)

    def _typed(self, node: str, classes: tuple[str, ...]) -> Lines:
        stated = dict.fromkeys(
            self._writer.iri(iri)
            for c in classes
            if c != UNTYPED
            for iri in self._schema.stated_classes(c)
        )
        if UNTYPED not in classes and len(stated) < 4:
            return union([[f"{node} a {iri} ."] for iri in stated])
        kind = self._writer.variable("type")
        listed = f"FILTER({kind} IN ({', '.join(stated)}))"
        if UNTYPED not in classes:
            return [f"VALUES {kind} {{ {' '.join(stated)} }}", f"{node} a {kind} ."]
        return [f"FILTER(NOT EXISTS {{ {node} a [] }} || EXISTS {{ {node} a {kind} {listed} }})"]

    @staticmethod
    def _joined(triples: Lines, target: Things, lines: Lines) -> Lines:
        """The selective side comes first, for stores that join in the order written."""
        return (
            lines + triples
            if not target.ranking and all(map(binds, target.conditions))
            else triples + lines
        )

    def _without(self, node: str, excluded: Things, base: Things) -> Lines:
        # Stores disagree on which variables reach a subquery in EXISTS; MINUS leaves no doubt.
        if all(map(is_filter, excluded.as_conditions)):
            return block("FILTER NOT EXISTS", self.things(node, excluded))
        return block("MINUS", self.things(node, _bound(excluded, base)))

    def _test(self, node: str, condition: Condition, lines: Lines) -> str:
        match condition:
            case AnyOf(options):
                tests = (
                    " && ".join(self._test(node, c, lines) for c in o.conditions) for o in options
                )
                return f"({' || '.join(tests)})"
            case Contains(text, position):
                needle = self._writer.term(Literal(text.lower()))
                return f"{_TEXT_TESTS[position]}(LCASE(STR({node})), {needle})"
            case Compare(_, operator, Summary(things, column)):
                summary, pattern = self.summary(things, column)
                lines += pattern
                return f"{self.key(node)} {operator} {self.key(summary)}"
            case Compare(_, operator, Literal() as limit):
                left, right = self._comparable(node, limit)
                return f"{left} {operator} {right}"
        raise AssertionError(condition)

    def _comparable(self, node: str, limit: Literal) -> tuple[str, str]:
        writer, kind = self._writer, self._types.get(node, _NUMBER).kind
        if limit.datatype == XSD + "date" and kind is not ValueKind.YEAR:
            return f"SUBSTR(STR({node}), 1, 10)", writer.term(Literal(limit.value))
        if limit.datatype in (XSD + "date", XSD + "gYear"):
            limit = Literal(limit.value.split("-")[0].lstrip("0") or "0", XSD + "integer")
        return self._year(node) if kind is ValueKind.DATE else self.key(node), writer.term(limit)

    def _year(self, node: str) -> str:
        integer = self._writer.iri(XSD + "integer")
        return f'{integer}(REPLACE(STR({node}), "^(-?[0-9]+).*$", "$1"))'

    def key(self, node: str) -> str:
        """The value in one datatype, since ordering a mix of them is undefined, and may abort."""
        value_type = self._types.get(node, _NUMBER)
        if value_type.native:
            return node
        if value_type.kind is ValueKind.YEAR:
            return self._year(node)
        if value_type.kind is ValueKind.NUMBER:
            return f"{self._writer.iri(XSD + 'double')}(STR({node}))"
        return f"STR({node})"

    def reach(self, node: str, column: Expression) -> tuple[str, str, Lines]:
        """The column's value, the node that holds it, and the patterns that lead there."""
        relation, target, value = split(column.path)
        if value == SELF and not relation.is_choice and relation.length > 1 and target == ANYTHING:
            relation, value = relation.start(-1), relation.after(-1)
        holder, reached, lines = node, node, []
        if relation != SELF:
            reached = self.variable(
                target, column_hint(Value(narrowed(relation, target))), relation
            )
            lines = self._writer.triples(node, relation, reached)
        lines += self.things(reached, target, inverse(relation))
        if value != SELF:
            holder, reached = reached, self.variable(ANYTHING, column_hint(column), value)
            lines += self._writer.triples(holder, value, reached)
        return reached, holder, lines

    def measure(
        self, node: str, column: Expression, base: Things, *, with_zero: bool = False
    ) -> tuple[str, Lines]:
        """The column's value for each node; `with_zero` counts for those that reach nothing."""
        value, holder, lines = self.reach(node, column)
        if column.function is None:
            return value, lines
        if with_zero and column.function is Function.COUNT and base.conditions:
            lines = self.things(node, base) + block("OPTIONAL", lines)
        keys = [node] if node.startswith("?") else []
        return self._aggregate(column, value, holder, lines, keys)

    def summary(self, things: Things, column: Expression) -> tuple[str, Lines]:
        """The column's function over all the things together."""
        if column.path == SELF:
            things, column = _by_holder(things, column)
            node = self.variable(things)
            lines = self.things(node, things)
        else:
            node, lines = self.node(things)
        value, holder, reaching = self.reach(node, column)
        return self._aggregate(column, value, holder, lines + reaching, [])

    def _aggregate(
        self, column: Expression, value: str, holder: str, lines: Lines, keys: list[str]
    ) -> tuple[str, Lines]:
        function = column.function or Function.MAXIMUM
        about = "" if function is Function.COUNT else "_" + value.strip("?").split("__")[0]
        result = self._writer.variable(function + about)
        expression = f"DISTINCT {value}" if function is Function.COUNT else self.key(value)
        if function in (Function.SUM, Function.AVERAGE):
            # Each holder's value counts once, however many ways lead to it.
            once = dict.fromkeys(v for v in (*keys, holder, value) if v.startswith("?"))
            lines = subselect(f"DISTINCT {' '.join(once)}", lines)
        if function in (Function.MINIMUM, Function.MAXIMUM):
            self._types[result] = replace(self._types.get(value, _NUMBER), native=True)
        if expression != value and function is not Function.COUNT:
            # One value that the cast refuses would leave the whole aggregate unbound.
            lines = [*lines, f"FILTER(isLiteral({expression}))"]
        projection = " ".join([*keys, f"({function.upper()}({expression}) AS {result})"])
        return result, subselect(projection, lines, f"GROUP BY {keys[0]}" if keys else "")

    def _extreme(self, node: str, rest: Things, extreme: Ranking) -> Lines:
        def measured(thing: str) -> tuple[str, Lines]:
            certain = SELF if extreme.measure.function else extreme.measure.path
            lines = self.things(thing, rest, certain)
            value, more = self.measure(thing, extreme.measure, rest, with_zero=not extreme.highest)
            key = self.key(value)
            return key, lines + more + ([f"FILTER(isLiteral({key}))"] if key != value else [])

        function = "MAX" if extreme.highest else "MIN"
        key, lines = measured(node)
        if extreme.count is not None:
            direction = "DESC" if extreme.highest else "ASC"
            # Pages of one ranking need a fixed order of ties, which is slow to establish.
            tie_break = f" {node}" if extreme.skip else ""
            closing = f"GROUP BY {node} ORDER BY {direction}({function}({key})){tie_break}"
            offset = f" OFFSET {extreme.skip:d}" if extreme.skip else ""
            return subselect(node, lines, f"{closing} LIMIT {extreme.count:d}{offset}")
        rival = self._writer.variable("rival")
        self._types[rival] = self._types.get(node, _NODE)
        rival_key, rivals = measured(rival)
        best = self._writer.variable("best")
        bound = subselect(f"({function}({rival_key}) AS {best})", rivals)
        return subselect(f"DISTINCT {node}", [*bound, *block("", lines), f"FILTER({key} = {best})"])

    def _value_type(self, things: Things, via: Path) -> ValueType:
        ends = sorted(via.last_steps)
        for condition in things.conditions:
            if isinstance(condition, Related):
                ends += sorted(inverse(condition.relation).last_steps)
        known = self._schema.value_types
        types = [known[s.property] for s in ends if not s.inverse and s.property in known]
        if not types:
            return _NODE
        return replace(types[0], native=all(found.native for found in types))


def _is_listed(things: Things) -> bool:
    return isinstance(things.only, OneOf)


def _bound(option: Things, base: Things) -> Things:
    if any(map(binds, option.conditions)):
        return option
    return Things(base.conditions + option.conditions, option.ranking)


def _by_holder(things: Things, column: Expression) -> tuple[Things, Expression]:
    """A sum of values counts each holder's, so two holders of the same value count twice."""
    match things.only:
        case Related(relation, holders) if column.function in (Function.SUM, Function.AVERAGE):
            return holders, applying(column.function, Value(inverse(relation)))
    return things, column
