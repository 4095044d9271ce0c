"""The stages for a graph behind an endpoint."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from ...kg.endpoint import Endpoint
from ...kg.errors import EndpointError, QueryError
from ...kg.names.current import CurrentNames, name_checksums, name_node_selects, name_properties
from ...kg.names.index import NameIndex
from ...kg.names.live import IN_OUR_LANGUAGES, LiveNames
from ...kg.names.matches import Names
from ...kg.profile.partitions import Profile
from ...kg.profile.standard_terms import text_properties
from ...kg.rdf.files import rdf_files
from ...kg.rdf.terms import XSD, is_valid_iri
from ...kg.stores.fetching import Row, all_rows, as_triples, written
from ...kg.stores.graph import Graph
from ...kg.stores.remote import RemoteGraph
from ...kg.support.cache import Version, digest, files_digest
from ...kg.support.progress import progress
from ...kg.view.view import View
from .endpoint_state import EndpointState, content_checksum, regional_tags
from .metering import MeteredGraph
from .options import GraphOptions
from .survey import NAMES, PROFILE, VIEW, Survey
from .view_sample import names_in_view, view_sample

_STATE = "endpoint.json"
# Comparing the content takes a scan, so a server does it no more often.
_SECONDS_BETWEEN_SCANS = 300
# Up to so many distinct values, a property is a category, and worth indexing first.
_CATEGORY_LIMIT = 500
_CATEGORIES = 100
_EVERYTHING = "SELECT ?s ?p ?o { ?s ?p ?o }"


def built(
    endpoint: Endpoint,
    folder: Path,
    options: GraphOptions,
    settings: str,
    with_names: bool,
    refresh: bool,
) -> Version:
    void = files_digest(rdf_files([options.void] if options.void else []))
    settings = digest(settings, void, options.name_limit, options.profile_budget)
    graph = RemoteGraph(endpoint, options.timeout)
    version = _version(folder, settings, refresh)
    if with_names and _has_changed(graph, version):
        version = _version(folder, settings, refresh=True)
    if not version.has(PROFILE):
        from .endpoint_profile import survey_endpoint

        survey = survey_endpoint(graph, options)
        with version.building(PROFILE) as path:
            survey.save(path)
    if with_names and not all(map(version.has, (VIEW, NAMES, _STATE))):
        survey = Survey.load(version.folder / PROFILE)
        _index_names(graph.within(survey.graphs, survey.row_cap), version, survey.profile, options)
    return version


def _version(folder: Path, settings: str, refresh: bool) -> Version:
    """The latest finished version; on `refresh` an unfinished one that is newer, or a new one."""
    versions = [v for v in Version.all_in(folder) if v.fingerprint.startswith(settings)]
    finished = [version for version in versions if version.has(NAMES)]
    if finished and not refresh:
        return finished[-1]
    if versions and versions[-1] not in finished:
        return versions[-1]
    return Version(folder, f"{settings}{time.time_ns():x}")


def _has_changed(graph: RemoteGraph, version: Version) -> bool:
    """An index that is taken as whole would deny the names added since."""
    if not all(map(version.has, (PROFILE, NAMES, _STATE))):
        return False
    state = EndpointState.load(version.folder / _STATE)
    survey = Survey.load(version.folder / PROFILE)
    return state.is_whole and content_checksum(graph.within(survey.graphs)) != state.content


def open_endpoint(
    endpoint: Endpoint,
    version: Version,
    survey: Survey,
    view: View,
    options: GraphOptions,
    cleanup: ExitStack,
) -> tuple[Graph, Names, Callable[[], bool]]:
    """The graph, its names, and a function that tells whether to prepare it again."""
    whole = RemoteGraph(endpoint, options.timeout, options.service_hosts)
    graph = whole.within(survey.graphs, survey.row_cap)
    state = EndpointState.load(version.folder / _STATE)
    index = NameIndex(version.folder / NAMES, graph, view)
    cleanup.callback(index.close)
    indexed = index if state.is_whole else LiveNames(index, graph, view, state.tags)
    names = CurrentNames(indexed, state.names, graph, view, state.is_whole)
    cleanup.callback(names.close)
    scanned, differs = time.monotonic(), False

    def is_stale() -> bool:
        nonlocal scanned, differs
        if state.is_whole and not differs and time.monotonic() > scanned + _SECONDS_BETWEEN_SCANS:
            scanned = time.monotonic()
            with suppress(QueryError):
                differs = content_checksum(graph) != state.content
        return state.is_whole and (differs or names.has_changed)

    return graph, names, is_stale


def _index_names(graph: Graph, version: Version, profile: Profile, options: GraphOptions) -> None:
    from ...kg.names.indexing import build_name_index
    from ...kg.rdf.triple_table import TripleTable
    from ...kg.view.derivation import derive_view
    from .files import read_table

    small = profile.triples <= options.name_limit and not profile.sampled
    # Taken first, so that a change during the fetch shows at the next start.
    content = content_checksum(graph) if small else ""
    metered = MeteredGraph(graph, options.step_budget)
    fetched = (
        all_rows(metered, _EVERYTHING) if small else _names(metered, profile, options.name_limit)
    )
    rows: list[Row] = []
    try:
        for row in progress(islice(fetched, options.name_limit), "Fetching names", "triples"):
            rows.append(row)
    except EndpointError:
        raise
    except QueryError:
        small = False
    typed = {
        (r["p"]["value"], r["o"]["value"]) for r in rows if r["o"].get("datatype") == XSD + "string"
    }
    table = TripleTable(as_triples(rows))
    # Pages are unsorted, so only the count shows that none was missed.
    is_whole = small and len(set(map(repr, rows))) == profile.triples
    ontology = read_table(rdf_files(options.ontologies), {})
    metered = MeteredGraph(graph, options.step_budget, task="Looking for idioms")
    if is_whole:
        view, table = derive_view(table, ontology, profile)
    else:
        sample = view_sample(metered, profile)
        view = derive_view(TripleTable(as_triples(sample)), ontology, profile)[0]
        rows += names_in_view(metered, view, sample, options.name_limit)
    try:
        for select in name_node_selects(view):
            rows += all_rows(metered, select, options.name_limit)
    except QueryError:
        is_whole = False
    if not is_whole:
        table = TripleTable(as_triples(rows))
    tags = [] if is_whole else regional_tags(graph, profile, rows)
    checksums = {iri: list(names) for iri, names in name_checksums(rows, view).items()}
    with version.building(_STATE) as path:
        EndpointState(is_whole, content, tags, checksums).save(path)
    with version.building(VIEW) as path:
        path.write_text(view.changes_to_json(profile))
    with version.building(NAMES) as path:
        build_name_index(path, table, ontology, view, typed)


def _names(graph: Graph, profile: Profile, limit: int) -> Iterator[Row]:
    """The values of categories, then labels, then other names."""
    counts = profile.properties
    categories = [
        iri for iri in text_properties(profile) if counts[iri].distinct_objects <= _CATEGORY_LIMIT
    ]
    categories.sort(key=lambda iri: -counts[iri].triples)
    for iri in filter(is_valid_iri, [] if profile.sampled else categories[:_CATEGORIES]):
        property_ = written([iri])
        select = (
            f"SELECT (SAMPLE(?x) AS ?s) ({property_} AS ?p) ?o {{ ?x {property_} ?o }} GROUP BY ?o"
        )
        yield from all_rows(graph, select, _CATEGORY_LIMIT)
    for iri in name_properties(profile):
        property_ = written([iri])
        pattern = f"?s {property_} ?o FILTER({IN_OUR_LANGUAGES})"
        yield from all_rows(graph, f"SELECT ?s ({property_} AS ?p) ?o {{ {pattern} }}", limit)
