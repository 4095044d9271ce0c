"""Finding the chats and lessons of a graph that comes under a new path."""

import logging
import shlex
from pathlib import Path

from ..kg.profile.partitions import Profile
from ..kg.profile.standard_terms import ALTERNATIVE_LABELS, COMMENTS, LABELS
from ..kg.rdf.terms import OWL, RDF, RDFS
from .config.settings import Settings, is_url
from .storage.database import Storage
from .storage.graphs import Graphs, StoredGraph

_TERMS_KEPT = 100

_log = logging.getLogger("lexygen")


def file_graph(storage: Storage, settings: Settings, profile: Profile) -> None:
    """Record the graph. If nothing is stored under it, say which known graph it looks like."""
    graphs, key, terms = Graphs(storage), settings.key, _telling_terms(profile)
    if (known := graphs.terms(key)) != terms:
        graphs.register(key, terms)
    if known is not None:
        return
    stored = {each.key: each for each in graphs.all()}
    if key in stored:
        return
    # Format 1 filed a link under the file that it led to.
    target = key if settings.name or is_url(key) else str(Path(key).resolve())
    if target in stored and graphs.terms(target) is None:
        graphs.move(target, key)
        return
    for other in sorted(stored.values(), key=_likeliest_first):
        if (other.conversations or other.lessons) and graphs.resembles(other.key, terms):
            _log.warning(
                "This graph looks like %s (conversations: %d, lessons: %d). To go on with those:"
                " lexygen graphs move %s %s",
                *(other.key, other.conversations, other.lessons, shlex.quote(other.key)),
                "GRAPH" if settings.name or settings.database else shlex.quote(key),
            )
            return


def _likeliest_first(graph: StoredGraph) -> tuple[bool, int, int]:
    was_renamed = Path(graph.key).is_absolute() and not Path(graph.key).exists()
    return not was_renamed, -graph.lessons, -graph.conversations


def _telling_terms(profile: Profile) -> list[str]:
    """The most used classes and properties, without those that any graph has."""
    uses = {iri: each.entities for iri, each in profile.classes.items()}
    uses |= {iri: each.triples for iri, each in profile.properties.items()}
    common = {*LABELS, *ALTERNATIVE_LABELS, *COMMENTS}
    own = [iri for iri in uses if iri not in common and not iri.startswith((RDF, RDFS, OWL))]
    return sorted(sorted(own, key=lambda iri: (-uses[iri], iri))[:_TERMS_KEPT])
