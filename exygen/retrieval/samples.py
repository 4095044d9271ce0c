"""Real values of each property of a class, fetched when its shape is first shown."""

from dataclasses import dataclass, field

from ...kg.errors import QueryError
from ...kg.profile.partitions import UNTYPED, PropertyPartition
from ...kg.rdf.terms import RDF, RDF_TYPE, Iri, Term, write_term
from ..grounding.catalogue import Catalogue

MEMBERS = 30
# A property with no more values than this is a list of codes, and all of them are shown.
FEW_VALUES = 12
MAX_CODE_LISTS = 12
SECONDS = 2.0
_VALUE = RDF + "value"


def is_code_list(use: PropertyPartition) -> bool:
    return 0 < use.distinct_objects <= FEW_VALUES and use.triples >= 2 * use.distinct_objects


@dataclass
class Samples:
    catalogue: Catalogue
    # For a class of value nodes: one value for each code that tells its members apart.
    values_by_code: dict[str, dict[Term, str]] = field(default_factory=dict)
    _known: dict[str, dict[str, list[Term]]] = field(default_factory=dict)

    def of(self, name: str, *, fetch: bool = True) -> dict[str, list[Term]]:
        """By property. Where the graph is not asked, or is slow, the profile's values serve."""
        if fetch and name not in self._known:
            self._known[name] = self._fetched(name)
        profile, own = self.catalogue.profile, self._known.get(name, {})
        return {
            iri: own.get(iri) or (list(profile.samples.get(iri, ())) if use.datatypes else [])
            for iri, use in profile.classes[name].properties.items()
        }

    def _fetched(self, name: str) -> dict[str, list[Term]]:
        found: dict[str, list[Term]] = {}
        uses = self.catalogue.profile.classes[name].properties
        try:
            typed = "" if name == UNTYPED else f"?s a {write_term(Iri(name))} ."
            members = f"{{ SELECT ?s {{ {typed} }} LIMIT {MEMBERS} }}"
            query = f"SELECT DISTINCT ?p ?o {{ {members} ?s ?p ?o }} LIMIT 3000"
            for predicate, value in self.catalogue.rows(query, SECONDS) if typed else ():
                if predicate and value:
                    found.setdefault(predicate.value, []).append(value)
            incomplete = [
                iri
                for iri, use in uses.items()
                if iri != RDF_TYPE
                and is_code_list(use)
                and len(found.get(iri, ())) < use.distinct_objects
            ]
            for iri in sorted(incomplete, key=lambda it: -uses[it].triples)[:MAX_CODE_LISTS]:
                pattern = f"{typed} ?s {write_term(Iri(iri))} ?o"
                query = f"SELECT DISTINCT ?o {{ {pattern} }} LIMIT {uses[iri].distinct_objects}"
                found[iri] = [term for (term,) in self.catalogue.rows(query, SECONDS) if term]
            if typed and _VALUE in uses:
                self._fetch_values_by_code(name, typed)
        except QueryError:
            pass
        return {iri: sorted(terms, key=lambda term: term.value) for iri, terms in found.items()}

    def _fetch_values_by_code(self, name: str, typed: str) -> None:
        """Such a code often has no label, and only its values tell what it means."""
        for iri, use in self.catalogue.profile.classes[name].properties.items():
            if iri != RDF_TYPE and is_code_list(use) and not use.datatypes:
                pattern = f"{typed} ?s {write_term(Iri(iri))} ?code ; <{_VALUE}> ?value"
                query = f"SELECT ?code (MAX(STR(?value)) AS ?one) {{ {pattern} }} GROUP BY ?code"
                for code, value in self.catalogue.rows(query, SECONDS):
                    if code and value:
                        self.values_by_code.setdefault(name, {})[code] = value.value
