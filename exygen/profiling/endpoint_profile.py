"""An endpoint's profile: from its VoID, by counting, or from a sample."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pyoxigraph import Triple

from ...kg.errors import EndpointError, LexygenError, QueryError
from ...kg.names.live import IN_OUR_LANGUAGES
from ...kg.profile.counting import SAMPLE_SIZE, count_partitions
from ...kg.profile.partitions import Profile
from ...kg.profile.standard_terms import PARENTS
from ...kg.rdf.files import rdf_files
from ...kg.rdf.terms import is_valid_iri
from ...kg.rdf.triple_table import TripleTable
from ...kg.stores.fetching import (
    BATCH,
    Row,
    all_rows,
    as_triples,
    batches,
    rows_about,
    union_rows,
    written,
)
from ...kg.stores.graph import Graph
from ...kg.stores.remote import RemoteGraph
from .aggregates import count_by_queries
from .describing import DESCRIBING, describe
from .files import read_table
from .metering import MeteredGraph
from .named_graphs import find_dataset
from .options import GraphOptions
from .published_void import void_from_endpoint, void_from_file
from .row_cap import silent_row_cap
from .sampling import Sampling, sample
from .survey import Survey

_SAMPLED = Sampling(members=20)
# Values fetched to draw each property's samples from, over all properties.
_VALUE_BUDGET = 5000


def survey_endpoint(whole: RemoteGraph, options: GraphOptions) -> Survey:
    whole = whole.within([], silent_row_cap(whole))
    dataset = find_dataset(whole)
    profile, warnings = _counts(whole, whole.within(dataset.profiled), options)
    if not profile.properties or _is_only_system(profile):
        raise LexygenError(
            f"{whole.endpoint.url} shows no data. Most likely it lies in a graph other than"
            " the default graph given, the credentials hide it, or nothing is loaded yet."
        )
    profile.sampled |= dataset.profiled != dataset.queried
    prefixes: dict[str, str] = {}
    ontology = read_table(rdf_files(options.ontologies), prefixes)
    words = TripleTable(_words(whole.within(dataset.queried), profile, options))
    describe(profile, words, ontology, prefixes, options.prefixes)
    return Survey(profile, warnings + dataset.warnings, dataset.queried, whole.row_cap)


def _is_only_system(profile: Profile) -> bool:
    own = [iri for iri in profile.properties if not iri.startswith("http://www.w3.org/")]
    return bool(own) and all(iri.startswith("http://www.openlinksw.com/") for iri in own)


def _counts(whole: Graph, graph: Graph, options: GraphOptions) -> tuple[Profile, list[str]]:
    if (
        published := void_from_file(options.void)
        if options.void
        else void_from_endpoint(whole, graph)
    ):
        return published, []
    try:
        metered = MeteredGraph(graph, options.profile_budget, options.timeout, "Counting")
        return count_by_queries(metered), []
    except EndpointError:
        raise
    except QueryError as error:
        return sampled_profile(graph, options.step_budget), [
            "The endpoint could not be counted in full, so its profile comes from a sample"
            f" and may lack rare classes and properties. {error}"
        ]


def sampled_profile(graph: Graph, budget: float) -> Profile:
    drawn = sample(graph, None, replace(_SAMPLED, budget=budget))
    profile = count_partitions(TripleTable(drawn.triples))
    profile.sampled = True
    return profile


def _words(graph: Graph, profile: Profile, options: GraphOptions) -> Iterator[Triple]:
    """Descriptions of the schema, values, and some things. A slow store gives what it can."""
    for fetch in (_descriptions, _values, _things):
        with suppress(QueryError):
            yield from as_triples(
                fetch(MeteredGraph(graph, options.step_budget, task="Describing"), profile)
            )
    # A store that has died meanwhile must not leave a poor profile in the cache.
    graph.query("ASK {}", trusted=True)


def _descriptions(graph: Graph, profile: Profile) -> Iterator[Row]:
    """The most used terms first, in case time runs out, each batch with its ancestors."""
    uses = Counter({iri: class_.entities for iri, class_ in profile.classes.items()})
    uses.update({iri: counts.triples for iri, counts in profile.properties.items()})
    seen = set(uses)
    for batch in batches((iri for iri, _ in uses.most_common()), 4 * BATCH):
        terms = set(batch)
        while terms:
            rows = rows_about(graph, terms, DESCRIBING, IN_OUR_LANGUAGES)
            yield from rows
            terms = {row["o"]["value"] for row in rows if row["p"]["value"] in PARENTS} - seen
            seen |= terms


def _values(graph: Graph, profile: Profile) -> Iterator[Row]:
    iris = [iri for iri, c in profile.properties.items() if c.datatypes and is_valid_iri(iri)]
    iris.sort(key=lambda iri: -profile.properties[iri].triples)
    each = min(10 * SAMPLE_SIZE, max(SAMPLE_SIZE, _VALUE_BUDGET // (len(iris) or 1)))
    selects = [
        f"SELECT DISTINCT ({iri} AS ?p) ?o {{ ?x {iri} ?o FILTER(isLiteral(?o)) }} LIMIT {each}"
        for iri in (written([iri]) for iri in iris)
    ]
    for batch in batches(selects):
        for row in union_rows(graph, batch, each):
            yield row | {"s": {"type": "bnode", "value": "any"}}


def _things(graph: Graph, profile: Profile) -> Iterator[Row]:
    return all_rows(graph, "SELECT ?s ?p ?o { ?s ?p ?o FILTER(isIRI(?o)) }", 500)
