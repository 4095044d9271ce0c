"""Two processes that share nothing but real PostgreSQL, Chroma and Oxigraph servers."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from lexygen.agent import Chat, LexygenError
from lexygen.agent.access.accounts import Accounts
from tests.postgres import postgresql
from tests.programs import free_port, until
from tests.servers import oxigraph

from .parts import EX, serving, started, values, wait_for

OTTERS = "SELECT ?player WHERE { ?player a ex:Player ; ex:team ex:otters }"


def chroma(stack, folder):
    url, log = f"http://127.0.0.1:{(port := free_port())}", folder / "chroma.log"
    options = ["--host", "127.0.0.1", "--port", port, "--path", folder / "vectors"]
    process = stack.enter_context(
        started([Path(sys.executable).with_name("chroma"), "run", *options], log)
    )
    wait_for(f"{url}/api/v2/heartbeat", process, log)
    return url


def test_a_conversation_begun_on_one_process_goes_on_at_the_other(
    tmp_path, club_file, model, monkeypatch
):
    with ExitStack() as stack:
        store = stack.enter_context(ExitStack())
        settings = {
            "graph": store.enter_context(oxigraph([club_file], tmp_path / "oxigraph")),
            "llm": model.url,
            "chroma": chroma(stack, tmp_path),
        }
        lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        (tmp_path / "lexygen.toml").write_text("\n".join([*lines, f'prefixes.ex = "{EX}"']))
        monkeypatch.setenv("LEXYGEN_DATABASE", stack.enter_context(postgresql()))
        monkeypatch.setenv("LEXYGEN_HOME", str(tmp_path / "steward"))
        steward = stack.enter_context(Chat(tmp_path))
        accounts = Accounts(steward.storage)
        token = accounts.new_token(accounts.add("ada", "a long password").name)

        def start(name):
            log, home = tmp_path / f"{name}.log", str(tmp_path / name)
            return stack.enter_context(
                serving(
                    log,
                    tmp_path,
                    "--sign-in",
                    processes=2 if name == "second" else 1,
                    LEXYGEN_HOME=home,
                )
            )

        def ask(client, question):
            body = {"question": question, "conversation": "talk"}
            headers = {"Authorization": f"Bearer {token}"}
            return client.post("/api/ask", json=body, headers=headers).json()

        with ThreadPoolExecutor() as pool:
            (first, first_process), (second, _) = pool.map(start, ["first", "second"])
        assert first.post("/api/ask", json={"question": "Hello"}).status_code == 401
        assert values(ask(first, "What is the team of Ada Quill?")) == ["Otters"]
        assert values(ask(second, "And of Edda Wren?")) == ["Herons"]

        steward.teaching.approve(steward.teaching.propose_word("kickers", "en", EX + "Player").id)
        assert values(ask(first, "How many kickers are there?")) == ["3"]

        model.replies = [OTTERS]
        assert ask(second, "Which players are blorpy?")["route"] == "llm"
        collections = "api/v2/tenants/default_tenant/databases/default_database/collections"
        until(lambda: httpx.get(f"{settings['chroma']}/{collections}").json())

        # kill -9 in the middle of a turn: the conversation stands at the turn before.
        model.replies = [lambda connection: first_process.kill()]
        with pytest.raises(httpx.TransportError):
            ask(first, "Which trainers are blorpy?")
        assert values(ask(second, "What are their salaries?"))[:2] == ["1234567.5", "52000"]

        store.close()
        assert ask(second, "What is the team of Ada Quill?")["status"] == "error"
        assert second.get("/health").json() == {"status": "down", "down": ["graph"]}
        with pytest.raises(LexygenError, match=r"127\.0\.0\.1"):
            Chat(tmp_path)
        assert not list(tmp_path.glob("*/kept/lexygen.db"))
