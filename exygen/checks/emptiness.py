"""Finding the triple pattern that leaves a query without rows, and the values near it."""

from collections.abc import Callable, Iterator, Sequence

from ...kg.errors import QueryError
from ...kg.rdf.terms import RDF_TYPE, Iri, Literal, Term, write_term
from ..grounding.catalogue import Catalogue
from ..grounding.descriptions import Describer
from .patterns import Outline, Pattern
from .schema import misfits

NO_ROWS = "The query found nothing."
MAX_PROBES = 12
VALUES_SHOWN = 8


def cannot_match(outline: Outline, catalogue: Catalogue) -> bool:
    """Whether a "no" may come of the query itself: of a wrong path, or a text that is nowhere."""
    texts = (p for p in _required(outline) if isinstance(p.object, Literal))
    return any(misfits(outline, catalogue)) or any(
        not catalogue.has(p.object) for p in texts if isinstance(p.object, Literal)
    )


def why_empty(outline: Outline, catalogue: Catalogue) -> str:
    matched: list[Pattern] = []
    for pattern in _joined_order(_required(outline)[:MAX_PROBES]):
        if not catalogue.holds(_joined([*matched, pattern])):
            alone = not matched or not catalogue.holds(_joined([pattern]))
            company = "" if alone else " together with the other patterns"
            shown = _written(pattern, catalogue.written)
            hints = [*_nearby(pattern, matched, catalogue), *list(misfits(outline, catalogue))[:1]]
            return " ".join(
                [NO_ROWS, f"Nothing matches {{ {shown} }}{company}.", *filter(None, hints)]
            )
        matched.append(pattern)
    cause = "Its plain patterns match, so a filter, a path or a nested group removes every row."
    return " ".join([NO_ROWS, cause, *filter(None, _filtered_values(outline, matched, catalogue))])


def _required(outline: Outline) -> list[Pattern]:
    return [p for p in outline.patterns if not p.place.scope and p.predicate]


def _joined_order(patterns: list[Pattern]) -> Iterator[Pattern]:
    """Begin at an entity or a value, and go on along shared variables."""
    seen: set[str] = set()
    while patterns:
        best = min(
            patterns,
            key=lambda p: (
                seen.isdisjoint(p.variables),
                len(p.variables) + (p.predicate == RDF_TYPE),
            ),
        )
        patterns.remove(best)
        seen |= best.variables
        yield best


def _joined(patterns: Sequence[Pattern]) -> str:
    return " . ".join(_written(pattern, write_term) for pattern in patterns)


def _written(pattern: Pattern, write: Callable[[Term], str]) -> str:
    nodes = (pattern.subject, Iri(pattern.predicate or ""), pattern.object)
    return " ".join(_variable(n) if isinstance(n, str) else write(n) for n in nodes)


def _variable(name: str) -> str:
    return name.replace("'", "_")


def _nearby(pattern: Pattern, matched: list[Pattern], catalogue: Catalogue) -> Iterator[str]:
    """What the graph holds in place of each part of the pattern."""
    subject, predicate, target = pattern.subject, pattern.predicate or "", pattern.object
    bound = {name for it in matched for name in it.variables}
    if isinstance(target, Literal):
        named = catalogue.names.partial(target.value, 5) or catalogue.names.similar(target.value, 5)
        yield _sentence("Names and texts like it:", [it.term for it in named], catalogue)
    if isinstance(subject, Iri) or subject in bound:
        node = _variable(subject) if isinstance(subject, str) else write_term(subject)
        before = f"{_joined(matched)} . {node}" if subject in bound else node
        values = _found(f"{before} {write_term(Iri(predicate))} ?found_", catalogue)
        yield _sentence(
            "With the patterns before it, that property has these values instead:",
            values,
            catalogue,
        ) or _sentence(
            "That subject has only", _found(f"{before} ?found_ ?any_", catalogue, 25), catalogue
        )
    elif not isinstance(target, str):
        values = _found(f"?any_ {write_term(Iri(predicate))} ?found_", catalogue)
        yield _sentence("The property has values like", values, catalogue)
    if isinstance(target, Iri):
        incoming = sorted(catalogue.names.links(target.value).incoming)
        yield _sentence(
            "These properties point to its object:", [*map(Iri, incoming[:15])], catalogue
        )


def _filtered_values(
    outline: Outline, matched: list[Pattern], catalogue: Catalogue
) -> Iterator[str]:
    after_filter = outline.keys[outline.keys.index("FILTER") :] if outline.uses("FILTER") else []
    compared = {p.object for p in matched if isinstance(p.object, str) and p.object in after_filter}
    for name in sorted(compared)[:3]:
        values = _found(f"{_joined(matched)} BIND({name} AS ?found_)", catalogue)
        yield _sentence(f"Before any filter, {name} has values like", values, catalogue)


def _found(pattern: str, catalogue: Catalogue, most: int = VALUES_SHOWN) -> list[Term]:
    try:
        rows = catalogue.rows(f"SELECT DISTINCT ?found_ {{ {pattern} }} LIMIT {most}")
    except QueryError:
        return []
    return sorted((term for (term,) in rows if term), key=lambda term: term.value)


def _sentence(opening: str, terms: Sequence[Term], catalogue: Catalogue) -> str:
    return f"{opening} {', '.join(Describer(catalogue).named(terms))}." if terms else ""
