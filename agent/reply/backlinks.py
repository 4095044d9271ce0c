"""What points at a thing. Of a person who is only ever an author, that is all the graph knows."""

from ...grammar.meaning.nodes import IsA, OneOf, Related, Things
from ...grammar.meaning.paths import Path
from ...grammar.meaning.questions import Meaning, Rows
from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.rdf.terms import Iri, write_term
from ...kg.stores.graph import Result
from ...kg.support.folding import fold
from ...kg.view.view import is_builtin
from ..knowledge.parts import Knowledge
from ..turn_record import Backlink
from .answers import labels_for, total_rows

_PROPERTIES = 8
_FETCHED = 100
_KEPT = 24


def named_thing(meaning: Meaning) -> Iri | None:
    """The one thing that the meaning names outright."""
    for condition in meaning.things.conditions:
        if isinstance(condition, OneOf) and len(condition.terms) == 1:
            return condition.terms[0] if isinstance(condition.terms[0], Iri) else None
    return None


def backlinks(knowledge: Knowledge, thing: Iri, told: Result, language: str) -> list[Backlink]:
    """One for each property. `told` has the thing's own properties and values."""
    profile, own = knowledge.view, {row[-2:] for row in told.rows()}
    incoming = knowledge.names.links(thing.value).incoming & profile.properties.keys()
    incoming -= profile.plumbing | profile.redundant | {p for p in incoming if is_builtin(p)}
    found = []
    for property in sorted(incoming, key=lambda iri: (-profile.properties[iri].triples, iri)):
        sparql = (
            f"SELECT DISTINCT ?thing WHERE {{\n"
            f"  {profile.sparql(property, '?thing', write_term(thing), short=False)}\n"
            f"  FILTER(isIRI(?thing))\n}}"
        )
        result = knowledge.graph.query(sparql, trusted=True, row_limit=_FETCHED)
        # A link that is stated in both directions has been told.
        if all((Iri(property), other) in own for (other,) in result.rows()):
            continue
        labels = labels_for(knowledge.names, result, language)
        found.append(
            Backlink(
                question=knowledge.grammar.paraphrase(_asking(profile, property, thing), language),
                sparql=sparql,
                labels=dict(sorted(labels.items(), key=lambda named: fold(named[1]))[:_KEPT]),
                total=total_rows(knowledge.graph, sparql, result, trusted=True),
            )
        )
        if len(found) == _PROPERTIES:
            break
    return found


def _asking(profile: Profile, property: str, thing: Iri) -> Meaning:
    """With the class that all who have the property are of, which gives the question its noun."""
    related = Related(Path.along(property), Things((OneOf((thing,)),)))
    covering = [
        (kind.entities, iri)
        for iri, kind in profile.classes.items()
        if iri != UNTYPED
        and property in kind.properties
        and kind.properties[property].triples == profile.properties[property].triples
    ]
    return Rows(Things((IsA((min(covering)[1],)), related) if covering else (related,)))
