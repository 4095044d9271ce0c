"""A class as a compact shape for a capable model: ShEx, with VoID's counts and real values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...kg.profile.partitions import UNTYPED, PropertyPartition
from ...kg.profile.standard_terms import LABELS
from ...kg.rdf.terms import RDF, RDF_TYPE, XSD, Iri, Literal, Term
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.descriptions import Describer
from .samples import Samples, is_code_list

TARGETS_SHOWN = 6
VALUES_CHARACTERS = 60
CODES_CHARACTERS = 420
COMMENT_CHARACTERS = 140
ALIKE_SHOWN = 25


@dataclass(frozen=True)
class Shapes:
    describer: Describer
    samples: Samples
    # The class beside which each property's comment stands, since once is enough.
    _commented: dict[str, str] = field(default_factory=dict)

    @property
    def _catalogue(self) -> Catalogue:
        return self.describer.catalogue

    def properties(self, name: str) -> list[str]:
        own = self._catalogue.profile.classes[name].properties
        view, weights = self._catalogue.view, self.describer.weights
        shown = (
            iri
            for iri in own.keys() - {RDF_TYPE}
            if iri not in view.bookkeeping - {*LABELS}
            or weights.get(iri, 0) >= 1
            or name in view.bookkeeping
        )
        return sorted(
            shown, key=lambda it: (-weights.get(it, 0), it in view.plumbing, -own[it].triples, it)
        )

    def brief(self, name: str, most: int, alike: Sequence[str] = ()) -> str:
        """On one line, with the first `most` properties."""
        own, ranked = self._catalogue.profile.classes[name].properties, self.properties(name)
        parts = [self._catalogue.explained(iri) + self._links(own[iri], 1) for iri in ranked[:most]]
        parts += [f"{len(ranked) - most} more"] * (len(ranked) > most)
        return f"{self._heading(name, alike)} {{ {'; '.join(parts)} }}"

    def full(
        self,
        name: str,
        most: int,
        alike: Sequence[str] = (),
        *,
        listed: int = 0,
        fetch: bool = True,
    ) -> str:
        """`most` properties with a line each, and `listed` more by name."""
        ranked, values = self.properties(name), self.samples.of(name, fetch=fetch)
        comment = "" if alike else self.comment(name)
        lines = [f"{self._heading(name, alike)} {{" + (f"  # {comment}" if comment else "")]
        lines += [f"  {self._line(name, iri, values[iri])}" for iri in sorted(ranked[:most])]
        rest = [self._catalogue.explained(iri) for iri in ranked[most : most + listed]]
        rest += [f"{left} more"] if (left := len(ranked) - most - listed) > 0 else []
        return "\n".join([*lines, *[f"  # also {', '.join(rest)}"] * bool(rest), "}"])

    def comment(self, iri: str) -> str:
        described = self._catalogue.profile.descriptions.get(iri)
        texts = self.describer.in_my_language(described.comments) if described else []
        return quoted(texts[0].value, COMMENT_CHARACTERS) if texts else ""

    def _heading(self, name: str, alike: Sequence[str]) -> str:
        """Classes that have the same properties share one shape."""
        headings = [self._counted(iri) for iri in (name, *alike[:ALIKE_SHOWN])]
        more = len(alike) - ALIKE_SHOWN
        return " | ".join(headings + [f"{more} more classes"] * (more > 0))

    def _counted(self, name: str) -> str:
        profile = self._catalogue.profile
        own = profile.classes[name]
        if name == UNTYPED:
            return f"Nodes with no rdf:type ({own.entities})"
        described = profile.descriptions.get(name)
        parents = [it for it in described.parents if ":" in it][:2] if described else []
        above = f", subclass of {', '.join(map(self._catalogue.short, parents))}" if parents else ""
        return f"{self.describer.named([Iri(name)])[0]} ({own.entities}{above})"

    def _line(self, name: str, iri: str, values: list[Term]) -> str:
        partition = self._catalogue.profile.classes[name]
        use = partition.properties[iri]
        kinds = [self._catalogue.short(it) for it in _commonest(use.datatypes) if it not in _TEXT]
        line = self.describer.named([Iri(iri)])[0] + self._links(use, TARGETS_SHOWN)
        line += "".join(f" {kind}" for kind in kinds[:2])
        notes = []
        if not self._catalogue.profile.sampled and use.distinct_subjects:
            line += " +" if use.triples > use.distinct_subjects else ""
            if use.distinct_subjects < partition.entities:
                notes.append(f"{use.distinct_subjects} have it")
        notes.append(self._examples(name, use, values))
        if self._commented.setdefault(iri, name) == name:
            notes.append(self.comment(iri))
        return line + (f"  # {'; '.join(filter(None, notes))}" if any(notes) else "")

    def _links(self, use: PropertyPartition, most: int) -> str:
        ends = _commonest(use.object_classes)
        shown = ["NODE" if it == UNTYPED else f"@{self._catalogue.short(it)}" for it in ends[:most]]
        return f" {'|'.join(shown + ['…'] * (len(ends) > most))}" if ends else ""

    def _examples(self, name: str, use: PropertyPartition, values: list[Term]) -> str:
        codes = is_code_list(use)
        if not codes and not use.datatypes and UNTYPED not in use.object_classes:
            return ""
        values = self.describer.in_my_language(values)
        bare = [_without_datatype(it) if len(use.datatypes) == 1 else it for it in values]
        # The first few of a sorted list look alike.
        spread = bare if codes else bare[:: max(len(bare) // 3, 1)][:3]
        room, shown = CODES_CHARACTERS if codes else VALUES_CHARACTERS, list[str]()
        coded = self.samples.values_by_code.get(name, {})
        for term, text in zip(spread, self.describer.named(spread), strict=True):
            text += f" (with the value {quoted(coded[term], 30)})" if term in coded else ""
            if not shown or sum(map(len, shown)) + len(text) <= room:
                shown.append(text)
        whole = len(shown) == use.distinct_objects and not self._catalogue.profile.sampled
        return f"{'one of' if whole else 'like'} {', '.join(shown)}" if shown else ""


_TEXT = (XSD + "string", RDF + "langString")


def _commonest(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda iri: (-counts[iri], iri))


def _without_datatype(term: Term) -> Term:
    """The shape has named it already."""
    return Literal(term.value, None, term.language) if isinstance(term, Literal) else term
