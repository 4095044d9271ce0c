"""What release 0.1.0 stored opens whole."""

import gzip
import json
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner
from sqlalchemy import inspect

from lexygen.agent import Chat
from lexygen.agent.access.accounts import Accounts
from lexygen.agent.cli import lexygen
from lexygen.agent.storage import migrations
from lexygen.agent.storage.database import Storage
from lexygen.agent.storage.graphs import Graphs
from lexygen.agent.storage.tables import metadata
from lexygen.agent.users import User
from lexygen.agent.web.history import History
from tests.agent.conftest import quick_embedder  # noqa: F401
from tests.agent.parts import values
from tests.postgres import postgresql

RELEASE = Path(__file__).with_name("release-0.1.0")
EXPECTED = json.loads((RELEASE / "expected.json").read_text("utf-8"))
BY_PATH = "/tmp/club/dump-1.ttl"
FLURBLE = "What is the flurble of Ada Quill?"
ADA, BO = User("ada", steward=True), User("bo")


@contextmanager
def home_of_the_release(folder):
    (folder / "kept").mkdir()
    shutil.copy(RELEASE / "lexygen.db", folder / "kept")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXYGEN_HOME", str(folder))
        yield folder / "kept" / "lexygen.db"


@pytest.fixture
def old_file(tmp_path):
    with home_of_the_release(tmp_path) as file:
        yield file


@pytest.fixture(scope="module")
def server():
    with postgresql() as url:
        yield url


def new_database(server, name):
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"


def run(*arguments, **environment):
    result = CliRunner().invoke(lexygen, list(map(str, arguments)), env=environment)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "sqlite, moved to postgresql"])
def upgraded(request, tmp_path_factory):
    """A Chat on the release's database, and the API token that the release gave out."""
    origin, database = request.param.partition(",")[0], None
    with home_of_the_release(tmp_path_factory.mktemp("upgraded")):
        if request.param == "postgresql":
            database = new_database(request.getfixturevalue("server"), "restored")
            dump = gzip.decompress((RELEASE / "postgresql.sql.gz").read_bytes()).decode()
            with psycopg.connect(database) as connection:
                # The lines that start with a backslash are for psql.
                connection.execute(re.sub(r"(?m)^\\.*", "", dump))
        elif request.param != "sqlite":
            database = new_database(request.getfixturevalue("server"), "moved")
            for _ in range(2):
                run("graphs", "move", "club", RELEASE, "--from-sqlite", LEXYGEN_DATABASE=database)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda _: Storage(database).close(), range(4)))
        with Chat(RELEASE, database=database) as chat:
            yield chat, EXPECTED["token"][origin]


def failed(chat):
    return [(each.times, each.question) for each in chat.review.queue() if each.kind == "declined"]


def test_the_tables_are_those_of_a_new_database(upgraded):
    found = inspect(upgraded[0].storage.engine)
    for table in metadata.sorted_tables:
        assert {each["name"] for each in found.get_columns(table.name)} == set(table.c.keys())
        keys = found.get_pk_constraint(table.name)["constrained_columns"]
        assert keys == table.primary_key.columns.keys()
        assert len(found.get_indexes(table.name)) == len(table.indexes)


def test_each_chat_is_shown_and_goes_on_where_it_stood(upgraded):
    chat, _ = upgraded
    history = History(chat.storage, "club")
    for talk in EXPECTED["follow_ups"]:
        assert [each.turn.question for each in history.turns(talk["chat"])] == talk["asked"]
        turn = chat.ask(talk["next"], talk["chat"], user=ADA)
        answer = (turn.results or {}).get("boolean")
        assert (values(turn) if answer is None else [str(answer)]) == talk["values"], talk
    assert values(chat.ask("And of Edda Wren?", "api mine", user=BO)) == ["Herons"]
    assert [each.id for each in history.search("ada", "flurble")] == ["chat-13"]


def test_lessons_hold_and_proposals_wait(upgraded):
    chat, _ = upgraded
    lessons = [(each.text, each.owner, each.approved_by) for each in chat.teaching.lessons()]
    assert lessons == [
        ("Who is our local hero?", "bo", "ada"),
        ("gaffer", "bo", "ada"),
        ("Truppe", "bo", None),
    ]
    assert values(chat.ask("Who is our local hero?", None)) == ["Ada Quill"]
    assert values(chat.ask("Who is the gaffer of Ada Quill?", None)) == ["Cleo Marsh"]


def test_a_failure_keeps_its_count_and_goes_with_its_chat(upgraded):
    chat, _ = upgraded
    assert (2, FLURBLE) in failed(chat)
    assert chat.forget("chat-13", ADA)
    assert (1, FLURBLE) in failed(chat)


def test_accounts_hold_and_a_removed_name_inherits_nothing(upgraded):
    chat, token = upgraded
    accounts, history = Accounts(chat.storage), History(chat.storage, "club")
    assert accounts.users() == [ADA, BO]
    assert accounts.sign_in("ada", "a long password") == accounts.bearer(token) == ADA
    namesake = accounts.add("gone", "a new password")
    assert history.threads("gone", 9) == []
    assert chat.ask("And of Edda Wren?", "left-behind", user=namesake).status != "answered"


@pytest.mark.parametrize("name", ["words.csv", "words.xlsx", "words.ttl"])
def test_a_lexicon_loads_whole(name):
    questions = {
        "How many squads are there?": ["2"],
        "Who drills Ada Quill?": ["Cleo Marsh"],
        "Which flush players kick for the Lutras?": ["Ada Quill", "Bruno Vale"],
        "Who is the most minted player?": ["Ada Quill"],
        "What is the home county of Ada Quill?": ["Kent"],
        "Wie viele Kicker gibt es?": ["3"],
    }
    with Chat(RELEASE / "club.ttl", lexicon=RELEASE / name, llm="none") as chat:
        assert (len(chat.knowledge.entries), list(chat.knowledge.problems)) == (9, [])
        assert {each: values(chat.ask(each, None)) for each in questions} == questions


def test_the_settings_and_pairs_load_whole():
    lines = (RELEASE / "pairs.jsonl").read_text("utf-8").splitlines()
    with Chat(RELEASE, examples=RELEASE / "approved.jsonl") as chat:
        assert (chat.settings.row_limit, chat.settings.display_title) == (500, "The club")
        loaded = [(pair.question, pair.sparql) for pair in chat.knowledge.pairs]
        assert loaded[:-1] == [
            (pair["question"], pair["sparql"]) for pair in map(json.loads, lines)
        ]
        assert values(chat.ask("Who is our local hero?", None)) == ["Ada Quill"]


def test_a_migration_that_fails_changes_nothing(old_file, monkeypatch):
    def content():
        with closing(sqlite3.connect(old_file)) as database:
            return list(database.iterdump())

    before = content()
    monkeypatch.setattr(migrations, "_split", None)
    with pytest.raises(TypeError):
        Storage()
    assert content() == before


def test_what_was_filed_under_a_links_target_follows_the_link(old_file, tmp_path):
    first, second = (shutil.copy(RELEASE / "club.ttl", tmp_path / f"{n}.ttl") for n in "12")
    with Storage() as storage:
        Graphs(storage).move(BY_PATH, str(first))
    link = tmp_path / "current.ttl"
    for dump, player, team in ((first, "Edda Wren", "Herons"), (second, "Ada Quill", "Otters")):
        link.unlink(missing_ok=True)
        link.symlink_to(dump)
        with Chat(link, llm="none") as chat:
            assert values(chat.ask(f"And of {player}?", "kept")) == [team]
            assert values(chat.ask("Who is the skipper of Ada Quill?", None)) == ["Cleo Marsh"]


def test_a_renamed_file_is_recognised_and_its_lessons_can_be_moved(old_file, tmp_path, caplog):
    renamed = shutil.copy(RELEASE / "club.ttl", tmp_path / "renamed.ttl")
    with Chat(renamed, llm="none") as chat:
        assert f"lexygen graphs move {BY_PATH} {renamed}" in caplog.text
        assert chat.teaching.lessons() == []
        run("graphs", "move", BY_PATH, renamed)
        assert values(chat.ask("And of Edda Wren?", "kept")) == ["Herons"]
        assert values(chat.ask("Who is the skipper of Ada Quill?", None)) == ["Cleo Marsh"]
    listed = [json.loads(line) for line in run("graphs", "list", "--json").splitlines()]
    assert [(each["key"], each["lessons"]) for each in listed] == [(str(renamed), 1), ("club", 3)]

    caplog.clear()
    (other := tmp_path / "other.ttl").write_text("<urn:a> a <urn:Thing> ; <urn:size> 1 .")
    Chat(other, llm="none").close()
    assert "looks like" not in caplog.text
    Chat(renamed.rename(tmp_path / "again.ttl"), llm="none").close()
    assert f"looks like {renamed}" in caplog.text
