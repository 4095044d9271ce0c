"""A definition as a SPARQL pattern over the graph as it is."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Protocol

from ..rdf.terms import OWL, RDF_TYPE, XSD, Iri, Term, local_name, write_term
from .definitions import (
    IN_LANGUAGE,
    IS_IRI,
    IS_ONE_OF,
    IS_REPRESENTATIVE,
    STARTS_WITH,
    Condition,
    Definition,
    Hop,
    Route,
    Routes,
)

Lines = list[str]


class Speller(Protocol):
    """Writes the terms of one query, and hands out its variables."""

    def iri(self, iri: str) -> str: ...

    def term(self, term: Term) -> str: ...

    def variable(self, hint: str) -> str: ...


class PlainSpeller:
    """For a pattern by itself. Its variables start with `stem`."""

    def __init__(self, prefixes: Mapping[str, str] | None = None, stem: str = "via") -> None:
        self._prefix_of = {space: prefix for prefix, space in (prefixes or {}).items()}
        self._stem, self._numbers = stem, count(1)

    def iri(self, iri: str) -> str:
        local = local_name(iri)
        prefix = self._prefix_of.get(iri.removesuffix(local))
        is_plain = local.replace("-", "_").isidentifier() and local.isascii()
        return f"{prefix}:{local}" if prefix is not None and is_plain else write_term(Iri(iri))

    def term(self, term: Term) -> str:
        return self.iri(term.value) if isinstance(term, Iri) else write_term(term)

    def variable(self, hint: str) -> str:
        return f"?{self._stem}{next(self._numbers)}"


class PatternWriter:
    def __init__(self, speller: Speller) -> None:
        self._speller = speller

    def link(self, routes: Routes, start: str, end: str) -> Lines:
        return _union([self._route(route, start, end) for route in routes])

    def member(self, definition: Definition, node: str) -> Lines:
        speller = self._speller
        if definition.value:
            return self.link(definition.routes, node, speller.iri(definition.value))
        stays = not any(hop.property for route in definition.routes for hop in route.hops)
        lines = self.link(definition.routes, node, node if stays else speller.variable("via"))
        if stays or not node.startswith("?"):
            return lines
        # A code that a thousand observations use is one member.
        return _distinct([node], lines)

    def chain(self, definition: Definition, start: str, end: str) -> Lines:
        """The property taken once or more."""
        if path := self.path(definition.routes):
            return [f"{start} ({path})+ {end} ."]
        if path := self.path(tuple(map(_among_any_nodes, definition.routes))):
            ends = (f"FILTER(isIRI({node}))" for node in (start, end) if node.startswith("?"))
            return [f"{start} ({path})+ {end} .", *ends]
        # A property path cannot hold conditions, so the chain is written out to its known depth.
        return self._unrolled(definition.routes, start, end, definition.depth)

    def _unrolled(self, routes: Routes, start: str, end: str, depth: int) -> Lines:
        once = self.link(routes, start, end)
        if depth < 2:
            return once
        middle = self._speller.variable("via")
        # The rest of the chain stays on the side of a constant, and hands on a small set.
        if start.startswith("?"):
            rest, last = (middle, end), self.link(routes, start, middle)
        else:
            rest, last = (start, middle), self.link(routes, middle, end)
        return _union([once, _distinct(rest, self._unrolled(routes, *rest, depth - 1)) + last])

    def path(self, routes: Routes) -> str | None:
        """The routes as a property path, if they have neither condition nor formula."""
        if any(r.formula or any(hop.conditions for hop in r.hops) for r in routes):
            return None
        return "|".join("/".join(map(self._step, route.hops)) for route in routes)

    def _step(self, hop: Hop) -> str:
        step = self._speller.iri(hop.property)
        step = f"({step}|^{step})" if hop.both_ways else "^" * hop.inverse + step
        return step + "*" * hop.repeated

    def _route(self, route: Route, start: str, end: str) -> Lines:
        speller = self._speller
        if route.formula and len(route.hops) > 1 and not any(hop.conditions for hop in route.hops):
            # Many observations share a dataset, whose year is worked out once.
            holder = speller.variable("via")
            worked_out = self._route(route._replace(hops=route.hops[-1:]), holder, end)
            return worked_out + self._route(Route(route.hops[:-1]), start, holder)
        last = speller.variable("stored") if route.formula else end
        moves = sum(bool(hop.property) for hop in route.hops)
        here, found = start, [last]
        parts: list[Lines] = []
        for hop in _with_stars_joined(route.hops):
            if hop[0].property:
                moves -= len(hop)
                there = speller.variable("via") if moves else last
                parts.append([self._triple(here, hop, there)])
                here = there
            parts += [self._condition(here, test, found) for test in hop[-1].conditions]
        # Some stores join in the order written.
        if start.startswith("?") and not last.startswith("?"):
            parts.reverse()
        lines = [line for part in parts for line in part]
        if not route.formula:
            return lines
        value = route.formula.format(last, *reversed(found), xsd=_Datatypes(speller))
        if not end.startswith("?"):
            return [*lines, f"FILTER({value} = {end})"]
        return _group([*lines, f"BIND({value} AS {end})", f"FILTER(BOUND({end}))"])

    def _triple(self, here: str, hops: list[Hop], there: str) -> str:
        [hop, *others] = hops
        once = hop._replace(conditions=(), repeated=False)
        if sorted(it._replace(conditions=()) for it in hops) == [
            once,
            once._replace(repeated=True),
        ]:
            # Stores walk "p+" back from a constant, but try "p/p*" from every link.
            return f"{here} {self._step(once)}+ {there} ."
        if others or hop.repeated or hop.both_ways:
            return f"{here} {'/'.join(map(self._step, hops))} {there} ."
        subject, value = (there, here) if hop.inverse else (here, there)
        return f"{subject} {self._predicate(hop.property)} {value} ."

    def _predicate(self, iri: str) -> str:
        return "a" if iri == RDF_TYPE else self._speller.iri(iri)

    def _condition(self, node: str, condition: Condition, found: list[str]) -> Lines:
        speller = self._speller
        values = list(map(speller.term, condition.values))
        if condition.property == IS_IRI:
            return [f"FILTER(isIRI({node}))"]
        if condition.property == STARTS_WITH:
            return [f"FILTER(STRSTARTS(STR({node}), {values[0]}))"]
        if condition.property == IS_ONE_OF:
            return [f"FILTER({node} {'NOT ' * condition.negated}IN ({', '.join(values)}))"]
        if condition.property == IN_LANGUAGE:
            return [f"FILTER(LANGMATCHES(LANG({node}), {values[0]}))"]
        if condition.property == IS_REPRESENTATIVE:
            same, other = speller.iri(OWL + "sameAs"), speller.variable("same")
            earlier = f"{other} a [] FILTER(STR({other}) < STR({node}))"
            return [f"FILTER NOT EXISTS {{ {node} ({same}|^{same})+ {other} . {earlier} }}"]
        value = values[0] if len(values) == 1 else speller.variable("via")
        lines = [f"{node} {self._predicate(condition.property)} {value} ."]
        if len(values) > 1:
            lines.append(f"FILTER({value} IN ({', '.join(values)}))")
        if condition.negated:
            return [f"FILTER NOT EXISTS {{ {' '.join(lines)} }}"]
        if not values:
            found.append(value)
        return lines


class _Datatypes:
    """Lets a formula name a datatype as {xsd.integer}."""

    def __init__(self, speller: Speller) -> None:
        self._speller = speller

    def __getattr__(self, name: str) -> str:
        return self._speller.iri(XSD + name)


def _among_any_nodes(route: Route) -> Route:
    hops = (
        hop._replace(conditions=tuple(c for c in hop.conditions if c.property != IS_IRI))
        for hop in route.hops
    )
    return route._replace(hops=tuple(hop for hop in hops if hop != Hop()))


def _with_stars_joined(hops: tuple[Hop, ...]) -> list[list[Hop]]:
    """A repeated hop shares a path with its neighbours: alone it would match every node."""
    runs: list[list[Hop]] = []
    for hop in hops:
        before = runs[-1][-1] if runs else Hop()
        adjacent = before.property and hop.property and not before.conditions
        if adjacent and (before.repeated or hop.repeated):
            runs[-1].append(hop)
        else:
            runs.append([hop])
    return runs


def _indented(lines: Lines) -> Lines:
    return [f"  {line}" for line in lines]


def _distinct(nodes: Iterable[str], lines: Lines) -> Lines:
    variables = " ".join(node for node in nodes if node.startswith("?"))
    return _group([f"SELECT DISTINCT {variables} WHERE {{", *_indented(lines), "}"])


def _group(lines: Lines) -> Lines:
    return [f"{{ {lines[0]} }}"] if len(lines) == 1 else ["{", *_indented(lines), "}"]


def _union(branches: list[Lines]) -> Lines:
    if len(branches) == 1:
        return branches[0]
    lines: Lines = []
    for first, *rest in map(_group, branches):
        lines += [f"UNION {first}" if lines else first, *rest]
    return lines
