"""The process that holds the embedded store. It runs `load` or `serve`, and can be killed.

pyoxigraph cannot cancel a query, and some queries abort the process that runs them.
Requests and replies are JSON, one a line.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from pyoxigraph import NamedNode, Quad, QueryBoolean, QuerySolutions, Store

from ..errors import LexygenError
from ..rdf.cells import TRIPLE_COLUMNS, to_cell
from ..rdf.files import documents, read_quads
from ..rdf.terms import OWL, RDF, RDF_TYPE, RDFS
from .graph import RESULT_BYTES_LIMIT, TOO_LARGE
from .memory_copy import CopiedStore

MEMORY_LIMIT = 4 * 2**30
# How RocksDB's messages start.
_STORE_FAULTS = ("Corruption:", "IO error: No such file")


def load(folder: str, files: Sequence[Path], ontologies: Sequence[Path]) -> None:
    store = Store(folder)
    for file in files:
        for document in documents(file):
            with document.opened() as content:
                store.bulk_load(content, document.syntax, base_iri=document.base_iri, lenient=True)
    # A copy, because `use_default_graph_as_union` repeats a triple that two graphs hold.
    store.bulk_extend(
        Quad(quad.subject, quad.predicate, quad.object)
        for graph in store.named_graphs()
        for quad in store.quads_for_pattern(None, None, None, graph)
    )
    store.bulk_extend(_vocabulary(store, ontologies))
    store.flush()
    # Each batch of the load leaves files of its own, and every look-up would search them all.
    store.optimize()


def _vocabulary(data: Store, ontologies: Sequence[Path]) -> list[Quad]:
    """The ontologies' triples, but for those that would add members to a class of the data."""
    is_a = NamedNode(RDF_TYPE)

    def holds(subject: Any, predicate: NamedNode | None, value: Any) -> bool:
        return any(data.quads_for_pattern(subject, predicate, value))

    def adds_member(quad: Quad) -> bool:
        return (
            quad.predicate == is_a
            and holds(None, is_a, quad.object)
            and not holds(quad.subject, None, None)
            and not holds(None, None, quad.subject)
            and not str(quad.object).startswith((f"<{RDF}", f"<{RDFS}", f"<{OWL}"))
        )

    return [
        Quad(quad.subject, quad.predicate, quad.object)
        for file in ontologies
        for quad in read_quads(file)
        if not adds_member(quad)
    ]


def answer(store: Store, sparql: str, row_limit: int) -> dict[str, Any]:
    result = store.query(sparql)
    if isinstance(result, QueryBoolean):
        return {"json": {"head": {}, "boolean": bool(result)}, "cut": False}
    if isinstance(result, QuerySolutions):
        variables = [variable.value for variable in result.variables]
    else:
        variables = list(TRIPLE_COLUMNS)
    rows: Iterable[Any] = result
    bindings = [
        {name: to_cell(term) for name, term in zip(variables, row, strict=True) if term is not None}
        for row in islice(rows, row_limit + 1)
    ]
    return {
        "json": {"head": {"vars": variables}, "results": {"bindings": bindings[:row_limit]}},
        "cut": len(bindings) > row_limit,
    }


def _reply(message: dict[str, Any]) -> None:
    line = json.dumps(message)
    print(line if len(line) <= RESULT_BYTES_LIMIT else json.dumps({"error": TOO_LARGE}), flush=True)


def _read_requests(requests: SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    # The parent is gone, perhaps by kill -9: stop, even in the middle of a query or a load.
    os._exit(0)


def _serve(folder: str, requests: SimpleQueue[bytes]) -> None:
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    opened = cache(lambda: CopiedStore(Store.read_only(folder)))
    while True:
        request = json.loads(requests.get())
        try:
            store, started = opened(), time.process_time()
            # Only probes have such a limit. Samples and typed queries rely on the disk's order.
            with _within(limit := request.pop("work", None)):
                reply = answer(store.quickest if limit else store.on_disk, **request)
            work = time.process_time() - started
            _reply(reply | {"work": work})
        except SyntaxError as error:
            _reply({"error": f"The query is not valid SPARQL: {error.msg[:300]}"})
        except (OSError, RuntimeError, ValueError) as error:
            _reply({"error": _failure(folder, error)})
        else:
            # A store that cannot be copied is still there on disk.
            with suppress(OSError, RuntimeError):
                store.go_on(work if limit else 0, requests.empty)


@contextmanager
def _within(work: float | None) -> Iterator[None]:
    """Ends the process, with a last reply, once it has had so many more seconds of a processor."""
    done = threading.Event()

    def watch(until: float) -> None:
        while not done.wait(until - time.process_time()):
            if time.process_time() >= until:
                _reply({"overran": True})
                os._exit(0)

    if work is None:
        yield
        return
    watcher = threading.Thread(target=watch, args=[time.process_time() + work])
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _failure(folder: str, error: Exception) -> str:
    if not str(error).startswith(_STORE_FAULTS):
        return f"The query failed: {error}"
    # The cache knows a large file by its size alone, but it does notice one more file.
    with suppress(OSError):
        Path(folder, "damaged").touch()
    return f"The store in {folder} is damaged. Start Lexygen again, and it is rebuilt. {error}"


def main(task: str, folder: str) -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()
    try:
        if task == "load":
            files, ontologies = json.loads(requests.get()).values()
            load(folder, list(map(Path, files)), list(map(Path, ontologies)))
            _reply({})
        else:
            _serve(folder, requests)
    except (LexygenError, OSError, RuntimeError) as error:
        _reply({"error": f"The store in {folder} failed: {error}. Check for free disk space."})
    # A normal exit would wait for the lock on standard input, which the reader holds.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
