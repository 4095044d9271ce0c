"""Reading a path: SPARQL's property paths, with conditions in brackets and with arithmetic."""

import re
from collections.abc import Callable
from typing import TypeVar

from ...kg.rdf.terms import XSD, Literal, Term
from ..meaning.formulas import Formula, formula_of, formula_path
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Function,
    IsA,
    Not,
    OneOf,
    Operand,
    Operation,
    Operator,
    Related,
    Things,
    Value,
    narrowed,
)
from ..meaning.paths import SELF, Path, chain, either, inverse, repeated
from .graph_terms import GraphTerms
from .problems import EntryError

IRI = r"<[A-Za-z][\w+.-]*:[^<>\s]*>"
STRING = r'"(?:[^"\\]|\\.)*"'
ANY_VALUE = "*"
SELF_NAME = "self"
TOKEN_LIMIT = 200
PATH_LIMIT = 64
DEPTH_LIMIT = 20
OPERATIONS = {"+": Operation.PLUS, "-": Operation.MINUS, "*": Operation.TIMES, "÷": Operation.RATIO}
FUNCTIONS = {f.value: f for f in Function if f is not Function.COUNT}

_SAME_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "−": "-"}
_COMPARISON = re.compile(r"<=|>=|!=|<>|==?|[<>≤≥≠]")
_SIGN = re.compile(r"[|/^()\[\]+*×÷−]|-(?=\s)")
_NAME = re.compile(rf"{IRI}|https?://[^\s|()\[\]+*]+|(?:(?!\s-\s)[^|/^()\[\]+*×÷−<>=!≤≥≠])+")
# A label or an IRI may itself hold signs, as "weight [kg]" does.
_NAME_WITH_SIGNS = re.compile(r"https?://[^\s|()]+|[^|/^()<>=!≤≥≠]+")
# A plus or a star that no operand follows.
_REPETITION = re.compile(rf"[+*]\s*+(?!{IRI})($|[/|)\[\]<>=!≤≥≠+*×÷−]|-\s)")
_NUMBER = re.compile(r"-?\d[\d.,]*")
_VALUE = re.compile(rf"(?:{IRI}|{STRING}|[^\]|])*")
_CLASS_TEST = re.compile(r"an?\s+(?![\s=<>!/|\]])")
_FUNCTION = re.compile(rf"(?i:{'|'.join(FUNCTIONS)})\s*\(")
_NEGATION = re.compile(r"not\s+")

_Part = Path | Literal
_Read = TypeVar("_Read")


def limited(path: Path) -> Path:
    if len(path.options) > PATH_LIMIT:
        raise EntryError(f"A meaning may have at most {PATH_LIMIT} alternatives.")
    return path


def repetition(path: Path, *, or_none: bool) -> Path:
    if any(formula_of(step.property) for step in path.steps):
        raise EntryError("A calculation cannot be repeated.")
    try:
        return limited(repeated(path, or_none=or_none))
    except ValueError as error:
        raise EntryError(str(error)) from error


def calculation(operation: Operation, left: _Part, right: _Part) -> Path:
    if isinstance(left, Literal) and operation in (Operation.PLUS, Operation.TIMES):
        left, right = right, left
    if isinstance(left, Literal):
        raise EntryError(f"Start a calculation with a property, and not with {left.value}.")
    if operation is Operation.RATIO and isinstance(right, Literal) and not float(right.value):
        raise EntryError("A calculation cannot divide by zero.")
    other: Operand = right if isinstance(right, Literal) else _expression(right)
    return formula_path(Arithmetic(operation, _expression(left), other))


def aggregation(function: Function, path: Path) -> Path:
    return formula_path(Aggregate(function, Value(path)))


def _expression(path: Path) -> Formula | Value:
    is_one_step = path.is_step and not path.first.inverse
    return (formula_of(path.first.property) if is_one_step else None) or Value(path)


def passing(operator: Operator, values: tuple[Term, ...]) -> Things:
    """The values that pass a test."""
    if operator is Operator.EQUAL:
        return Things((OneOf(values),))
    if len(values) == 1 and isinstance(values[0], Literal):
        return Things((Compare(ITSELF, operator, values[0]),))
    return Things((Not(Things((OneOf(values),))),))


class PathReader:
    """From loosest to tightest: + and -, * and ÷, |, /, what follows a step, and ^."""

    def __init__(self, text: str, terms: GraphTerms) -> None:
        self._text = self._rest = text.strip()
        self._terms = terms
        self._tokens = self._depth = 0

    def path(self) -> Path:
        """As far as the text is one."""
        return self._as_path(self._sum())

    def comparison(self) -> Operator | None:
        sign = self._take(_COMPARISON)
        return Operator(_SAME_SIGNS.get(sign, sign)) if sign else None

    def rest(self) -> str:
        rest, self._rest = self._rest, ""
        return rest

    def end(self) -> None:
        if self._rest:
            raise self._unexpected()

    def value(self, text: str, path: Path, operator: Operator) -> Term:
        """What the path's end is compared with."""
        if not text:
            raise EntryError(f"A value must follow {operator}.")
        last = path.last if path.steps else None
        value = self._terms.value(text, last.property if last and not last.inverse else None)
        is_ordered = isinstance(value, Literal) and value.datatype not in (None, XSD + "string")
        if operator not in (Operator.EQUAL, Operator.UNEQUAL) and not is_ordered:
            raise EntryError(
                f"A number or a date such as 2020-12-31 must follow {operator}, not {text!r}."
            )
        return value

    def conditions(self) -> Things:
        """Those of the brackets that come next."""
        things = ANYTHING
        while self._sign("["):
            things = things.plus(self._nested(self._condition, "]"))
        return things

    def _sum(self) -> _Part:
        part = self._product()
        while sign := self._sign("+", "-"):
            part = self._calculated(OPERATIONS[sign], part, self._product())
        return part

    def _product(self) -> _Part:
        part = self._choice()
        while sign := self._sign("*", "÷", "/"):
            part = self._calculated(OPERATIONS.get(sign, Operation.RATIO), part, self._choice())
        return part

    def _calculated(self, operation: Operation, left: _Part, right: _Part) -> Path:
        self._require_numbers(left, right)
        return calculation(operation, left, right)

    def _require_numbers(self, *parts: _Part) -> None:
        if any(isinstance(p, Path) and self._terms.leads_to_numbers(p) is False for p in parts):
            raise EntryError(f"In {self._text!r}, each part of a calculation must lead to numbers.")

    def _choice(self) -> _Part:
        part = self._sequence()
        while self._sign("|"):
            part = limited(either(map(self._as_path, (part, self._sequence()))))
        return part

    def _sequence(self) -> _Part:
        part = self._step()
        while not self._divides(part) and self._sign("/"):
            part = limited(chain(self._as_path(part), self._as_path(self._step())))
        return part

    def _divides(self, part: _Part) -> bool:
        """No path goes on from a number but backwards, so there a slash is a division."""
        if isinstance(part, Literal):
            return True
        back = re.match(r"/[\s(]*\^\s*", self._rest)
        name = back and _NAME.match(self._rest, back.end())
        if name and self._terms.holds_values(self._terms.property(name[0].strip())):
            return False
        return bool(self._terms.leads_to_numbers(part))

    def _step(self) -> _Part:
        part = SELF if self._rest.startswith("[") else self._move()
        while isinstance(part, Path):
            if self._rest.startswith("["):
                part = narrowed(part, self.conditions())
            elif _REPETITION.match(self._rest):
                part = repetition(part, or_none=self._sign("+", "*") == "*")
            else:
                break
        return part

    def _move(self) -> _Part:
        if self._sign("^"):
            return inverse(self._as_path(self._nested(self._move)))
        if name := self._take(_FUNCTION):
            numbers = self._as_path(self._nested(self._sum, ")"))
            self._require_numbers(numbers)
            return aggregation(FUNCTIONS[name.rstrip("( ").lower()], numbers)
        return self._atom()

    def _atom(self) -> _Part:
        if self._sign("("):
            return self._nested(self._sum, ")")
        whole = _NAME_WITH_SIGNS.match(self._rest)
        is_name = whole and self._terms.is_called(whole[0].strip())
        name = self._take(_NAME_WITH_SIGNS if is_name else _NAME).strip()
        if not name:
            raise self._unexpected()
        if not is_name and _NUMBER.fullmatch(name):
            number = self._terms.value(name)
            if isinstance(number, Literal) and number.datatype:
                return number
        return self._named(name)

    def _named(self, name: str) -> Path:
        return SELF if name.lower() == SELF_NAME else Path.along(self._terms.property(name))

    def _condition(self) -> Condition:
        if self._take(_NEGATION):
            return Not(Things((self._nested(self._condition),)))
        if self._take(_CLASS_TEST):
            return IsA(tuple(map(self._terms.class_, self._texts())))
        path = self.path()
        if not path.steps and path != SELF:
            raise EntryError("Conditions in brackets need a property before or after them.")
        operator = self.comparison()
        texts = self._texts() if operator else []
        if not operator or (operator, texts) == (Operator.EQUAL, [ANY_VALUE]):
            return Related(path)
        if texts[1:] and operator not in (Operator.EQUAL, Operator.UNEQUAL):
            raise EntryError(f"Only one value may follow {operator}.")
        values = passing(operator, tuple(self.value(text, path, operator) for text in texts))
        return values.conditions[0] if path == SELF else Related(path, values)

    def _texts(self) -> list[str]:
        texts = [self._take(_VALUE).strip()]
        while self._sign("|"):
            texts.append(self._take(_VALUE).strip())
        return texts

    def _nested(self, read: Callable[[], _Read], closing: str = "") -> _Read:
        self._depth += 1
        if self._depth > DEPTH_LIMIT:
            raise EntryError(f"A path may be nested at most {DEPTH_LIMIT} deep.")
        found = read()
        if closing and not self._sign(closing):
            raise self._unexpected()
        self._depth -= 1
        return found

    def _as_path(self, part: _Part) -> Path:
        if isinstance(part, Literal):
            raise EntryError(f"{self._text!r} is not a path: {part.value} is out of place.")
        return part

    def _sign(self, *signs: str) -> str:
        found = _SIGN.match(self._rest)
        sign = _SAME_SIGNS.get(found[0], found[0]) if found else ""
        return sign if sign in signs and self._take(_SIGN) else ""

    def _take(self, pattern: re.Pattern[str]) -> str:
        if not (found := pattern.match(self._rest)):
            return ""
        self._tokens += 1
        if self._tokens > TOKEN_LIMIT:
            raise EntryError(f"A path may have at most {TOKEN_LIMIT} terms and signs.")
        self._rest = self._rest[found.end() :].lstrip()
        return found[0]

    def _unexpected(self) -> EntryError:
        token = _SIGN.match(self._rest) or _COMPARISON.match(self._rest) or _NAME.match(self._rest)
        found = token[0].strip() if token else self._rest[:1]
        what = f"{found!r} is out of place" if found else "it ends too early"
        return EntryError(f"{self._text!r} is not a path: {what}.")
