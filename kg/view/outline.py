"""A view in words, for the steward."""

from collections.abc import Iterator

from ..profile.partitions import UNTYPED, Description, PropertyPartition
from ..rdf.local_names import readable_name
from ..rdf.terms import local_name
from .patterns import PlainSpeller
from .view import View

_MOST_NAMED = 3


def summary(view: View) -> str:
    """The idioms that were found, each with the number of its terms."""
    found = [f"{idiom} ({len(terms):,})" for idiom, terms in view.idioms.items() if terms]
    return f"{', '.join(found)}." if found else "the graph is read as it is."


def outline(view: View, language: str) -> str:
    return "\n".join(_Outline(view, language).lines())


class _Outline:
    def __init__(self, view: View, language: str) -> None:
        self._view, self._language = view, language
        self._short = PlainSpeller(view.prefixes).iri

    def lines(self) -> Iterator[str]:
        view = self._view
        yield f"Idioms: {summary(view)}"
        for iri in [*view.main_classes(), *[UNTYPED] * (UNTYPED in view.classes)]:
            class_ = view.classes[iri]
            shown = {p: used for p, used in class_.properties.items() if view.is_shown(p)}
            if iri != UNTYPED or shown:
                yield f"\n{self._term(iri)}: {class_.entities:,}"
            for prop, used in sorted(shown.items(), key=lambda item: -item[1].triples):
                yield f"  {self._term(prop)} → {self._range(used)}: {used.triples:,}"
        if view.definitions:
            yield "\nDefinitions"
        for iri, definition in view.definitions.items():
            pattern = view.sparql(iri, "?s", None if definition.is_class else "?o")
            yield f"  {self._short(iri)}: {pattern}"
        if view.shortcuts:
            yield "\nNamed paths"
        for shortcut in view.shortcuts:
            steps = ("^" * inverse + self._short(prop) for prop, inverse in shortcut.steps)
            yield f"  {self._name(shortcut.name)}: {'/'.join(steps)}"
        for title, terms in (("Replaced", view.plumbing), ("Bookkeeping", view.bookkeeping)):
            if iris := sorted(t for t in terms if t in view.properties or t in view.classes):
                yield f"\n{title}: {', '.join(map(self._short, iris))}"

    def _name(self, iri: str) -> str:
        labels = self._view.descriptions.get(iri, Description()).labels
        order = (self._language, None, "en")
        found = (label.value for tag in order for label in labels if label.language == tag)
        return next(found, "no class" if iri == UNTYPED else readable_name(iri))

    def _term(self, iri: str) -> str:
        return self._name(iri) if iri == UNTYPED else f"{self._name(iri)} ({self._short(iri)})"

    def _range(self, used: PropertyPartition) -> str:
        kinds = {self._name(iri): n for iri, n in used.object_classes.items()}
        kinds |= {local_name(iri): n for iri, n in used.datatypes.items()}
        return ", ".join(sorted(kinds, key=lambda kind: -kinds[kind])[:_MOST_NAMED])
