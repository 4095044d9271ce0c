"""What real endpoints do beyond the standard: hidden graphs, caps, Digest, and changing data."""

import json
from contextlib import contextmanager
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

import pytest
from pyoxigraph import RdfFormat, parse

from lexygen.agent import Chat
from lexygen.agent.knowledge import parts
from lexygen.agent.serving import watching
from lexygen.exygen.profiling import GraphOptions, endpoints, named_graphs, prepare
from lexygen.exygen.profiling.endpoint_state import content_checksum
from lexygen.kg.endpoint import Endpoint
from lexygen.kg.errors import EndpointError, QueryError, QueryTimeoutError
from lexygen.kg.stores.remote import RemoteGraph
from tests.agent.quick_embedder import TrigramEmbedder
from tests.graphs.conftest import LIBRARY_GRAPH
from tests.graphs.mock_endpoint import YES, mock_endpoint
from tests.programs import until
from tests.servers import READER, jena, load_jena

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
PREFIXES = (
    "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
)


def count(graph):
    return int(graph.query(COUNT).rows()[0][0].value)


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Puts the TriG into Jena, and gives its URL."""
    with jena([], tmp_path_factory.mktemp("changing")) as url:

        def load(trig):
            load_jena(url, parse(PREFIXES + trig, RdfFormat.TRIG))
            return url

        yield load


@contextmanager
def proxy(url, row_cap=None, drops=()):
    """A store like the one at `url`, but that cuts silently, or knows fewer names of graphs."""

    def forward(request):
        form = {
            name: ["a:unknown" if value in drops else value for value in values]
            for name, values in request.form.items()
        }
        sent = Request(
            url, urlencode(form, doseq=True).encode(), {"Accept": request.headers["Accept"]}
        )
        with urlopen(sent) as reply:
            kind, body = reply.headers["Content-Type"], reply.read().decode()
        if "json" in kind and "results" in (answer := json.loads(body)):
            answer["results"]["bindings"] = answer["results"]["bindings"][:row_cap]
            body = json.dumps(answer)
        elif "json" not in kind:
            body = "\n".join(body.splitlines()[:row_cap])
        return 200, {"Content-Type": kind}, body

    with mock_endpoint(forward) as (address, _):
        yield address


@pytest.mark.parametrize("store", ["jena", "oxigraph"])
def test_the_default_graph_hides_no_named_graph(request, store, library, wide, tmp_path):
    with prepare(Endpoint(request.getfixturevalue(f"{store}_url")), tmp_path) as found:
        both = library.profile.triples + wide.profile.triples
        assert count(found.graph) == found.profile.triples == both
        assert found.graph.query(f"ASK {{ GRAPH <{LIBRARY_GRAPH}> {{ ?s ?p ?o }} }}").boolean
        assert found.warnings == []


def test_more_graphs_than_a_request_can_name(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(named_graphs, "_QUERIED_LIMIT", 2)
    with prepare(
        Endpoint(serve(":g { :a :p 1 } :h { :b :p 2 } :i { :c :p 3 }")), tmp_path
    ) as found:
        assert (count(found.graph), found.profile.sampled, found.warnings) == (3, False, [])


def test_a_store_that_cannot_join_its_graphs_says_what_is_left_out(serve, tmp_path):
    url = serve(":set :title 'Staff' . :g { :a :p 1, 2, 3 }")
    jenas = ("urn:x-arq:DefaultGraph", "urn:x-arq:UnionGraph")
    with proxy(url, drops=jenas) as plain, prepare(Endpoint(plain), tmp_path) as found:
        assert count(found.graph) == 3
        assert "leave out its default graph" in found.warnings[0]


@pytest.mark.parametrize("store", ["virtuoso", "jena", "oxigraph"])
def test_a_graph_in_the_url_is_kept_to(request, store, library, tmp_path):
    url = f"{request.getfixturevalue(f'{store}_url')}?default-graph-uri={quote(LIBRARY_GRAPH)}"
    with prepare(Endpoint(url), tmp_path) as found:
        assert count(found.graph) == found.profile.triples == library.profile.triples


@pytest.mark.parametrize("store", ["jena", "virtuoso"])
def test_a_silent_cap_marks_the_answer_as_cut(request, store, library, tmp_path):
    with (
        proxy(request.getfixturevalue(f"{store}_url"), row_cap=7) as url,
        prepare(Endpoint(url, (LIBRARY_GRAPH,)), tmp_path) as found,
    ):
        assert found.profile.classes == library.profile.classes
        assert found.graph.query("SELECT * { ?s ?p ?o }").cut
        assert found.graph.query("SELECT * { ?s ?p ?o } LIMIT 20").cut
        assert found.graph.query("CONSTRUCT WHERE { ?s ?p ?o }").cut
        assert not found.graph.query("SELECT * { ?s ?p ?o } LIMIT 7").cut
        assert not found.graph.query(COUNT).cut


def test_virtuoso_lets_a_user_in_by_digest(virtuoso_url, library):
    url = virtuoso_url + "-auth"
    assert count(RemoteGraph(Endpoint(url, (LIBRARY_GRAPH,), **READER))) == library.profile.triples
    for credentials in ({}, READER | {"password": "wrong"}):
        with pytest.raises(EndpointError, match="Check the user and password"):
            count(RemoteGraph(Endpoint(url, **credentials)))


TIMED_OUT = (
    "java.util.concurrent.TimeoutException\n\tat java.util.concurrent.FutureTask.get(F.java)"
)
MALFORMED = (
    "java.util.concurrent.ExecutionException: org.openrdf.query.MalformedQueryException: No\n"
    "\tat com.bigdata.Servlet.run(Servlet.java:2)\n"
    "Caused by: org.openrdf.query.MalformedQueryException: Bad aggregate\n\t... 52 more"
)


@pytest.mark.parametrize(
    ("status", "start", "trace", "error", "cause"),
    [
        (500, "", TIMED_OUT, QueryTimeoutError, "limit: TimeoutException$"),
        (200, '{\n  "head" : { "vars" : [', TIMED_OUT, QueryTimeoutError, "TimeoutException$"),
        (500, "", MALFORMED, QueryError, ": MalformedQueryException: Bad aggregate$"),
        (200, '{\n  "head" : { "vars" : [', MALFORMED, QueryError, "Bad aggregate$"),
    ],
    ids=range(4),
)
def test_blazegraphs_cause_follows_its_echo_of_the_query(status, start, trace, error, cause):
    def blazegraph(request):
        failure = status, {}, f"{start}SPARQL-QUERY: queryStr={request.query}\n{trace}"
        return YES if request.query == "ASK {}" else failure

    with mock_endpoint(blazegraph) as (url, _), pytest.raises(error, match=cause) as caught:
        RemoteGraph(Endpoint(url)).query(f"SELECT ?timeout {{ ?s ?p '{'x' * 20_000}' }}")
    assert caught.type is error


def test_a_live_look_up_knows_regional_tags_and_mul(serve, tmp_path):
    others = "".join(f':n{n} rdfs:label "Number {n}" .' for n in range(200))
    url = serve(others + ':a rdfs:label "Ada Byron"@mul . :b rdfs:label "Urs Keller"@de-CH .')
    with prepare(Endpoint(url), tmp_path, GraphOptions(name_limit=1)) as found:
        assert list(found.names.exact(["ada byron", "urs keller"])) == ["ada byron", "urs keller"]


def staff(first, second):
    return f"""
        :e1 a :Employee ; rdfs:label "{first}" ; :salary 70000 .
        :e2 a :Employee ; rdfs:label "{second}" ; :salary 50000 .
        :e3 a :Employee ; rdfs:label "Carl Dorn" ; :salary 40000 ."""


def salary(chat, name):
    turn = chat.ask(f"What is the salary of {name}?", None)
    rows = turn.results["results"]["bindings"] if turn.results else []
    return [cell["value"] for row in rows for cell in row.values() if cell["type"] == "literal"]


@pytest.mark.parametrize("name_limit", [200_000, 5])
def test_a_name_that_changes_while_serving(serve, fresh_home, name_limit):
    url = serve(staff("Anna Berger", "Tom Falk"))
    with Chat(url, llm="none", name_limit=name_limit) as chat:
        assert salary(chat, "Anna Berger") == ["70000"]
        serve(staff("Mira Lund", "Tom Falk"))
        assert "Mira Lund" in chat.ask("Which employee has the highest salary?", None).text
        assert salary(chat, "Anna Berger") == []
        assert salary(chat, "Mira Lund") == ["70000"]
        serve(staff("Tom Falk", "Mira Lund"))
        assert salary(chat, "Mira Lund") == ["50000"]
        serve(staff("Tom Falk", "Olga Pirner"))
        assert salary(chat, "Olga Pirner") == ["50000"]


def test_a_server_switches_to_fresh_names_and_a_fresh_profile(serve, fresh_home, monkeypatch):
    monkeypatch.setattr(watching, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(endpoints, "_SECONDS_BETWEEN_SCANS", 0)
    monkeypatch.setattr(parts, "SentenceEmbedder", TrigramEmbedder)
    with Chat(serve(staff("Anna Berger", "Tom Falk")), llm="none") as chat:
        chat.serve()
        before = chat.knowledge
        assert chat.ask("What is the salary of Tom Falk?").status == "answered"
        serve(staff("Mira Lund", "Tom Falk") + ":e1 :bonus 900 . :e2 :bonus 400 .")
        until(lambda: chat.knowledge is not before)
        # Only the index mends a typo, and only the profile gives words for a property.
        assert "70,000" in chat.ask("And of Mira Lnud?").text
        assert "900" in chat.ask("What is the bonus of Mira Lund?").text
        assert salary(chat, "Anna Berger") == []
        assert not chat.knowledge.prepared.is_stale()


def test_a_change_at_the_same_size_is_indexed_at_the_next_start(serve, tmp_path):
    endpoint = Endpoint(serve(staff("Anna Berger", "Tom Falk")))
    with prepare(endpoint, tmp_path) as first, prepare(endpoint, tmp_path) as same:
        assert same.fingerprint == first.fingerprint
        assert not first.is_stale()
        serve(staff("Tom Falk", "Anna Berger"))
        first.names.exact(["Tom Falk"])
        assert first.is_stale()
    with prepare(endpoint, tmp_path) as second:
        assert second.fingerprint != first.fingerprint
        assert second.names.similar("Tom Flak")[0].term.value.endswith("e1")
        assert not second.is_stale()


@pytest.mark.parametrize("store", ["virtuoso", "oxigraph", "jena"])
def test_each_store_can_sum_up_its_texts(request, store):
    triples, texts = content_checksum(
        RemoteGraph(request.getfixturevalue(f"library_on_{store}"))
    ).split()
    assert int(texts) > 1_000_000 > int(triples)


def test_a_name_on_a_node_of_its_own_is_checked_too(serve, tmp_path):
    def named(name):
        xl = "http://www.w3.org/2008/05/skos-xl#"
        return serve(f':c a :Topic ; <{xl}prefLabel> :l . :l <{xl}literalForm> "{name}"@en .')

    with prepare(Endpoint(named("Old Roads")), tmp_path) as found:
        assert found.names.exact(["old roads"])
        assert not found.is_stale()
        named("New Bridges")
        assert found.names.partial("bridges")[0].term.value.endswith("/c")
        assert not found.names.exact(["old roads"])
