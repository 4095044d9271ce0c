"""A server with helper processes: fair to its users, and current with its files."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

from lexygen.agent import Chat
from lexygen.agent.access.accounts import Accounts
from lexygen.agent.serving import watching
from lexygen.agent.turn.progress import Progress
from lexygen.kg.support.stopping import Stopped
from tests.programs import until

from .parts import CLUB, EX, RUNAWAY, ScriptedModel, serving, values

TEAM, SALARY = "What is the team of Ada Quill?", "What is the salary of Edda Wren?"


def children(pid, module):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if any(part.endswith(module) for part in child.cmdline()) else []
    return found


def is_querying(pid):
    with suppress(psutil.Error):
        return any(child.cpu_percent(0.1) > 0 for child in children(pid, ".worker"))
    return True


class Team:
    def __init__(self, client, process, folder, model, steward):
        self.client, self.pid, self.folder, self.model = client, process.pid, folder, model
        self.steward = steward
        accounts = Accounts(steward.storage)
        names = (accounts.add(name, "a long password").name for name in ("ada", "bo"))
        self.tokens = {name: accounts.new_token(name) for name in names}

    def ask(self, question, conversation=None, user="ada", **options):
        body = {"question": question, "conversation": conversation}
        headers = {"Authorization": f"Bearer {self.tokens[user]}"}
        return self.client.post("/api/ask", json=body, headers=headers, **options).json()

    def health(self):
        return self.client.get("/health").raise_for_status().json()["status"]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    (folder / "club.ttl").write_text(CLUB)
    (folder / "lexygen.toml").write_text('graph = "club.ttl"\ntimeout = 600\nworkers = 2')
    with pytest.MonkeyPatch.context() as patch, ScriptedModel() as model:
        patch.setenv("LEXYGEN_HOME", str(folder / "home"))
        with Chat(folder, llm="none") as steward:
            Accounts(steward.storage).add("steward", "a long password")
            arguments = folder, "--sign-in", "--llm", model.url
            with serving(folder / "log", *arguments, processes=2) as (client, process):
                yield Team(client, process, folder, model, steward)
                helpers = children(process.pid, ".helper")
        model.shutdown()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in helpers))


def test_conversations_and_lessons_hold_in_every_process(team):
    def converse(number):
        word, expected = [("team", ["Herons"]), ("salary", ["48000"])][number % 2]
        team.ask(f"What is the {word} of Ada Quill?", str(number))
        assert values(team.ask("And of Edda Wren?", str(number))) == expected
        assert values(team.ask("How many kickers are there?")) == ["3"]

    teaching = team.steward.teaching
    teaching.approve(teaching.propose_word("kickers", "en", EX + "Player").id)
    helpers = children(team.pid, ".helper")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(converse, range(16)))
    assert len(helpers) == 2


def test_a_turn_for_the_model_is_taken_once_and_followed_up(team):
    team.model.replies = [f"SELECT ?player {{ ?player <{EX}team> <{EX}herons> }}"]
    turn = team.ask("Which players are blorpy?", "model")
    assert (turn["route"], values(turn), len(team.model.prompts)) == ("llm", ["Edda Wren"], 1)
    assert values(team.ask("What are their salaries?", "model"))[0] == "48000"


def test_slow_questions_hold_up_nobody_and_end_with_their_caller(team):
    headers = {"Authorization": f"Bearer {team.tokens['ada']}"}
    slow = [httpx.Client(base_url=team.client.base_url, headers=headers) for _ in range(6)]
    sockets = []

    def trace(event, info):
        if event == "connection.connect_tcp.complete":
            sockets.append(info["return_value"].get_extra_info("socket"))

    with ThreadPoolExecutor(len(slow)) as pool:
        options = {"json": {"question": RUNAWAY}, "timeout": 600, "extensions": {"trace": trace}}
        waiting = [pool.submit(client.post, "/api/ask", **options) for client in slow]
        try:
            until(lambda: team.health() == "busy")
            assert values(team.ask(TEAM, user="bo")) == values(team.ask(TEAM)) == ["Otters"]
            assert not any(each.done() for each in waiting)
        finally:
            for each in sockets:
                each.shutdown(2)
    until(lambda: team.health() == "ok" and not is_querying(team.pid))


def test_a_helper_that_is_killed_is_replaced(team):
    killed = children(team.pid, ".helper")[0]
    os.kill(killed.pid, signal.SIGKILL)
    until(lambda: not killed.is_running())
    assert values(team.ask(TEAM)) == ["Otters"]
    assert len(children(team.pid, ".helper")) == 2


def test_a_replaced_file_is_served_and_a_broken_one_is_not(team):
    file = team.folder / "club.ttl"
    team.ask(SALARY, "across")
    file.write_text(CLUB + "ex:edda ex:salary")
    until(lambda: team.health() == "stale")
    turn = team.ask(SALARY)
    assert values(turn) == ["48000"]
    assert "cannot be read" in turn["warnings"][0]
    assert turn["warnings"][0] in turn["text"]
    assert "club.ttl" in (team.folder / "log").read_text()

    file.write_text(CLUB.replace("Edda Wren", "Edda Finch").replace("48000", "49000"))
    until(lambda: "Now serving" in (team.folder / "log").read_text())
    turn = team.ask("And of Edda Finch?", "across")
    assert (values(turn), team.health()) == (["49000"], "ok")
    assert values(team.ask("How many kickers are there?")) == ["3"]
    until(lambda: len(children(team.pid, ".helper")) == 2)


def test_a_link_and_a_lexicon_are_followed_too(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "POLL_SECONDS", 0.02)
    (tmp_path / "1.ttl").write_text(CLUB)
    (tmp_path / "2.ttl").write_text(CLUB.replace("48000", "49000"))
    (link := tmp_path / "current.ttl").symlink_to("1.ttl")
    (words := tmp_path / "words").mkdir()
    (words / "en.csv").write_text("word,kind,meaning\nsquad,class,Team\n")
    with Chat(link, lexicon=words, llm="none") as chat:
        chat.serve()
        model = chat.knowledge.model
        link.unlink()
        link.symlink_to("2.ttl")
        until(lambda: values(chat.ask(SALARY, None)) == ["49000"])
        (words / "en.csv").write_text("word,kind,meaning\nblorp,class,Team\n")
        until(lambda: values(chat.ask("How many blorps are there?", None)) == ["2"])
        assert chat.knowledge.model is model


def test_stop_reaches_a_helper_and_leaves_the_conversation_as_it_was(open_club):
    chat = open_club(timeout=600)
    chat.serve(2)
    chat.wait_until_ready(120)
    # The server's own worker would start again if it took a turn.
    chat.knowledge.graph.close()
    chat.ask(TEAM)
    progress = Progress(lambda step: step == "execute" and progress.stop())
    with pytest.raises(Stopped):
        chat.ask(RUNAWAY, progress=progress)
    assert chat.knowledge.graph._idle == []
    assert values(chat.ask("And of Edda Wren?")) == ["Herons"]
