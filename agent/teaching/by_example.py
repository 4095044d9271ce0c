"""Finding the paths that lead from a thing to a value, for a word that is taught by example."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from ...grammar.lexicon.notation import write_relation
from ...grammar.meaning.nodes import (
    IsA,
    OneOf,
    Related,
    Things,
    Value,
    Where,
)
from ...grammar.meaning.paths import Path, Step
from ...grammar.meaning.questions import Rows
from ...kg.errors import LexygenError, QueryError
from ...kg.names.matches import MatchKind
from ...kg.profile.standard_terms import LABELS
from ...kg.rdf.terms import RDF_TYPE, XSD, Iri, Literal, Term, write_term
from ...kg.stores.graph import Result
from ...kg.support.folding import fold
from ..config import limits
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import kind_of
from ..reply.answers import labels_for
from ..reply.columns import Columns
from .taught_words import target_of

# Steps against the arrows, then along them. An event or a statement points at its thing.
_SHAPES = sorted(((back, on) for back in range(3) for on in range(5 - back) if back + on), key=sum)
_SECONDS = 3.0
_ROWS = 300
_PATHS_TRIED = 8
_PATHS_OFFERED = 4
_CONDITIONS_TRIED = 8
_OTHERS_SHOWN = 3
_TEXT_SHOWN = 100
# A shorter text is found inside too many others.
_SHORTEST_PART = 4
_DATE_PART = re.compile(r"-?\d{4}(-\d\d){0,2}")


@dataclass(frozen=True, slots=True)
class Example:
    thing: str
    values: str


@dataclass(frozen=True, slots=True)
class PathChoice:
    # In a lexicon's notation, and in words.
    target: str
    steps: str
    # The given thing first, then others.
    examples: list[Example]


def paths_by_example(
    knowledge: Knowledge, thing: str, value: str, language: str
) -> list[PathChoice]:
    """The likeliest first: those that reach the whole value and little else, in few steps."""
    if kind_of(knowledge, thing) != "entity":
        raise LexygenError(f"{thing} is not a thing of this graph.")
    if not fold(value):
        raise LexygenError("Give the value that the word has for this thing.")
    if len(value) > limits.QUESTION_LENGTH:
        raise LexygenError(f"The value is longer than {limits.QUESTION_LENGTH:,} characters.")
    search = _Search(knowledge, Iri(thing), value.strip(), language)
    # A lesson stores its path as text, which must say all of it.
    paths = [p for p in search.paths() if target_of(knowledge, write_relation(p, {})) == p]
    return [search.shown(path) for path in paths]


class _Search:
    def __init__(self, knowledge: Knowledge, thing: Iri, value: str, language: str) -> None:
        self._knowledge = knowledge
        self._thing = thing
        self._value = value
        self._language = language
        matches = knowledge.names.exact([value]).get(value, [])
        whole = (MatchKind.LABEL, MatchKind.ALIAS, MatchKind.VALUE)
        self._named = {match.term for match in matches if match.kind in whole}
        if any(map(str.isalpha, value)) and not any(isinstance(t, Iri) for t in self._named):
            # A surname stands for its bearer.
            parts = (match.term for match in knowledge.names.partial(value))
            self._named |= {term for term in parts if isinstance(term, Iri)}
        self._numbers = _numbers_in(value)

    def paths(self) -> list[Path]:
        found: dict[Path, tuple[bool, Term]] = {}
        for back, on in _SHAPES:
            for path, end in self._reaching(back, on):
                found.setdefault(path, (self._is_whole(end), end))
            # A longer path would only be a detour.
            if on == 1 and any(
                whole and p.length < back + on - 1 for p, (whole, _) in found.items()
            ):
                break
        wholes = [path for path, (whole, _) in found.items() if whole]
        plain = [path for path in wholes or found if not _is_name_of(path, found)]
        shortest = min((path.length for path in plain), default=0)
        near = [path for path in plain if path.length <= shortest + 1][:_PATHS_TRIED]
        ends = {self._narrowed(path, found[path][1]): found[path][1] for path in near}
        ends |= {path: found[path][1] for path in near}

        def rank(path: Path) -> tuple[int, bool, int, str]:
            # A typed date can be compared and sorted, which the label of a time span cannot.
            return len(self._values(path)), not _is_typed(ends[path]), path.length, ends[path].value

        ranked = sorted(ends, key=rank)[:_PATHS_OFFERED]
        derived = {self._as_derived(path): None for path in ranked}
        return sorted(derived, key=lambda path: path in ranked)

    def shown(self, path: Path) -> PathChoice:
        examples = [self._example(thing, path) for thing in [self._thing, *self._others(path)]]
        return PathChoice(write_relation(path, {}), self._in_words(path), examples)

    def _reaching(self, back: int, on: int) -> Iterator[tuple[Path, Term]]:
        directions = [True] * back + [False] * on
        variables = [f"?p{at}" for at in range(len(directions))]
        # A path through a class would lead to all its members.
        tests = [
            f"{variable} != <{RDF_TYPE}>" for variable in variables[: max(back, back + on - 1)]
        ]
        tests += [f"!sameTerm(?n{at}, {write_term(self._thing)})" for at in range(1, back + on + 1)]
        tests.append(self._test(end := f"?n{len(directions)}"))
        pattern = self._pattern(list(zip(variables, directions, strict=True)))
        shown, wanted = " ".join([*variables, end]), " && ".join(tests)
        query = f"SELECT DISTINCT {shown} {{ {pattern} FILTER({wanted}) }}"
        for *properties, term in self._raw(query).rows():
            iris = [each.value for each in properties if each]
            if term and self._knowledge.profile.properties.keys() >= set(iris):
                yield Path.of(*map(Step, iris, directions)), term

    def _pattern(self, steps: list[tuple[str, bool]]) -> str:
        nodes = [write_term(self._thing), *(f"?n{at}" for at in range(1, len(steps) + 1))]
        return " ".join(
            f"{end} {predicate} {start} ." if inverse else f"{start} {predicate} {end} ."
            for (predicate, inverse), (start, end) in zip(steps, pairwise(nodes), strict=True)
        )

    def _test(self, end: str) -> str:
        text = write_term(Literal(self._value.lower()))
        compare = "CONTAINS({}, {})" if len(self._value) >= _SHORTEST_PART else "{} = {}"
        tests = [f"sameTerm({end}, {write_term(term)})" for term in self._named]
        tests += [f"isNumeric({end}) && {end} = {number}" for number in self._numbers]
        tests.append(f"isLiteral({end}) && {compare.format(f'LCASE(STR({end}))', text)}")
        return f"({' || '.join(tests)})"

    def _is_whole(self, end: Term) -> bool:
        """Whether the value is all of `end`; a year is all that people say of a date."""
        if end in self._named or fold(end.value) == fold(self._value):
            return True
        with suppress(ValueError):
            return float(end.value) in map(float, self._numbers)
        is_date = _DATE_PART.fullmatch(self._value) and _DATE_PART.match(end.value)
        return bool(is_date) and end.value.startswith(self._value)

    def _narrowed(self, path: Path, end: Term) -> Path:
        """With the condition on the way that leaves out most of the path's other values."""
        best, fewest = path, len(self._values(path))
        for candidate in self._conditioned(path, end) if fewest > 1 else ():
            count = len(self._values(candidate))
            # A condition that only this thing meets would teach nothing.
            if (
                0 < count < fewest
                and len(self._ask(Rows(_having(candidate), limit=2)).bindings) > 1
            ):
                best, fewest = candidate, count
        return best

    def _as_derived(self, path: Path) -> Path:
        """The view's property that says the same, so that the two do not become rival readings."""
        knowledge = self._knowledge
        derived = (
            knowledge.names.links(self._thing.value).outgoing & knowledge.view.definitions.keys()
        )
        things = [self._thing, *self._others(path)]
        for iri in sorted(filter(knowledge.view.is_shown, derived)) if path.length > 1 else ():
            step = Path.along(iri)
            if all(self._values(step, thing) == self._values(path, thing) for thing in things):
                return step
        return path

    def _others(self, path: Path) -> list[Iri]:
        """Things of the same class that have the path."""
        classes = tuple(sorted(self._knowledge.names.entity(self._thing.value).classes))
        alike = Things((IsA(classes), Related(path)) if classes else (Related(path),))
        found = self._ask(Rows(alike, limit=_OTHERS_SHOWN + 1)).rows()
        return [iri for (iri,) in found if isinstance(iri, Iri) and iri != self._thing][
            :_OTHERS_SHOWN
        ]

    def _conditioned(self, path: Path, end: Term) -> Iterator[Path]:
        """The path with each trait of each node on the way to `end`, the last node first."""
        pattern = self._pattern([(write_term(Iri(s.property)), s.inverse) for s in path.steps])
        reaches = f"FILTER(sameTerm(?n{path.length}, {write_term(end)}))"
        for at in range(path.length - 1, 0, -1):
            query = (
                f"SELECT DISTINCT ?p ?o {{ {pattern} {reaches} ?n{at} ?p ?o FILTER(!isBlank(?o)) }}"
            )
            traits = [(p.value, o) for p, o in self._raw(query).rows() if p and o]
            on_the_way = {step.property for step in path.steps[at:]} | set(LABELS)
            traits = [(iri, value) for iri, value in traits if iri not in on_the_way]
            traits.sort(
                key=lambda t: (t[0] != RDF_TYPE, isinstance(t[1], Literal), t[0], t[1].value)
            )
            for iri, value in traits[:_CONDITIONS_TRIED]:
                has = Related(Path.along(iri), Things((OneOf((value,)),)))
                where = Where(Things((IsA((value.value,)) if iri == RDF_TYPE else has,)))
                yield Path.of(*path.legs[:at], where, *path.legs[at:])

    def _values(self, path: Path, thing: Iri | None = None) -> set[Term | None]:
        return {row[-1] for row in self._ask(_values_of(thing or self._thing, path)).rows()}

    def _example(self, thing: Iri, path: Path) -> Example:
        knowledge, meaning = self._knowledge, _values_of(thing, path)
        result = self._ask(meaning)
        labels = labels_for(knowledge.names, result, self._language)
        columns = Columns(
            knowledge.numbers, knowledge.grammar.query(meaning), labels, self._language
        )
        values = "; ".join(columns.text(row, result.variables[-1]) for row in result.bindings)
        shortened = values if len(values) <= _TEXT_SHOWN else values[: _TEXT_SHOWN - 1] + "…"
        return Example(self._name(thing), shortened)

    def _in_words(self, path: Path) -> str:
        words = []
        for leg in path.legs:
            match leg:
                case Step(iri, inverse):
                    words.append(f"{'←' if inverse else '→'} {self._name(Iri(iri))}")
                case Where(Things((IsA((iri,)),))):
                    words.append(f"({self._name(Iri(iri))})")
                case Where(Things((Related(step, Things((OneOf((value,)),))),))):
                    words.append(f"({self._name(Iri(step.first.property))}: {self._name(value)})")
        return " ".join(words).removeprefix("→ ")

    def _name(self, term: Term) -> str:
        if isinstance(term, Literal):
            return term.value
        return self._knowledge.names.labels([term.value], self._language)[term.value]

    def _ask(self, meaning: Rows) -> Result:
        return self._raw(self._knowledge.grammar.query(meaning))

    def _raw(self, query: str) -> Result:
        """A shape that is too wide to search is passed over."""
        with suppress(QueryError):
            graph = self._knowledge.graph
            return graph.query(query, trusted=True, timeout=_SECONDS, row_limit=_ROWS)
        return Result({})


def _having(path: Path) -> Things:
    return Things((Related(path),))


def _values_of(thing: Iri, path: Path) -> Rows:
    return Rows(Things((OneOf((thing,)),)), (Value(path),))


def _is_name_of(path: Path, found: dict[Path, tuple[bool, Term]]) -> bool:
    """Whether it only goes on from the wanted thing to that thing's name."""
    reached = (found.get(path.start(length)) for length in range(1, path.length))
    return not _is_typed(found[path][1]) and any(each and each[0] for each in reached)


def _is_typed(term: Term) -> bool:
    return isinstance(term, Literal) and term.datatype not in (None, XSD + "string")


def _numbers_in(text: str) -> set[str]:
    """The text as a number, with either decimal mark."""
    bare = re.sub(r"[\s']", "", text)
    readings = {bare.replace(",", ""), bare.replace(".", "").replace(",", ".")}
    # "2007.12" is not 200712, since a thousands separator has three digits after it.
    if re.fullmatch(r"-?\d+[.,](\d{1,2}|\d{4,})", bare):
        readings = {bare.replace(",", ".")}
    return {number for number in readings if re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", number)}
