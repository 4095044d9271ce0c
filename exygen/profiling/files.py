"""The stages for a graph in files. One pass yields profile and names, beside the store's load."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

from ...kg.errors import LexygenError
from ...kg.names.indexing import build_name_index
from ...kg.profile.counting import count_partitions
from ...kg.rdf.files import rdf_files, read_quads
from ...kg.rdf.triple_table import TripleTable
from ...kg.stores.embedded import loading
from ...kg.support.cache import Version
from ...kg.support.progress import progress
from ...kg.view.derivation import derive_view
from .describing import describe
from .options import GraphOptions
from .survey import NAMES, PROFILE, STORE, VIEW, Survey


def build(version: Version, stages: list[str], files: list[Path], options: GraphOptions) -> None:
    with ExitStack() as load:
        if STORE in stages:
            folder = load.enter_context(version.building(STORE))
            wait = load.enter_context(loading(files, folder, rdf_files(options.ontologies)))
        if {*stages} - {STORE}:
            with _without_cycle_collection():
                _read(version, stages, files, options)
        if STORE in stages:
            wait()


def _read(version: Version, stages: list[str], files: list[Path], options: GraphOptions) -> None:
    prefixes: dict[str, str] = {}
    ontology = read_table(rdf_files(options.ontologies), prefixes)
    table = read_table(files, prefixes)
    if not len(table):
        raise LexygenError(f"There are no triples in {', '.join(map(str, files))}.")
    if PROFILE in stages:
        profile = count_partitions(table)
        describe(profile, table, ontology, prefixes, options.prefixes)
        with version.building(PROFILE) as path:
            Survey(profile, _warnings(table)).save(path)
    if NAMES in stages or VIEW in stages:
        profile = Survey.load(version.folder / PROFILE).profile
        view, table = derive_view(table, ontology, profile)
        with version.building(VIEW) as path:
            path.write_text(view.changes_to_json(profile))
        with version.building(NAMES) as path:
            build_name_index(path, table, ontology, view)


def read_table(files: Sequence[Path], prefixes: dict[str, str]) -> TripleTable:
    return TripleTable(
        chain.from_iterable(
            progress(read_quads(file, prefixes), f"Reading {file.name}", "triples")
            for file in files
        )
    )


def _warnings(table: TripleTable) -> list[str]:
    if not table.bad_iris:
        return []
    example = next(iter(table.bad_iris.values()))
    return [
        f"Invalid IRIs in the graph: {len(table.bad_iris):,}, such as {example[:100]!r}."
        " They are relative, or hold characters such as spaces. Their triples are loaded, but a"
        " question cannot name them."
    ]


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """The collector would walk millions of new objects again and again, and find nothing."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
