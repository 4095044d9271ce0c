"""A chat with sign-in and its history in PostgreSQL, on a graph whose labels are hostile."""

import csv
import io
import json
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from lexygen.agent.access.accounts import Accounts
from lexygen.agent.config.limits import SIGN_INS_PER_MINUTE
from lexygen.agent.storage.database import Storage
from lexygen.agent.turn_record import Details, Turn
from lexygen.agent.web.history import History
from tests.postgres import postgresql

from .driving import Server, Visitor, button, column, inspect

PASSWORD = "a long enough password"
# Whatever loaded an address of this markup would show among the server's own requests.
MARKUP = '<img src="/trap" onerror="alert(1)"> ![x](/trap) [y](javascript:alert(1)) **z** </script>'
GRAPH = f"""
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Tool rdfs:label "tool" .
:Odd rdfs:label {json.dumps(MARKUP)} .
:hammer a :Tool ; rdfs:label {json.dumps(MARKUP)} ; :weight 9 ; :kind :odd .
<javascript:alert(1)> a :Tool ; rdfs:label "=1+1" ; :weight 8 .
:saw a :Tool ; rdfs:label "Säge" ; :weight 7 .
:file a :Tool ; rdfs:label "File" ; :weight 6 .
:odd a :Odd .
"""
TOOLS = "SELECT ?tool ?weight { ?tool <http://example.org/weight> ?weight } ORDER BY DESC(?weight)"


@pytest.fixture(scope="module")
def database():
    with postgresql() as url:
        yield url


@pytest.fixture(scope="module")
def storage(database):
    with Storage(database) as opened:
        for name in ("steward", "first", "second", "leaver"):
            Accounts(opened).add(name, PASSWORD, steward=name == "steward")
        yield opened


@pytest.fixture(scope="module")
def server(tmp_path_factory, database, storage):
    folder = tmp_path_factory.mktemp("team")
    (folder / "graph.ttl").write_text(GRAPH, "utf-8")
    settings = f'graph = "graph.ttl"\nname = "tools"\ntitle = {json.dumps(MARKUP)}\nrow_limit = 3\n'
    (folder / "lexygen.toml").write_text(settings)
    with Server(folder, "lexygen.toml", "--sign-in", LEXYGEN_DATABASE=database) as running:
        yield running


@pytest.fixture(scope="module")
def first(browser, server):
    visitor = Visitor(browser, server)
    visitor.sign_in("first", "a wrong password")
    expect(visitor.page.get_by_role("alert")).to_contain_text("wrong")
    expect(visitor.page.get_by_text("credentialssignin")).to_be_hidden()
    visitor.page.fill("#password", PASSWORD)
    visitor.page.keyboard.press("Enter")
    expect(visitor.opening).to_be_visible()
    yield visitor
    visitor.context.close()


@pytest.fixture
def signed_in(browser, server):
    def visitor(name):
        visitors.append(Visitor(browser, server))
        form = {"username": name, "password": PASSWORD}
        assert visitors[-1].context.request.post("/login", form=form).ok
        return visitors[-1]

    visitors = []
    yield visitor
    for each in visitors:
        each.context.close()


def last_turn(storage, visitor):
    return History(storage, "tools").turns(visitor.thread())[-1].turn.id


def test_markup_stays_text(first):
    expect(first.new_chat().opening.locator("h1")).to_have_text(MARKUP)
    card = first.ask(f"{TOOLS} LIMIT 3")
    expect(column(card, 1).first).to_have_text(MARKUP)
    expect(card.locator(".lx-chart rect").first).to_contain_text(MARKUP)
    first.ask(MARKUP)
    expect(first.page.locator('[data-step-type="user_message"]').last).to_have_text(MARKUP)
    expect(first.page.locator('[src*="trap"], [href^="javascript" i], .step strong')).to_have_count(
        0
    )
    assert [url for url in first.requests if "trap" in url] == []
    assert first.faults == first.outside_requests() == []


def test_the_page_names_no_other_host(first):
    response = first.context.request.get("/")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert "//" not in response.text()


def test_a_cut_result_says_so_and_downloads_whole(first):
    card = first.new_chat().ask(TOOLS)
    expect(card.locator(".lx-count")).to_have_text("3 of 4 rows")
    expect(card.locator(".lx-warning")).to_contain_text("first 3")
    rows = csv.reader(io.StringIO(first.download(button(card, "CSV")).decode("utf-8-sig")))
    assert [row[0] for row in rows] == ["Tool", MARKUP, "'=1+1", "Säge", "File"]


def test_the_inspector_shows_what_a_model_was_given_and_tried(first, storage):
    attempts = [{"sparql": "ASK { ?a :b }", "error": MARKUP}, {"sparql": "ASK {}", "error": None}]
    looked_up = {"name": "describe", "arguments": {"term": ":Tool"}, "result": "a class of four"}
    details = Details("Yes.", retrieved={"shapes": ["<Tool> { :weight . }"]}, look_ups=[looked_up])
    turn = Turn("stored", "Any?", "en", "answered", "llm", "", "ASK {}", None, {}, attempts)
    history = History(storage, "tools")
    history.start("by-a-model", "first", turn)
    history.finish(replace(turn, details=details))
    first.page.goto("/thread/by-a-model")
    expect(first.answers.locator(".lx-route")).to_contain_text("Language model")
    inspector = inspect(first.answers.first)
    expect(inspector.locator("section", has_text="Failed try 1")).to_contain_text(MARKUP)
    inspector.get_by_text("describe(:Tool)").click()
    expect(inspector.get_by_text("a class of four")).to_be_visible()
    inspector.get_by_text("shapes (1)").click()
    expect(inspector.get_by_text("<Tool> { :weight . }")).to_be_visible()


def test_no_one_reaches_another_users_chat(first, signed_in, storage):
    first.new_chat().ask(TOOLS)
    thread, turn = first.thread(), last_turn(storage, first)
    first.context.request.put("/project/thread/share", data={"threadId": thread, "isShared": True})
    other = signed_in("steward")
    request = other.context.request
    for path in (
        f"/project/thread/{thread}",
        f"/chat/turns/{turn}/rows",
        f"/chat/turns/{turn}/csv",
    ):
        assert first.context.request.get(path).ok
        assert request.get(path).status in (401, 404)
    assert request.get(f"/project/share/{thread}").status == 404
    assert request.delete("/project/thread", data={"threadId": thread}).status == 401
    listing = {"pagination": {"first": 9}, "filter": {"userId": "first"}}
    assert request.post("/project/threads", data=listing).json()["data"] == []

    other.page.goto(f"/thread/{thread}")
    expect(other.opening.get_by_role("alert")).to_contain_text("belongs to someone else")
    expect(other.answers).to_have_count(0)
    expect(other.ask("ASK {}")).to_contain_text("Yes.")


def test_signing_in_from_a_chats_link_opens_that_chat(first, browser, server):
    first.new_chat().ask(TOOLS)
    visitor = Visitor(browser, server)
    visitor.page.goto(f"/thread/{first.thread()}")
    visitor.page.fill("#email", "first")
    visitor.page.fill("#password", PASSWORD)
    visitor.page.keyboard.press("Enter")
    expect(visitor.answers).to_contain_text("Säge")
    visitor.context.close()


def test_a_chat_can_be_found_renamed_and_deleted(first, storage):
    first.new_chat().ask(TOOLS)
    first.ask("ASK { ?needle ?b ?c }")
    thread, turn, request = first.thread(), last_turn(storage, first), first.context.request

    def found(search):
        listing = {"pagination": {"first": 9}, "filter": {"search": search}}
        return [
            each["name"] for each in request.post("/project/threads", data=listing).json()["data"]
        ]

    request.put("/project/thread", data={"threadId": thread, "name": "Weights"})
    assert (found("NEEDLE"), found("%")) == (["Weights"], [])
    assert found("SÄGE needle weights") == found("saege needle") == ["Weights"]
    for number in range(25):
        History(storage, "tools").begin(f"many-{number}", "first", f"Österreich {number}")
    assert len(found("österreich")) == 25
    request.delete("/project/thread", data={"threadId": thread})
    assert found("needle") == []
    assert request.get(f"/chat/turns/{turn}/rows").status == 404
    first.arrive()


def test_only_a_steward_approves(first, signed_in):
    word = {"word": "gizmo", "language": "en", "target": "http://example.org/Tool"}
    lesson = first.context.request.post("/chat/words", data=word).json()["id"]
    assert "steward" in first.context.request.post(f"/chat/lessons/{lesson}/approval").text()
    assert signed_in("second").context.request.get("/chat/lessons").json()["lessons"] == []
    first.page.locator("#lessons-button").click()
    expect(button(first.page, "Withdraw")).to_be_visible()
    expect(button(first.page, "Approve")).to_have_count(0)
    button(first.page, "Close").click()

    steward = signed_in("steward").arrive()
    steward.page.locator("#lessons-button").click()
    button(steward.page, "Approve").click()
    expect(steward.page.get_by_role("dialog")).to_contain_text("approved by steward")
    expect(first.new_chat().ask("How many gizmos are there?")).to_contain_text("There are 4.")


def test_a_new_password_ends_an_open_chat(signed_in, storage):
    visitor = signed_in("second").arrive()
    Accounts(storage).add("second", PASSWORD)
    expect(visitor.page.locator("#password")).to_be_visible()

    for _ in range(SIGN_INS_PER_MINUTE):
        visitor.context.request.post("/login", form={"username": "second", "password": "guess"})
    visitor.page.fill("#email", "second")
    visitor.page.fill("#password", PASSWORD)
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_role("alert")).to_contain_text("10 tries a minute")


def test_a_removed_account_is_out_at_once(signed_in, storage):
    request = signed_in("leaver").context.request
    paths = ("/user", "/chat/lessons", "/chat/terms?words=a&language=en", "/chat/export/words.csv")
    assert all(request.get(path).ok for path in paths)
    Accounts(storage).remove("leaver")
    assert {request.get(path).status for path in paths} == {401}
    assert request.post("/auth/header").status == 400


def test_signing_out_ends_the_cookie_and_clears_open_tabs(signed_in, server):
    visitor, elsewhere = signed_in("steward").arrive(), signed_in("steward")
    visitor.ask(TOOLS)
    cookies = {each["name"]: each["value"] for each in visitor.context.cookies()}
    assert httpx.post(f"{server.url}/logout", cookies=cookies).status_code == 200
    assert httpx.get(f"{server.url}/chat/lessons", cookies=cookies).status_code == 401
    expect(visitor.page.locator("#password")).to_be_visible()
    assert elsewhere.context.request.get("/chat/lessons").ok


def test_an_open_tab_does_not_go_on_as_the_user_before(signed_in):
    visitor = signed_in("steward").arrive()
    visitor.ask(TOOLS)
    form = {"username": "first", "password": PASSWORD}
    assert visitor.context.request.post("/login", form=form).ok
    expect(visitor.answers).to_have_count(0)
    assert visitor.context.request.get("/user").json()["identifier"] == "first"
