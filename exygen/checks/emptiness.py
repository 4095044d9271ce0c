"""Finding the triple pattern that leaves a query without rows."""

from collections.abc import Callable, Iterator, Sequence

from ...kg.rdf.terms import RDF_TYPE, Iri, Term, write_term
from ..grounding.catalogue import Catalogue
from .patterns import Outline, Pattern

NO_ROWS = "The query found nothing."
MAX_PROBES = 12


def why_empty(outline: Outline, catalogue: Catalogue) -> str:
    required = [p for p in outline.patterns if not p.place.scope and p.predicate]
    matched: list[Pattern] = []
    for pattern in _joined_order(required[:MAX_PROBES]):
        matched.append(pattern)
        if not catalogue.holds(" . ".join(_written(it, write_term) for it in matched)):
            alone = len(matched) == 1 or not catalogue.holds(_written(pattern, write_term))
            company = "" if alone else " together with the other patterns"
            shown = _written(pattern, catalogue.written)
            return f"{NO_ROWS} Nothing matches {{ {shown} }}{company}.{_hint(pattern, catalogue)}"
    return f"{NO_ROWS} Its plain patterns match, so a filter or a nested group removes every row."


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


def _written(pattern: Pattern, write: Callable[[Term], str]) -> str:
    nodes = (pattern.subject, Iri(pattern.predicate or ""), pattern.object)
    return " ".join(n.replace("'", "_") if isinstance(n, str) else write(n) for n in nodes)


def _hint(pattern: Pattern, catalogue: Catalogue) -> str:
    if isinstance(pattern.subject, Iri):
        links = catalogue.names.links(pattern.subject.value).outgoing - {RDF_TYPE}
        return _sentence("That subject has", [catalogue.short(iri) for iri in sorted(links)])
    if isinstance(pattern.object, Iri):
        links = catalogue.names.links(pattern.object.value).incoming
        return _sentence("It is the object of", [catalogue.short(iri) for iri in sorted(links)])
    samples = catalogue.profile.samples.get(pattern.predicate or "", [])
    return _sentence("Its values look like", [catalogue.written(value) for value in samples[:3]])


def _sentence(opening: str, items: Sequence[str]) -> str:
    return f" {opening} {', '.join(items[:15])}." if items else ""
