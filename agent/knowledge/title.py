"""What to call a graph that its settings give no title."""

from contextlib import suppress
from pathlib import Path

from ...kg.errors import QueryError
from ...kg.names.forms import choose_label
from ...kg.profile.standard_terms import LABELS
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import OWL, SKOS, Iri, Literal, write_term
from ..config.settings import is_url
from .parts import Knowledge

# Classes whose one member stands for the whole graph, the likeliest first.
_WHOLES = (
    "http://rdfs.org/ns/void#Dataset",
    "http://www.w3.org/ns/dcat#Catalog",
    "http://purl.org/linked-data/cube#DataSet",
    SKOS + "ConceptScheme",
    OWL + "Ontology",
)
_SAYING_NOTHING = {"graph", "data", "dump", "export", "dataset", "kg", "all", "output", "triples"}
_SECONDS = 2.0
_LONGEST = 100


def graph_title(knowledge: Knowledge, language: str) -> str:
    settings = knowledge.settings
    if given := settings.title or settings.name or _own_title(knowledge, language):
        return given
    if is_url(settings.graph):
        return settings.display_title
    file = Path(settings.graph).absolute()
    stem = file.name.partition(".")[0]
    name = file.parent.name if stem.lower() in _SAYING_NOTHING or not stem else stem
    words = readable_name(name.replace("-", "_")) or stem
    return words[:1].upper() + words[1:]


def _own_title(knowledge: Knowledge, language: str) -> str | None:
    classes, labels = knowledge.profile.classes, " ".join(write_term(Iri(iri)) for iri in LABELS)
    for iri in (iri for iri in _WHOLES if iri in classes and classes[iri].entities == 1):
        pattern = f"VALUES ?label {{ {labels} }} ?whole a {write_term(Iri(iri))} ; ?label ?title"
        with suppress(QueryError):
            query = f"SELECT ?title {{ {pattern} }} LIMIT 50"
            found = knowledge.graph.query(query, trusted=True, timeout=_SECONDS).rows()
            titles = {t.language or "": t.value for (t,) in found if isinstance(t, Literal)}
            if (title := choose_label(titles, language)) and len(title) <= _LONGEST:
                return title
    return None
