"""The compiler against the interpreter. For a long run:

python -m tests.algebra.comparing FIRST_GRAPH GRAPHS DRAWS_A_GRAPH
"""

import math
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from lexygen.exygen.profiling import prepare
from lexygen.grammar.compiler.query import compile_meaning
from lexygen.grammar.meaning.paths import Repeat
from lexygen.grammar.meaning.trees import find
from lexygen.grammar.schema.sorts import Schema
from lexygen.grammar.schema.typecheck import type_faults
from lexygen.kg.endpoint import Endpoint
from lexygen.kg.errors import QueryError
from lexygen.kg.rdf.terms import Iri, Literal
from lexygen.kg.stores.remote import RemoteGraph
from tests.servers import virtuoso

from .drawing import KINDS, SUBCLASSES, Blank, Meanings, draw_graph, has_cycles, written
from .interpreter import Interpreter, UndeterminedError, read

LANGUAGES = ("en", "de")
# Its optimiser takes seconds over longer queries, and often gives up.
_MOST_LINES_FOR_VIRTUOSO = 40


def graph_name(seed):
    return f"http://example.org/drawn/{seed:04d}"


@contextmanager
def served(seeds, folder):
    """A Virtuoso with each seed's graph as a named graph."""
    file = folder / "drawn.nq"
    file.write_text("".join(written(draw_graph(seed), graph_name(seed)) for seed in seeds))
    with virtuoso([file], folder / "virtuoso", row_cap=10_000) as url:
        yield url


def outcomes(seed, draws, folder, url):
    """For each draw and store: its name, and "right", "wrong", "refused", "open" or "long"."""
    triples, language = draw_graph(seed), LANGUAGES[seed // 2 % 2]
    file = folder / f"{seed}.nt"
    file.write_text(written(triples))
    interpreter = Interpreter(triples, KINDS, SUBCLASSES, language)
    with prepare(file, folder / "cache") as prepared:
        stores, schema = {"oxigraph": prepared.graph}, Schema(prepared.profile)
        if url:
            stores["virtuoso"] = RemoteGraph(Endpoint(url, (graph_name(seed),)))
        for draw in range(draws):
            meaning = Meanings(f"{seed}/{draw}").draw()
            assert type_faults(schema, meaning) == [], meaning
            try:
                expected = interpreter.answer(meaning)
            except UndeterminedError:
                yield from ((name, "open", "") for name in stores)
                continue
            sparql = compile_meaning(meaning, schema, language)
            for name, graph in stores.items():
                if name == "virtuoso" and has_cycles(seed) and find(meaning, Repeat):
                    # It never comes back round a cycle to where it began.
                    yield name, "open", ""
                    continue
                if name == "virtuoso" and sparql.count("\n") > _MOST_LINES_FOR_VIRTUOSO:
                    yield name, "long", ""
                    continue
                try:
                    fault = _fault(meaning, expected, graph.query(sparql, trusted=True, timeout=2))
                    outcome = "wrong" if fault else "right"
                except QueryError as error:
                    outcome, fault = "refused", str(error)[:200]
                yield name, outcome, fault and f"Draw {seed}/{draw} on {name}: {fault}\n{sparql}"


def _fault(meaning, expected, result):
    if isinstance(expected, bool):
        return "" if result.boolean is expected else f"expected {expected}"
    kinds = [next(filter(None, column), None) for column in zip(*expected, strict=True)]
    given = [
        tuple(
            _datum(row.get(name), kind) for name, kind in zip(result.variables, kinds, strict=False)
        )
        for row in result.bindings
        if row
    ]
    if not expected:
        return f"expected no rows, got {len(given)}" if given else ""
    for rows, others, fault in ((expected, given, "lacks"), (given, expected, "should not have")):
        for row in rows:
            if not any(
                len(row) == len(other) and all(map(_is_same, row, other)) for other in others
            ):
                cells = [cell and (cell.term or cell.value) for cell in row]
                return f"{fault} {cells} among {len(given)} rows"
    for order in getattr(meaning, "order", ()):
        cells = [row[meaning.columns.index(order.column)] for row in given]
        keys = [cell and cell.value for cell in cells]
        present = [key for key in keys if key is not None]
        is_bce = cells[0] and cells[0].kind == "month"
        if not is_bce and keys[: len(present)] != sorted(present, reverse=order.descending):
            return f"out of order: {keys}"
    return ""


def _datum(cell, like):
    """A cell, read as the interpreter's values in that column are."""
    if cell is None:
        return None
    if cell["type"] != "literal":
        term = Iri(cell["value"]) if cell["type"] == "uri" else Blank("")
    else:
        term = Literal(cell["value"], cell.get("datatype"), cell.get("xml:lang"))
    if like and like.kind == "month":
        year, _, month = term.value.rpartition("-")
        return like._replace(value=(int(year), int(month)))
    return read(like.kind if like else "text", term)


def _is_same(one, other):
    if one is None or other is None:
        return one is other
    if isinstance(one.term, Blank) or isinstance(other.term, Blank):
        return isinstance(one.term, Blank) and isinstance(other.term, Blank)
    if one.value is None or other.value is None:
        return one.value is other.value and one.term.value == other.term.value
    if one.kind in ("number", "duration"):
        return math.isclose(
            one.value, other.value, rel_tol=1e-9, abs_tol=1e-3 if one.kind == "duration" else 1e-9
        )
    return one.value == other.value


if __name__ == "__main__":
    first, graphs, draws = map(int, sys.argv[1:])
    seeds, tally = range(first, first + graphs), Counter()
    with tempfile.TemporaryDirectory() as name, served(seeds, Path(name)) as url:
        for store, outcome, fault in (
            o for s in seeds for o in outcomes(s, draws, Path(name), url)
        ):
            tally[store, outcome] += 1
            if fault:
                print(fault, end="\n\n")
    print(
        *(f"{store} {outcome}: {count}" for (store, outcome), count in sorted(tally.items())),
        sep="\n",
    )
