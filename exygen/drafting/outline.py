"""The view of a graph as a line for each class and property, with sample values."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...kg.errors import EndpointError, QueryError
from ...kg.names.matches import Names
from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import Iri, Term, is_valid_iri, local_name
from ...kg.sparql.prefixes import shorten
from ...kg.stores.fetching import in_parallel
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ...kg.view.view import View
from ..generation.templates import as_data

CLASS_LIMIT = 70
PROPERTY_LIMIT = 110
# A property with so few values is a category, and all of them are shown.
_CATEGORY_LIMIT = 30
_SAMPLES = 4
_CLASSES_NAMED = 4
_PAIRS = 5
_TEXT_LENGTH = 60
_COMMENT_LENGTH = 140
_SECONDS = 10


@dataclass(frozen=True)
class Outline:
    """By each term's short name, the most important first."""

    classes: dict[str, str]
    properties: dict[str, str]
    # How many of the graph's terms are not among them.
    left_out: int

    def shorter(self) -> "Outline":
        classes, properties = (
            dict(list(lines.items())[: len(lines) * 3 // 4])
            for lines in (self.classes, self.properties)
        )
        dropped = len(self.classes | self.properties) - len(classes | properties)
        return Outline(classes, properties, self.left_out + dropped)


def outline(view: View, graph: Graph, names: Names) -> Outline:
    classes = [iri for iri in view.main_classes() if is_valid_iri(iri)]
    properties = [iri for iri in view.properties if view.is_shown(iri) and is_valid_iri(iri)]
    properties.sort(key=lambda iri: (-view.properties[iri].distinct_subjects, iri))
    writer = _Writer(view, graph, names)
    shown_classes, shown_properties = classes[:CLASS_LIMIT], properties[:PROPERTY_LIMIT]
    return Outline(
        dict(in_parallel(writer.class_line, shown_classes)),
        dict(in_parallel(writer.property_line, shown_properties)),
        len(classes[CLASS_LIMIT:] + properties[PROPERTY_LIMIT:]),
    )


class _Writer:
    def __init__(self, view: View, graph: Graph, names: Names) -> None:
        self._view, self._graph, self._names = view, graph, names

    def class_line(self, iri: str) -> tuple[str, str]:
        pattern = self._view.sparql(iri, "?x", short=False)
        members = self._terms(f"SELECT DISTINCT ?x {{ {pattern} }} ORDER BY ?x LIMIT {_SAMPLES}")
        description = self._view.descriptions.get(iri)
        parents = [p for p in description.parents if p in self._view.classes] if description else []
        parts = [
            f"{self._view.classes[iri].entities} things",
            parents and f"a kind of {', '.join(map(self._short, parents[:2]))}",
            members and f"e.g. {self._listed(members, with_iris=False)}",
        ]
        return self._line(iri, [part for part in parts if part])

    def property_line(self, iri: str) -> tuple[str, str]:
        used = self._view.properties[iri]
        is_category = used.distinct_objects <= min(_CATEGORY_LIMIT, used.triples / 2)
        values = self._values(iri, _CATEGORY_LIMIT if is_category else _SAMPLES)
        many = ", several each" if used.triples > 1.2 * used.distinct_subjects else ""
        parts = [
            self._ends(iri),
            f"{used.distinct_subjects} have it{many}",
            values
            and f"{'values:' if is_category else 'e.g.'} {self._listed(values, is_category)}",
        ]
        return self._line(iri, [part for part in parts if part])

    def _ends(self, iri: str) -> str:
        """Which classes it leads from to which, since one property may serve several pairs."""
        owners: dict[str, dict[str, int]] = defaultdict(dict)
        for name, class_ in sorted(self._view.classes.items()):
            if (used := class_.properties.get(iri)) and (
                self._view.is_shown(name) or name == UNTYPED
            ):
                datatypes = sorted(used.datatypes, key=lambda each: (-used.datatypes[each], each))
                ends = [*self._commonest(used.object_classes), *map(local_name, datatypes[:1])]
                owners["|".join(ends)][name] = used.distinct_subjects
        ranked = sorted(owners, key=lambda ends: -sum(owners[ends].values()))[:_PAIRS]
        return ", ".join(f"from {'|'.join(self._commonest(owners[e]))} to {e}" for e in ranked)

    def _values(self, iri: str, count: int) -> list[Term]:
        pattern = self._view.sparql(iri, "?s", "?x", short=False)
        commonest = f"SELECT ?x {{ {pattern} }} GROUP BY ?x ORDER BY DESC(COUNT(*)) STR(?x)"
        samples = self._view.samples.get(iri, [])
        return self._terms(f"{commonest} LIMIT {count}") or [*samples[:count]]

    def _terms(self, select: str) -> list[Term]:
        try:
            rows = self._graph.query(select, trusted=True, timeout=_SECONDS).rows()
        except EndpointError:
            raise
        except QueryError:
            return []
        return [term for (term,) in rows if term]

    def _line(self, iri: str, parts: list[str]) -> tuple[str, str]:
        short, description = self._short(iri), self._view.descriptions.get(iri)
        label = self._names.labels([iri], "en")[iri]
        if description and description.labels:
            label = min(
                description.labels, key=lambda text: text.language not in ("en", None)
            ).value
        is_new = fold(label).replace(" ", "") != fold(local_name(iri)).replace(" ", "")
        head = f"{short} {_quoted(label)}" if is_new else short
        if description and description.comments:
            comment = min(description.comments, key=lambda text: text.language not in ("en", None))
            parts = [*parts, f"note: {_quoted(comment.value, _COMMENT_LENGTH)}"]
        return short, as_data(f"{head}: {'; '.join(parts)}")

    def _commonest(self, counts: Mapping[str, int]) -> list[str]:
        named = (iri for iri in counts if self._view.is_shown(iri))
        ranked = sorted(named, key=lambda iri: (-counts[iri], iri))
        more = ["…"] if ranked[_CLASSES_NAMED:] else []
        shown = [*map(self._short, ranked[:_CLASSES_NAMED]), *more]
        return shown or ["(no class)"] * bool(counts)

    def _listed(self, terms: Iterable[Term], with_iris: bool) -> str:
        listed = list(terms)
        labels = self._names.labels([term.value for term in listed if type(term) is Iri], "en")

        def shown(term: Term) -> str:
            if not isinstance(term, Iri):
                return _quoted(term.value)
            label = _quoted(labels[term.value])
            is_usable = with_iris and is_valid_iri(term.value)
            return f"{self._short(term.value)} {label}" if is_usable else label

        return ", ".join(map(shown, listed))

    def _short(self, iri: str) -> str:
        return shorten(iri, self._view.prefixes) if is_valid_iri(iri) else local_name(iri)


def _quoted(text: str, length: int = _TEXT_LENGTH) -> str:
    text = " ".join(text.replace('"', "'").split())
    return f'"{text[:length]}…"' if text[length:] else f'"{text}"'
