import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from lexygen.kg.endpoint import Endpoint, read_headers
from lexygen.kg.errors import (
    EndpointError,
    LexygenError,
    QueryError,
    QueryRefusedError,
    QueryTimeoutError,
)
from lexygen.kg.stores.remote import Backend, RemoteGraph
from tests.graphs.mock_endpoint import YES, mock_endpoint

ASK = "ASK { ?s ?p ?o }"


@contextmanager
def scripted(*replies, **endpoint):
    """A plain store that gives these replies in turn, and then says yes."""
    pending = list(replies)

    def script(request):
        return pending.pop(0) if pending and request.query != "ASK {}" else YES

    with mock_endpoint(script) as (url, requests):
        yield RemoteGraph(Endpoint(url, **endpoint)), requests


@pytest.mark.parametrize(
    ("headers", "body", "backend"),
    [
        ({}, '{"head": {}, "boolean": true, "meta": {"query-time-ms": 1}}', Backend.QLEVER),
        ({"Server": "QLever"}, YES[2], Backend.QLEVER),
        (
            {"Server": "nginx"},
            '{"head": {"vars": ["__ASK_RETVAL"]}, "results": {"bindings": []}}',
            Backend.VIRTUOSO,
        ),
        ({"Server": "Jetty"}, YES[2], Backend.PLAIN),
    ],
)
def test_detection(headers, body, backend):
    with mock_endpoint(lambda request: (200, headers, body)) as (url, _):
        assert RemoteGraph(Endpoint(url)).backend is backend


@pytest.mark.parametrize(
    ("credentials", "header"),
    [({"user": "ada", "password": "pw"}, "Basic YWRhOnB3"), ({"token": "t0k"}, "Bearer t0k")],
)
def test_what_a_request_carries(credentials, header):
    with scripted(default_graphs=("a:g",), headers={"X-Team": "kg"}, **credentials) as (
        graph,
        sent,
    ):
        assert graph.query(ASK).boolean
    assert (sent[-1].headers["Authorization"], sent[-1].headers["X-Team"]) == (header, "kg")
    assert sent[-1].headers["User-Agent"].startswith("Lexygen/")
    assert sent[-1].form == {"query": [ASK], "default-graph-uri": ["a:g"]}
    assert "pw" not in repr(graph.endpoint).split("user")[1]
    assert "t0k" not in repr(graph.endpoint)


def test_an_update_is_never_sent():
    with scripted() as (graph, sent), pytest.raises(QueryRefusedError):
        graph.query("DELETE WHERE { ?s ?p ?o }")
    assert sent == []


def test_retry_after_is_honoured():
    with scripted((503, {}, ""), (429, {"Retry-After": "1"}, "")) as (graph, _):
        start = time.monotonic()
        assert graph.query(ASK).boolean
    assert time.monotonic() - start >= 1.2


def drip():
    while True:
        yield " "
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "error", "cause"),
    [
        ((401, {}, ""), EndpointError, "password"),
        ((404, {}, ""), EndpointError, "Check the URL"),
        ((302, {"Location": "/elsewhere"}, ""), EndpointError, "/elsewhere"),
        ((429, {"Retry-After": "3600"}, ""), EndpointError, "in 3600 s"),
        ((429, {}, '{"exception": "Operation timed out"}'), QueryTimeoutError, "time limit"),
        ((400, {}, "Unknown function"), QueryError, "Unknown function"),
        ((200, {"Content-Type": "text/html"}, "<html>"), QueryError, "text/html"),
        (
            (200, {}, '{"head":{"vars":["s"]},"results":{"bindings":[{'),
            QueryTimeoutError,
            "broke off",
        ),
        (
            (200, {}, '{"head":{"vars":["s"]},"results":{"bindings":[{"s":1}]}}'),
            QueryError,
            "not SPARQL JSON",
        ),
        ((200, {"X-SQL-State": "S1TAT"}, YES[2]), QueryTimeoutError, "time limit"),
        ((200, {}, drip()), QueryTimeoutError, "time limit"),
    ],
)
def test_a_failure_is_named_and_the_next_query_works(reply, error, cause):
    with scripted(reply) as (graph, sent):
        with pytest.raises(error, match=cause):
            graph.query(ASK, timeout=1)
        assert graph.query(ASK).boolean
    assert [request.path for request in sent] == ["/sparql"] * 3


def test_a_reply_that_breaks_off_is_asked_for_again():
    with scripted((200, {"Content-Length": "999"}, '{"head": {}, "boolean": false}')) as (graph, _):
        assert graph.query(ASK).boolean is True


def test_an_endpoint_that_dies_is_named():
    with scripted() as (graph, _):
        assert graph.query(ASK).boolean
    with pytest.raises(EndpointError, match="could not be reached"):
        graph.query(ASK, timeout=0.5)


def test_concurrency_is_bounded():
    running, peaks = [], []

    def script(request):
        running.append(request)
        peaks.append(len(running))
        time.sleep(0.05)
        running.remove(request)
        return YES

    with mock_endpoint(script) as (url, _), ThreadPoolExecutor(8) as pool:
        graph = RemoteGraph(Endpoint(url, concurrency=2))
        assert all(pool.map(lambda _: graph.query(ASK, trusted=True).boolean, range(8)))
    assert max(peaks) == 2


@pytest.mark.parametrize(
    "wrong",
    [
        {"url": "file:///graph"},
        {"url": "http://ada:secret@host.invalid/"},
        {"url": "http://[x"},
        {"token": "secret\n"},
    ],
)
def test_wrong_settings_are_refused_without_showing_secrets(wrong):
    with pytest.raises(LexygenError) as caught:
        Endpoint(**{"url": "http://host.invalid/"} | wrong)
    assert "secret" not in str(caught.value)


def test_headers_are_read_from_lines():
    headers = read_headers("X-Key: a:b\r\n\n  X-Team:maps ")
    assert headers == {"X-Key": "a:b", "X-Team": "maps"}
    with pytest.raises(LexygenError, match="Name: value") as caught:
        read_headers("X-Key=secret")
    assert "secret" not in str(caught.value)
