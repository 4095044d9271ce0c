"""From a file or an endpoint to a graph that is ready for questions."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Self

from ...kg.endpoint import Endpoint
from ...kg.names.index import NameIndex
from ...kg.names.matches import Names
from ...kg.profile.partitions import Profile
from ...kg.rdf.files import rdf_files
from ...kg.rdf.imports import IMPORTS, Closure, with_imports
from ...kg.rdf.terms import Iri, Literal, Term
from ...kg.stores.embedded import EmbeddedStore
from ...kg.stores.graph import Graph
from ...kg.support.cache import (
    Version,
    digest,
    files_digest,
    locked,
    record_source,
    remove_abandoned,
)
from ...kg.view.view import View
from .options import GraphOptions
from .survey import NAMES, PROFILE, SAMPLE, STORE, VIEW, Survey

Source = Path | Sequence[Path] | Endpoint
_DEFAULTS = GraphOptions()
_SAMPLE_LIMIT = 3000


@dataclass
class Prepared:
    graph: Graph
    profile: Profile
    view: View
    names: Names
    warnings: list[str]
    _version: Version
    _cleanup: Callable[[], None]
    # Whether an endpoint's data has changed, so that it is worth preparing with `refresh`.
    is_stale: Callable[[], bool]

    @property
    def fingerprint(self) -> str:
        """Changes with the graph."""
        return self._version.fingerprint

    @property
    def folder(self) -> Path:
        """For whatever else is derived from this version of the graph, and goes with it."""
        return self._version.folder

    def sample_triples(self) -> list[tuple[Iri, Iri, Term]]:
        """A few thousand triples at most, which show as much of the schema as they can."""
        from .sampling import Sampling, sample

        with locked(self.folder.parent):
            if not self._version.has(SAMPLE):
                triples = sample(self.graph, self.profile, Sampling(budget=60)).terms()[
                    :_SAMPLE_LIMIT
                ]
                with self._version.building(SAMPLE) as path:
                    path.write_text(json.dumps([list(map(astuple, row)) for row in triples]))
            rows = json.loads((self.folder / SAMPLE).read_text())
        return [(Iri(*s), Iri(*p), Iri(*o) if len(o) == 1 else Literal(*o)) for s, p, o in rows]

    def close(self) -> None:
        self._cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def prepare(
    source: Source, cache_dir: Path, options: GraphOptions = _DEFAULTS, *, refresh: bool = False
) -> Prepared:
    """Load, profile and index the graph, or reuse what `cache_dir` holds of it.

    A change in a file is noticed, and one in an endpoint that is indexed whole. Any other endpoint
    is read again only on `refresh`.
    """
    with ExitStack() as cleanup:
        with locked(folder := _source_folder(source, cache_dir, options)):
            version = _built(source, folder, options, [PROFILE, VIEW, NAMES, STORE], refresh)
            version.claim()
            cleanup.callback(version.release)
            version.remove_unused_others()
        remove_abandoned(cache_dir)
        survey = Survey.load(version.folder / PROFILE)
        view = View.with_changes(survey.profile, (version.folder / VIEW).read_text())
        graph: Graph
        is_stale: Callable[[], bool] = _never
        if isinstance(source, Endpoint):
            from . import endpoints

            opened = endpoints.open_endpoint(source, version, survey, view, options, cleanup)
            graph, names, is_stale = opened
        else:
            graph = EmbeddedStore(
                version.folder / STORE, options.timeout, options.service_hosts, options.workers
            )
            cleanup.callback(graph.close)
            names = index = NameIndex(version.folder / NAMES, graph, view)
            cleanup.callback(index.close)
            if imports := survey.profile.properties.get(IMPORTS):
                survey.warnings += _closure(source, options).warnings(imports.distinct_objects)
        close = cleanup.pop_all().close
    return Prepared(graph, survey.profile, view, names, survey.warnings, version, close, is_stale)


def profile_of(
    source: Source, cache_dir: Path, options: GraphOptions = _DEFAULTS, *, refresh: bool = False
) -> Profile:
    """The profile alone, which is quicker than `prepare`, and is kept for it."""
    with locked(folder := _source_folder(source, cache_dir, options)):
        version = _built(source, folder, options, [PROFILE], refresh)
        return Survey.load(version.folder / PROFILE).profile


def _never() -> bool:
    return False


def _paths(source: Path | Sequence[Path]) -> list[Path]:
    return [source] if isinstance(source, Path) else list(source)


def _closure(source: Path | Sequence[Path], options: GraphOptions) -> Closure:
    return with_imports(rdf_files(_paths(source)), given_apart=rdf_files(options.ontologies))


def _source_folder(source: Source, cache_dir: Path, options: GraphOptions) -> Path:
    if isinstance(source, Endpoint):
        # Other credentials may see other data.
        identity: object = (source.url, source.default_graphs, source.user)
    else:
        rdf_files(_paths(source))
        identity = [str(path.resolve()) for path in _paths(source)]
    return cache_dir / digest(identity, [str(path.resolve()) for path in options.ontologies])


def _built(
    source: Source, folder: Path, options: GraphOptions, stages: list[str], refresh: bool
) -> Version:
    given = [] if isinstance(source, Endpoint) else _paths(source)
    record_source(folder, [*given, *options.ontologies])
    ontologies = with_imports(rdf_files(options.ontologies)).files
    files = [] if isinstance(source, Endpoint) else _closure(source, options).files
    options = replace(options, ontologies=tuple(ontologies))
    settings = digest(files_digest(ontologies), dict(options.prefixes))
    if isinstance(source, Endpoint):
        from . import endpoints

        return endpoints.built(source, folder, options, settings, NAMES in stages, refresh)
    version = Version(folder, digest(files_digest(files), settings))
    if missing := [stage for stage in stages if not version.has(stage)]:
        from .files import build

        build(version, missing, files, options)
    return version
