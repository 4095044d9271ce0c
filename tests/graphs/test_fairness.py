import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from lexygen.kg.endpoint import Endpoint
from lexygen.kg.errors import BusyError, QueryTimeoutError
from lexygen.kg.stores.recent import reusing_results
from lexygen.kg.stores.remote import RemoteGraph
from lexygen.kg.support import fairness
from lexygen.kg.support.fairness import ASKER, FairQueue, QuerySlots
from lexygen.kg.support.stopping import STOP, Stopped
from tests.graphs.mock_endpoint import YES, mock_endpoint
from tests.programs import until


@contextmanager
def users():
    """Gives the function that starts a user's work, and the event that stops all of it."""
    stop = threading.Event()

    def as_user(name, work, *arguments):
        ASKER.set(name)
        STOP.set(stop)
        return work(*arguments)

    with ThreadPoolExecutor(20) as pool:
        try:
            yield lambda *given: pool.submit(as_user, *given), stop
        finally:
            stop.set()


def test_who_has_least_running_goes_first(monkeypatch):
    monkeypatch.setattr(fairness, "SLOW_SECONDS", 600)
    queue, order, gates = FairQueue(2), [], [threading.Event() for _ in range(5)]

    def work(number):
        with queue.place():
            order.append(number)
            gates[number].wait(60)

    with users() as (start, _):
        for number, name in enumerate(["ada", "ada", "ada", "ada", "bo"]):
            start(name, work, number)
            until(lambda n=number: len(order) + len(queue._waiting) == n + 1)
        gates[0].set()
        until(lambda: len(order) == 3)
        for gate in gates:
            gate.set()
    assert order[:3] == [0, 1, 4]


def test_slow_queries_leave_room_for_quick_ones_and_for_another_user():
    slots = QuerySlots(2)
    with users() as (start, stop):

        def slow(seconds):
            if not stop.wait(seconds):
                raise QueryTimeoutError

        piled = [start("ada", slots.run, slow, 600) for _ in range(8)]
        until(lambda: slots.is_crowded(2))
        # Each gives back the time that it was allowed.
        assert start("bo", slots.run, float, 600).result(60) == 600
        assert start("ada", slots.run, float, 600).result(60) == 1
        with pytest.raises(BusyError):
            start(None, slots.run, float, 0.1).result(60)
        assert not any(each.done() for each in piled)
    assert slots.run(float, 600) == 600


def test_stop_ends_the_wait_for_a_slot():
    slots = QuerySlots(1)
    with slots.place(), users() as (start, stop):
        waiting = start(None, slots.run, float, 600)
        stop.set()
        with pytest.raises(Stopped):
            waiting.result(60)


def test_stop_hangs_up_on_the_endpoint():
    hung_up = threading.Event()

    def script(request):
        if request.query != "ASK {}" and request.connection.recv(1) == b"":
            hung_up.set()
        return YES

    with mock_endpoint(script) as (url, requests), users() as (start, stop):
        graph = RemoteGraph(Endpoint(url), timeout=600)
        asked = start("ada", graph.query, "ASK { ?s ?p ?o }")
        until(lambda: len(requests) == 2)
        stop.set()
        with pytest.raises(Stopped):
            asked.result(60)
        assert hung_up.wait(60)


def test_within_a_turn_a_whole_result_is_fetched_once():
    rows = '{"head": {"vars": []}, "results": {"bindings": [{}, {}]}}'
    with mock_endpoint(lambda it: YES if it.query == "ASK {}" else (200, {}, rows)) as (url, sent):
        graph, query = RemoteGraph(Endpoint(url)), "SELECT * { ?s ?p ?o }"
        with reusing_results():
            cut = [graph.query(query, row_limit=limit).cut for limit in (1, 5, 9, 1)]
        assert (cut, len(sent)) == ([True, False, False, True], 4)
        graph.query(query)
        assert len(sent) == 5
