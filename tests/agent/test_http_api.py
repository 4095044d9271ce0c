import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from pyoxigraph import RdfFormat, parse
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from lexygen.agent import LexygenError
from lexygen.agent.access.accounts import Accounts
from lexygen.agent.config import limits
from lexygen.agent.http.app import create_app
from lexygen.agent.users import User

from .parts import EX, serving, values

TEAM = "What is the team of Ada Quill?"
FOLLOW_UP = "And of Edda Wren?"
PASSWORD = "a long password"


@pytest.fixture(scope="module")
def server(club_file, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with serving(log, club_file, "--llm", "none", "--dataset", EX) as (client, _):
        client.log = log
        yield client


def ask(client, question, conversation=None, **options):
    body = {"question": question, "conversation": conversation}
    return client.post("/api/ask", json=body, **options)


def test_the_api_shares_the_chats_port_and_logs_each_turn(server):
    assert "<html" in server.get("/").text
    assert server.get("/health").json() == {"status": "ok", "down": []}
    turn = ask(server, TEAM, "one").json()
    described = server.get("/openapi.json").json()["components"]["schemas"]["Answer"]
    assert list(turn) == list(described["properties"])
    assert values(ask(server, FOLLOW_UP, "one").json()) == ["Herons"]
    assert values(ask(server, FOLLOW_UP).json()) != ["Herons"]
    logged = json.loads(server.log.read_text().splitlines()[-1])
    assert (logged["question"], logged["user"]) == (FOLLOW_UP, "local")


def test_the_openapi_page_names_no_other_host(server):
    page = server.get("/docs").text
    assert "swagger-ui" in page
    assert "://" not in page


def test_void_shex_and_samples(server):
    void = parse(server.get("/api/void").content, RdfFormat.TURTLE)
    assert f"<{EX}Player>" in {str(quad.object) for quad in void}
    assert "ex:salary" in server.get("/api/shex").text
    sample = server.get("/api/sample", params={"nodes": 3})
    assert sample.headers["X-Predicate-Coverage"] == "1.0000"
    assert list(parse(sample.content, RdfFormat.N_TRIPLES))
    for wrong in ({"strategy": "any"}, {"hops": 99}, {"graph": "club.ttl"}):
        assert server.get("/api/sample", params=wrong).status_code == 422


def test_text2sparql_with_the_challenges_client(server, club, tmp_path):
    assert server.get("/text2sparql", params={"dataset": "x", "question": TEAM}).status_code == 404
    assert server.get("/text2sparql", params={"dataset": EX}).status_code == 422
    client = Path(sys.prefix) / "text2sparql"
    if not client.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make install` adds the client.")
    asked = [{"id": 1, "question": {"en": TEAM}}, {"id": 2, "question": {"en": "Who is Zebulon?"}}]
    questions = {"dataset": {"id": EX, "prefix": "club"}, "questions": asked}
    (tmp_path / "questions.yml").write_text(json.dumps(questions))
    url = server.base_url.join("/text2sparql")
    subprocess.run(
        [client / "bin" / "text2sparql", "ask", "questions.yml", str(url), "-o", "answers.json"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(client)},
        check=True,
    )
    answered, declined = json.loads((tmp_path / "answers.json").read_text())
    assert values(club.ask(answered["query"])) == ["Otters"]
    assert declined["query"] == ""


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "other.example@127.0.0.1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(server, headers, status):
    assert {server.get(path, headers=headers).status_code for path in ("/", "/health")} == {status}


def test_the_chats_socket_refuses_a_foreign_origin(server):
    url = f"ws://127.0.0.1:{server.base_url.port}/ws/socket.io/?EIO=4&transport=websocket"
    with connect(url, origin=str(server.base_url).rstrip("/"), proxy=None) as own:
        assert own.recv(30).startswith("0{")
    with pytest.raises(InvalidStatus, match="403"):
        connect(url, origin="http://other.example", proxy=None)


def test_no_request_makes_the_server_open_a_file_or_a_url(server, model, tmp_path):
    called = []
    model.verify_request = lambda *request: called.append(request)
    (secret := tmp_path / "secret.nt").write_text('<a:a> <a:b> "hush" .')
    for place in (model.url, secret.as_uri()):
        for query in (
            f"SELECT * FROM <{place}> {{ ?s ?p ?o }}",
            f"SELECT * {{ SERVICE <{place}> {{ ?s ?p ?o }} }}",
            f"DESCRIBE <{place}>",
            f"LOAD <{place}>",
        ):
            assert values(ask(server, query).json()) == []
        asked = {"dataset": place, "question": TEAM}
        assert server.get("/text2sparql", params=asked).status_code == 404
        for path in ("/mcp", "/project/file", "/project/element"):
            assert server.post(path, json={"url": place}).status_code == 404
    assert called == []


def test_a_request_past_the_limit_is_refused_with_or_without_its_length(club):
    client = TestClient(create_app(club), "http://localhost")
    body = json.dumps({"question": "a" * limits.REQUEST_BYTES}).encode()
    for content in (body, iter([body])):
        refusal = client.post(
            "/api/ask", content=content, headers={"Content-Type": "application/json"}
        )
        assert (refusal.status_code, "1,000,000 bytes" in refusal.text) == (413, True)


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 422), ("{}", 422), ('{"question": ["\\ud800"]}', 422), ('{"question": "\\u0000"}', 200)],
)
def test_a_bad_body_is_no_server_error(server, body, status):
    headers = {"Content-Type": "application/json"}
    assert server.post("/api/ask", content=body, headers=headers).status_code == status


@pytest.fixture
def accounts(club, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_INS_PER_MINUTE", 2)
    accounts = Accounts(club.storage)
    yield accounts
    for user in accounts.users():
        accounts.remove(user.name)


def test_tokens_keep_users_apart_and_within_their_rate(open_club, accounts):
    app = create_app(open_club(requests_per_minute=2), accounts)
    client = TestClient(app, "https://lexygen.example")
    ada, eve = (
        {"Authorization": f"Bearer {accounts.new_token(accounts.add(name, PASSWORD).name)}"}
        for name in ("ada", "eve")
    )
    for path in ("/api/void", "/api/shex", "/api/sample", "/text2sparql"):
        assert client.get(path).status_code == 401
    assert ask(client, TEAM, headers={"Authorization": "Bearer lxg_wrong"}).status_code == 401
    ask(client, TEAM, "talk", headers=ada)
    assert values(ask(client, FOLLOW_UP, "talk", headers=eve).json()) != ["Herons"]
    assert values(ask(client, FOLLOW_UP, "talk", headers=ada).json()) == ["Herons"]
    refusal = ask(client, TEAM, headers=ada)
    assert (refusal.status_code, "2 requests a minute" in refusal.text) == (429, True)
    assert accounts.revoke_tokens("eve") == 1
    assert ask(client, TEAM, headers=eve).status_code == 401


def test_sign_in_stores_only_hashes_and_limits_guesses(accounts, home):
    with pytest.raises(LexygenError, match="8 characters"):
        accounts.add("sam", "short")
    accounts.add("Sam", PASSWORD, steward=True)
    token = accounts.new_token("sam")
    stored = b"".join(file.read_bytes() for file in (home / "kept").glob("lexygen.db*"))
    assert b"$argon2" in stored
    assert PASSWORD.encode() not in stored
    assert token.encode() not in stored
    assert accounts.sign_in(" SAM", PASSWORD) == User("sam", steward=True)
    assert accounts.sign_in("nobody", PASSWORD) is None
    assert accounts.sign_in("sam", "guess") is None
    with pytest.raises(LexygenError, match="2 tries a minute"):
        accounts.sign_in("sam", PASSWORD)
    accounts.remove("sam")
    accounts.add("sam", PASSWORD)
    assert accounts.bearer(token) is None
