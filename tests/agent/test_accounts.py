import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from lexygen.agent import LexygenError
from lexygen.agent.access.accounts import Accounts
from lexygen.agent.cli import lexygen
from lexygen.agent.config import limits
from lexygen.agent.http.app import create_app
from lexygen.agent.storage.database import Storage
from lexygen.agent.users import User
from lexygen.agent.web.history import History

from .parts import EX, values

PASSWORD = "a long password"
TEAM, UNKNOWN = "What is the team of Ada Quill?", "What is the flurble of Ada Quill?"


def declined(chat):
    return [(each.times, each.question) for each in chat.review.queue()]


def test_a_new_password_keeps_the_role_and_ends_tokens_and_sessions(fresh_home):
    def add(*options):
        CliRunner().invoke(lexygen, ["users", "add", "demo", "Ada", *options], input=PASSWORD)
        return accounts.user("ada")

    with Storage() as storage:
        accounts = Accounts(storage)
        assert add("--steward") == User("ada", steward=True)
        token, session = accounts.new_token("ada"), accounts.open_session("ada")
        assert add() == User("ada", steward=True)
        assert (accounts.bearer(token), accounts.in_session([session])) == (None, {})
        assert add("--no-steward") == User("ada")
        with pytest.raises(LexygenError, match="without sign-in"):
            accounts.add("Local", PASSWORD)


def test_a_session_ends_alone_and_for_every_process(fresh_home, monkeypatch):
    with Storage() as here, Storage() as there:
        ada = Accounts(here).add("ada", PASSWORD)
        desk, phone = (Accounts(here).open_session("ada") for _ in range(2))
        Accounts(there).end_session(desk)
        assert Accounts(here).in_session([desk, phone, ""]) == {phone: ada}
        monkeypatch.setattr(limits, "SESSION_DAYS", 0)
        assert Accounts(here).in_session([phone]) == {}


def test_a_new_account_inherits_nothing_from_a_removed_namesake(club):
    accounts, history = Accounts(club.storage), History(club.storage, club.settings.key)
    first = accounts.add("namesake", PASSWORD)
    history.begin("talk", first.name, TEAM)
    club.ask(TEAM, "talk", user=first)
    club.teaching.propose_word("gaffer", "en", EX + "coach", first)
    accounts.remove(first.name)
    # As by a turn that was under way.
    club.ask(TEAM, "late", user=first)

    second = accounts.add("namesake", PASSWORD)
    assert history.threads(second.name, 9) == club.teaching.lessons(second) == []
    for name in ("talk", "late"):
        assert values(club.ask("And of Edda Wren?", name, user=second)) != ["Herons"]
    assert [lesson.owner for lesson in club.teaching.lessons()] == ["namesake (removed)"]


def test_a_deleted_conversation_takes_its_declined_questions_along(club):
    client = TestClient(create_app(club), base_url="http://localhost")

    def ask(question, conversation):
        body = {"question": question, "conversation": conversation}
        return client.post("/api/ask", json=body).json()

    for conversation in ("a/b ü", "a/b ü", "other"):
        ask(UNKNOWN, conversation)
        ask(TEAM, conversation)
    assert not club.forget("api other", User("stranger"))
    assert declined(club) == [(3, UNKNOWN)]
    assert [client.delete("/api/conversations/a/b ü").status_code for _ in "12"] == [204, 404]
    assert declined(club) == [(1, UNKNOWN)]
    assert values(ask("And of Edda Wren?", "other")) == ["Herons"]
    assert values(ask("And of Edda Wren?", "a/b ü")) != ["Herons"]


def test_the_api_refuses_unknown_requests_and_describes_its_refusals(club):
    app = create_app(club)
    app.mount("/", create_app(club))
    client = TestClient(app, base_url="http://localhost")
    assert "/docs" in client.get("/api/nothing").json()["detail"]
    assert client.post("/api").status_code == 404
    wrong = client.get("/api/ask")
    assert (wrong.status_code, wrong.headers["allow"]) == (405, "POST")
    paths = client.get("/openapi.json").json()["paths"]
    for path in paths.keys() - {"/health"}:
        assert all({"401", "429"} <= each["responses"].keys() for each in paths[path].values())
