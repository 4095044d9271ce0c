import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, text

from lexygen.agent import Chat, LexygenError
from lexygen.agent.storage.database import Storage
from tests.programs import free_port

from .parts import EX, values

TEAM = "What is the team of Ada Quill?"


def test_a_newer_format_is_refused_and_left_untouched(fresh_home, club_file):
    Storage().close()
    file = fresh_home / "kept" / "lexygen.db"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE lexygen_facts SET value = '99' WHERE name = 'format'")
    before = file.read_bytes()
    with pytest.raises(LexygenError, match=r"has format 99.*Upgrade Lexygen"):
        Chat(club_file)
    assert file.read_bytes() == before


def test_a_damaged_database_is_named_and_left_untouched(fresh_home):
    file = fresh_home / "kept" / "lexygen.db"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"damaged" * 1000)
    with pytest.raises(LexygenError, match=r"lexygen\.db: file is not a database"):
        Storage()
    assert file.read_bytes() == b"damaged" * 1000


def test_an_unreachable_database_is_named_without_its_password():
    with pytest.raises(LexygenError, match="Check that the server runs") as raised:
        Storage(f"postgresql://ada:hush@127.0.0.1:{free_port()}/lexygen")
    assert "hush" not in str(raised.value)


def test_many_first_starts_at_once_agree(fresh_home):
    def start(_):
        with Storage() as storage:
            return storage.secret("shared")

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(start, range(6)))) == 1


def test_a_full_disk_loses_nothing(fresh_home, open_club):
    chat = open_club()
    chat.teaching.approve(chat.teaching.propose_word("gaffer", "en", EX + "coach").id)
    chat.ask(TEAM, "kept")

    def no_more_pages(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(chat.storage.engine, "checkout", no_more_pages)
    turns = (chat.ask(TEAM, str(number)) for number in range(100))
    assert "disk is full" in next(turn for turn in turns if turn.status == "error").text
    assert values(chat.ask(TEAM, None)) == ["Otters"]
    event.remove(chat.storage.engine, "checkout", no_more_pages)
    chat.storage.engine.dispose()
    assert values(chat.ask("And of Edda Wren?", "kept")) == ["Herons"]
    assert len(chat.teaching.lessons()) == 1


def test_a_conversation_is_one_row_of_bounded_size(fresh_home, open_club):
    chat = open_club()

    def sizes():
        for _ in range(10):
            chat.ask(TEAM)
        with chat.storage.reading() as connection:
            query = text("SELECT length(checkpoint) FROM lexygen_conversations")
            return connection.scalars(query).all()

    (early,), (late,) = sizes(), sizes()
    assert late < early + 100
    chat.close()
    with chat.storage.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM lexygen_conversations")) == 0
    chat.storage.close()
