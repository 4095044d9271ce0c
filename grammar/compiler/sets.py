"""Graph patterns for sets of things, and for the paths between them."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import RDFS, Literal, Term
from ..meaning.formulas import formula_of
from ..meaning.nodes import (
    ANYTHING,
    Among,
    AnyOf,
    Compare,
    Condition,
    Contains,
    Expression,
    IsA,
    Not,
    OneOf,
    Position,
    Related,
    Things,
    Value,
    Where,
    binds,
    is_filter,
    narrowed,
    plain,
    split,
)
from ..meaning.paths import NO_PATH, SELF, Check, Path, Repeat, Step, inverse
from ..schema.sorts import Schema
from ..schema.typecheck import Type, type_of_path, type_of_things
from ..schema.values import ValueKind
from .expressions import Expressions
from .rankings import best
from .rewriting import is_retraced, is_single_valued, lowered, may_be_zero, yields
from .scope import Scope, values_in
from .writer import Lines, Writer, block, filters, is_variable, subselect, union

# Patterns that bind a node to a superset of the things, for a group that sees nothing outside it.
Domain = Callable[[], Lines]

_MOST_LISTED_CLASSES = 200
_SUBCLASS_OF = RDFS + "subClassOf"
_TEXT_TESTS = {
    Position.ANYWHERE: "CONTAINS({}, {})",
    Position.START: "STRSTARTS({}, {})",
    Position.END: "STRENDS({}, {})",
    Position.WHOLE: "{} = {}",
}

_SPELLINGS = {True: '"true", "1"', False: '"false", "0"'}


class Sets:
    def __init__(self, schema: Schema, writer: Writer, language: str) -> None:
        self.schema, self.writer, self._language = schema, writer, language
        self.expressions = Expressions(self)

    def scope(self, things: Things, asked: tuple[Expression, ...]) -> Scope:
        """The things, ready for these expressions. One named thing stands as itself if it can."""
        paths = [path for one in asked for path in values_in(plain(one))]
        leaves = bool(paths) and all(map(_leaves_at_once, paths))
        match things.only:
            case OneOf((term,)) if leaves and len(_spellings(term)) == 1:
                return Scope(self.writer.term(term))
        scope = Scope(self.writer.variable(_hint(things)), type_of_things(self.schema, things))
        # Things that only narrow are whatever has the first value that is asked for.
        first = paths[0] if paths and _leaves_at_once(paths[0]) else None
        domain = partial(self._having, scope.node, first)
        if things != ANYTHING and not any(map(yields, lowered(things).conditions)):
            scope.lines += domain() if not things.ranking else []
        if things.ranking:
            self._rank(scope, things, domain)
        else:
            scope.lines += self.members(scope.node, scope.type, things, domain)
        return scope

    def members(
        self, node: str, own: Type, things: Things, domain: Domain, taken: Path = NO_PATH
    ) -> Lines:
        """Unless the things yield their members, earlier patterns must bind the node.

        `taken` is a path that other patterns require the node to start.
        """
        own = own or type_of_things(self.schema, things)
        if things.ranking:
            scope = Scope(node, own)
            self._rank(scope, things, domain)
            return scope.lines
        conditions = sorted(lowered(things).conditions, key=lambda c: (not binds(c), not yields(c)))
        first, inner = next(filter(yields, conditions), None), domain
        if first:
            # One is enough. With all of them, nested negations would double the query each time.
            inner = partial(self._condition, node, own, first, domain, False)
        paths = [taken, *(c.relation for c in conditions if isinstance(c, Related))]
        is_asked = not any(isinstance(c, OneOf) or is_filter(c) for c in conditions)
        lines = [
            line
            for condition in conditions
            if not (self._is_implied(condition, paths) or is_retraced(condition, conditions))
            for line in self._condition(
                node, own, condition, domain if condition is first else inner, is_asked
            )
        ]
        return _values_apart(node, lines)

    def reach(self, start: str, own: Type, path: Path) -> tuple[str, Lines]:
        """A variable for what the path reaches, and its patterns."""
        if not path.steps and not path.is_choice:
            checks = [leg.things for leg in path.legs if isinstance(leg, Where)]
            things = Things(tuple(c for check in checks for c in check.as_conditions))
            return start, self._alone(start, own, things, partial(self._having, start, None))
        end = self.writer.variable(_path_hint(path))
        is_tested = any(isinstance(c, OneOf) or is_filter(c) for c in split(path)[1].conditions)
        return end, self._path(start, path, end, is_asked=not is_tested)

    def _rank(self, scope: Scope, things: Things, domain: Domain) -> None:
        assert things.ranking
        rest, measure = things.ranked(None), things.ranking.measure
        taken = measure.path if isinstance(measure, Value) else NO_PATH
        rivals = Scope(scope.node, scope.type)
        if rest != ANYTHING and not any(map(yields, lowered(rest).conditions)):
            rivals.lines += self._having(scope.node, measure.path if measure.path.steps else None)
        elif rest == ANYTHING and not measure.path.steps:
            rivals.lines += domain()
        rivals.lines += self.members(scope.node, scope.type, rest, domain, taken)
        is_single = is_single_valued(self.schema, measure.path) and isinstance(measure, Value)
        outsiders = None
        match rest.conditions:
            case (IsA((iri,)),) if taken and taken.is_step and len(rivals.lines) == 1:
                outsiders = self.schema.outsiders(iri, taken.first)
        given = self.expressions, self.writer, rivals, things.ranking, scope
        best(*given, is_single=is_single, outsiders=outsiders)

    def _having(self, node: str, path: Path | None) -> Lines:
        """Whatever can start the path; with none, any subject."""
        end = self.writer.variable("any")
        if path is None:
            lines = [f"{node} {self.writer.variable('link')} {end} ."]
        else:
            lines = union([self._step(node, step, end, False) for step in sorted(path.first_steps)])
        return subselect(f"DISTINCT {node}", lines)

    def _alone(self, node: str, own: Type, things: Things, domain: Domain) -> Lines:
        """For a group of its own, which must bind the node by itself."""
        is_bound = things.ranking or any(map(yields, lowered(things).conditions))
        lines = ([] if is_bound else domain()) + self.members(node, own, things, domain)
        return _values_apart(node, lines)

    def _is_implied(self, condition: Condition, paths: list[Path]) -> bool:
        """Testing the type of a large class is slow, and idle if only its members take a step."""
        if not isinstance(condition, IsA) or len(condition.classes) > 1:
            return False
        steps = (path.first for path in paths if path.steps and not path.is_choice)
        return any(self.schema.owns(condition.classes[0], step) for step in steps)

    def _condition(
        self, node: str, own: Type, condition: Condition, domain: Domain, is_asked: bool
    ) -> Lines:
        scope = Scope(node, own)
        if is_filter(condition) or isinstance(condition, Compare):
            scope.skips_zero = isinstance(condition, Compare) and not may_be_zero(condition)
            tests = self._tests(scope, condition)
            return scope.lines + filters(tests)
        match condition:
            case IsA(classes):
                return self._typed(node, classes)
            case OneOf(terms):
                return [f"VALUES {node} {{ {' '.join(self._terms(terms))} }}"]
            case Related(relation, target):
                return self._related(node, relation, target, is_asked)
            case Among(things):
                return self.members(node, own, things, domain)
            case Not(Things((OneOf(terms),), None)):
                return [f"FILTER({node} NOT IN ({', '.join(self._terms(terms))}))"]
            case Not(excluded):
                # Stores disagree on which variables reach a subquery in EXISTS; MINUS is plain.
                return block("MINUS", self._alone(node, own, excluded, domain))
            case AnyOf(options):
                branches = [self._alone(node, own, option, domain) for option in options]
                # Virtuoso loses a branch that is VALUES alone.
                return union(
                    [
                        subselect(node, b)[1:-1] if b[-1].startswith("VALUES") else b
                        for b in branches
                    ]
                )
        raise AssertionError(condition)

    def _tests(self, scope: Scope, condition: Condition) -> list[str]:
        match condition:
            case AnyOf(options):
                each = ([t for c in o.conditions for t in self._tests(scope, c)] for o in options)
                return [f"({' || '.join(' && '.join(tests) or 'true' for tests in each)})"]
            case Contains(text, position):
                needle = self.writer.term(Literal(text.lower()))
                return [_TEXT_TESTS[position].format(f"LCASE(STR({scope.node}))", needle)]
        assert isinstance(condition, Compare)
        return self.expressions.comparison(scope, condition)

    def _terms(self, terms: tuple[Term, ...]) -> Iterator[str]:
        return (self.writer.term(spelled) for term in terms for spelled in _spellings(term))

    def _typed(self, node: str, classes: tuple[str, ...]) -> Lines:
        stated = [iri for c in classes if c != UNTYPED for iri in self.schema.stated_classes(c)]
        if UNTYPED not in classes:
            view = self.schema.profile
            is_plain = view.states_hierarchy and view.definitions.keys().isdisjoint(stated)
            if len(stated) > _MOST_LISTED_CLASSES and is_plain:
                return self.writer.typed_below(node, classes)
            return self.writer.typed(node, self._uppermost(stated))
        kind = self.writer.variable("type")
        listed = f"FILTER({kind} IN ({', '.join(dict.fromkeys(map(self.writer.iri, stated)))}))"
        is_a = " ".join(self.writer.has_class(node, kind, like=stated[0] if stated else UNTYPED))
        return [f"FILTER(NOT EXISTS {{ {is_a} }} || EXISTS {{ {is_a} {listed} }})"]

    def _uppermost(self, classes: list[str]) -> list[str]:
        """Where membership climbs the hierarchy by itself, a class stands for those below it."""
        membership, covered, kept = self.schema.profile.membership, set[str](), []
        for iri in classes:
            if iri not in covered:
                kept.append(iri)
                routes = membership(iri).routes
                ends = (route.hops[-1] for route in routes)
                if all(hop.repeated and hop.property == _SUBCLASS_OF for hop in ends):
                    below = self.schema.descendants(iri)
                    covered.update(it for it in below if membership(it).routes == routes)
        return kept

    def _related(self, node: str, relation: Path, target: Things, is_asked: bool) -> Lines:
        reached = type_of_path(self.schema, relation)
        match target.only:
            case OneOf((Literal(text),)) if _is_misspelled_flag(reached):
                end, spellings = (
                    self.writer.variable("flag"),
                    _SPELLINGS[text.lower() in ("true", "1")],
                )
                return [
                    *self._path(node, relation, end),
                    f"FILTER(LCASE(STR({end})) IN ({spellings}))",
                ]
            case OneOf((term,)) if len(_spellings(term)) == 1 and _leaves_at_once(
                inverse(relation)
            ):
                return self._path(node, relation, self.writer.term(term), is_start_asked=is_asked)
        end = self.writer.variable(_path_hint(narrowed(relation, target)))
        # A name "starts with Z" as the user knows it, and not in some other language.
        edges = (c.position for c in target.conditions if isinstance(c, Contains))
        is_spelled = any(edge in (Position.START, Position.END) for edge in edges)
        links = self._path(node, relation, end, is_spelled, is_start_asked=is_asked)

        def domain() -> Lines:
            return self._having(end, inverse(relation))

        is_bound = any(map(binds, target.conditions))
        if is_bound and self._fans_out(target) > 1 and not target.ranking:
            # Each level hands on a set, or the ways through the levels would multiply.
            return subselect(f"DISTINCT {end}", self._alone(end, reached, target, domain)) + links
        lines = self.members(end, reached, target, domain, inverse(relation))
        if not is_bound:
            return links + lines
        # The selective side comes first, for stores that join in the order written.
        return (
            lines + links
            if all(map(binds, target.conditions)) and not target.ranking
            else links + lines
        )

    def _fans_out(self, things: Things) -> int:
        """The deepest chain of links in the things that may each lead to several others."""
        depths = [0]
        for condition in things.conditions:
            if isinstance(condition, Related):
                is_single = is_single_valued(self.schema, condition.relation)
                depths.append(self._fans_out(condition.target) + (not is_single))
            elif isinstance(condition, AnyOf):
                depths += map(self._fans_out, condition.options)
        return max(depths)

    def _path(
        self, start: str, path: Path, end: str, is_asked: bool = False, is_start_asked: bool = False
    ) -> Lines:
        """Plain triples and UNION, which stores plan better than property paths.

        A text that is asked for, and not just tested, is given in one language.
        """
        if SELF in path.options:
            return self.writer.repeat(start, path, end)
        if path.is_choice:
            return union(
                [self._path(start, p, end, is_asked, is_start_asked) for p in path.options]
            )
        if not path.steps:
            return [*self.reach(start, None, path)[1], f"BIND({start} AS {end})"]
        lines: Lines = []
        later: Lines = []
        here, own, left = start, None, path.length
        for leg in path.legs:
            if isinstance(leg, Check):
                assert isinstance(leg, Where)
                arrived = Path.of(*path.legs[: path.legs.index(leg)])
                way = inverse(arrived) if arrived.steps else path
                domain = partial(self._having, here, way)
                later += self.members(here, own, leg.things, domain)
                continue
            left -= 1
            there = self.writer.variable("via") if left else end
            if isinstance(leg, Repeat):
                lines += self.writer.repeat(here, Path.of(leg), there)
            else:
                wanted = is_start_asked and here == start if leg.inverse else is_asked and not left
                lines += self._step(here, leg, there, wanted)
            here, own = there, type_of_path(self.schema, Path.of(leg))
        return lines + later

    def _step(self, start: str, step: Step, end: str, is_asked: bool) -> Lines:
        stored = self.schema.value_types.get(step.property)
        holder, value = (end, start) if step.inverse else (start, end)
        if formula := formula_of(step.property):
            return self._calculated(holder, formula, value)
        lines, forward = self.writer.step(start, step, end), Step(step.property)
        if not (stored and stored.is_irregular and stored.kind is ValueKind.TEXT and is_asked):
            return lines
        other = self.writer.variable("translation")
        better = f'LANG({other}) != "" && {self._preference(other)} < {self._preference(value)}'
        translations = " ".join(self.writer.step(holder, forward, other))
        return [*lines, f"FILTER NOT EXISTS {{ {translations} FILTER({better}) }}"]

    def _calculated(self, holder: str, formula: Expression, value: str) -> Lines:
        """In a group of its own, so that it joins like a triple even if the value is bound."""
        scope = Scope(holder)
        result = self.expressions.value(scope, formula)
        lines = scope.lines + filters(result.guards)
        if not is_variable(value):
            return [*lines, f"FILTER({result.text} = {value})"]
        return block("", [*lines, f"BIND({result.text} AS {value})"])

    def _preference(self, text: str) -> str:
        """Sorts the question's language first, then English. A text with no tag is always kept."""
        rank = '"3"'
        for language, place in {"en": 2, self._language: 1}.items():
            rank = f'IF(LANGMATCHES(LANG({text}), "{language}"), "{place}", {rank})'
        return f'IF(LANG({text}) = "", "0", CONCAT({rank}, LCASE(LANG({text}))))'


def _values_apart(node: str, lines: Lines) -> Lines:
    """Virtuoso misreads a MINUS or an OPTIONAL that comes straight after VALUES."""
    is_named = lines[1:] and lines[0].startswith(f"VALUES {node} ")
    if is_named and lines[1].startswith(("MINUS", "OPTIONAL")):
        return subselect(f"DISTINCT {node}", lines[:1]) + lines[1:]
    return lines


def _is_misspelled_flag(stored: Type) -> bool:
    return bool(stored and stored.kind is ValueKind.BOOLEAN and stored.is_irregular)


def _leaves_at_once(path: Path) -> bool:
    """Whether each option begins with a move, so that a constant may stand at its start."""
    return all(legs and not isinstance(legs[0], Check) for legs in path.sequences)


def _spellings(term: Term) -> list[Term]:
    """Oxigraph lowers a language tag, and Jena tells "en-gb" from "en-GB"."""
    if not isinstance(term, Literal) or "-" not in (term.language or ""):
        return [term]
    first, *rest = str(term.language).lower().split("-")
    cased = [
        part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part
        for part in rest
    ]
    tags = dict.fromkeys((term.language, "-".join([first, *cased]), "-".join([first, *rest])))
    return [Literal(term.value, language=tag) for tag in tags]


def _hint(things: Things) -> str:
    for condition in things.conditions:
        if isinstance(condition, IsA):
            return condition.classes[0]
    for condition in things.conditions:
        match condition:
            case Related(relation) if relation.steps and relation.first.inverse:
                return relation.first.property
            case AnyOf((first, *_)) | Among(first):
                return _hint(first)
    return "thing"


def _path_hint(path: Path) -> str:
    _, target, onward = split(path)
    is_typed = onward == SELF and any(isinstance(c, IsA) for c in target.conditions)
    return _hint(target) if is_typed or not path.steps or path.last.inverse else path.last.property
