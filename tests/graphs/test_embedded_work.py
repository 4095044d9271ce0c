"""What the embedded store's queries cost, and that neither load nor the copy in memory shows."""

import gc
import os
import signal
import threading
from functools import partial
from random import Random

import pytest
from pyoxigraph import RdfFormat, Store

from lexygen.exygen.profiling import prepare
from lexygen.grammar.ranking.probing import Prober
from lexygen.kg.errors import QueryTimeoutError
from lexygen.kg.stores import memory_copy
from lexygen.kg.stores.memory_copy import CopiedStore
from lexygen.kg.stores.worker import answer
from lexygen.kg.support.garbage import THRESHOLD, collecting_seldom

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def statements():
    random = Random(0)
    pick = random.randrange
    links = " ".join(f":n{pick(60)} :p{pick(3)} :n{pick(60)}, {pick(9)} ." for _ in range(400))
    return f"@prefix : <urn:x:> . {links} :g {{ :n1 :named :n2 }}"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    (folder / "graph.trig").write_text(statements())
    with prepare(folder / "graph.trig", folder / "cache") as prepared:
        yield prepared


@pytest.fixture(scope="module")
def on_disk(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    store.load(statements(), RdfFormat.TRIG)
    return store


@pytest.mark.parametrize(
    "pattern",
    [
        "{ ?s :p0 ?o }",
        "{ ?s :p1 :n3 }",
        "{ :n3 :p1 ?o }",
        "{ :n3 :p1+ ?o }",
        "{ ?s :p0 ?v . ?v :p2 ?o } ORDER BY ?o LIMIT 7",
        "{ GRAPH ?g { ?s :named ?o } }",
    ],
)
def test_the_copy_in_memory_gives_the_same_rows_in_the_same_order(on_disk, pattern):
    copied, sparql = CopiedStore(on_disk), f"PREFIX : <urn:x:> SELECT * {pattern}"
    copied.go_on(1, lambda: True)
    assert copied.quickest is not on_disk and len(copied.quickest) == len(on_disk)
    rows = answer(on_disk, sparql, 1000)
    assert rows["json"]["results"]["bindings"]
    assert answer(copied.quickest, sparql, 1000) == rows


def test_a_store_that_is_not_probed_or_never_idle_is_not_copied(on_disk):
    copied = CopiedStore(on_disk)
    copied.go_on(0, lambda: True)
    copied.go_on(1, lambda: False)
    assert copied.quickest is on_disk


@pytest.mark.parametrize("limit", ["_MOST_QUADS", "_MOST_STEPS"])
def test_a_store_that_is_large_or_has_large_subjects_is_not_copied(on_disk, monkeypatch, limit):
    monkeypatch.setattr(memory_copy, limit, 300)
    copied = CopiedStore(on_disk)
    copied.go_on(1, lambda: True)
    assert copied.quickest is on_disk


def test_a_rival_is_judged_the_same_while_the_store_gets_no_processor(prepared):
    def probed():
        return Prober(prepared.graph, prepared.names).probe("ASK { ?s ?p 3 }", is_rival=True)

    calm = probed()
    [worker] = prepared.graph._idle
    os.kill(worker.process.pid, signal.SIGSTOP)
    threading.Timer(1.2, os.kill, [worker.process.pid, signal.SIGCONT]).start()
    assert probed() == calm and not calm.failed


def test_a_query_ends_when_its_work_is_spent(prepared):
    with pytest.raises(QueryTimeoutError, match=r"0\.1 s"):
        prepared.graph.query(RUNAWAY, trusted=True, work=0.1)
    assert prepared.graph.query("ASK { ?s ?p 3 }", work=5).boolean


def test_a_slow_result_is_kept_unless_it_may_change(prepared):
    def twice(sparql, first_limit=10):
        run = partial(prepared.graph.query, sparql, trusted=True)
        return run(row_limit=first_limit), run(row_limit=10)

    slow = "{ ?a ?b ?c . ?d <urn:x:p0> ?f } GROUP BY ?b"
    first, second = twice(f"SELECT (COUNT(*) AS ?n) {slow}")
    assert first is second
    cut, whole = twice(f"SELECT (COUNT(?a) AS ?n) {slow}", first_limit=1)
    assert cut.cut and not whole.cut
    first, second = twice(f"SELECT (now() AS ?time) {slow}")
    assert first != second


def test_a_program_gets_its_own_threshold_of_garbage_back():
    usual = gc.get_threshold()
    with collecting_seldom():
        with collecting_seldom():
            pass
        assert gc.get_threshold()[0] >= THRESHOLD
    assert gc.get_threshold() == usual
