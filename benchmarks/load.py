"""Many conversations at once against `lexygen chat demo`, on loopback.

    python benchmarks/load.py [--turns 10000] [--conversations 32] [--model]

Each conversation has a property of its own, and follows up with other countries, so a turn that
lands in the wrong conversation gives a wrong answer. With --model, one more client keeps the
embedded model busy meanwhile. Memory is read from /proc, so this needs Linux.
"""

import argparse
import http.client
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROPERTIES = ("capital", "population", "currency", "area", "continent")
COUNTRIES = 120
FOLLOW_UPS = 3
UNPARSED = "Which countries are crowded for their size?"


class Client:
    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=900)

    def ask(self, question: str, conversation: str | None = None) -> dict[str, Any]:
        body = json.dumps({"question": question, "conversation": conversation})
        self._connection.request("POST", "/api/ask", body, {"Content-Type": "application/json"})
        turn: dict[str, Any] = json.load(self._connection.getresponse())
        return turn


def cells(turn: dict[str, Any]) -> list[list[str]]:
    rows = (turn.get("results") or {}).get("results", {}).get("bindings", [])
    return [[cell["value"] for cell in row.values()] for row in rows]


@contextmanager
def server(llm: str) -> Iterator[tuple[int, int]]:
    """Its port and its process id."""
    from lexygen.agent.settings import load_settings

    demo = load_settings("demo")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lexygen.toml").write_text(
            f"graph = '{demo.graph}'\nlexicon = '{demo.lexicon[0]}'\nrequests_per_minute = 1000000"
        )
        log = Path(folder, "log")
        command = [sys.executable, "-m", "lexygen.agent.cli", "chat", folder, "--port", "0"]
        with log.open("w") as output:
            process = subprocess.Popen(
                [*command, "--llm", llm], stderr=output, env={**os.environ, "LEXYGEN_HOME": folder}
            )
        try:
            while not (address := re.search(r"127\.0\.0\.1:(\d+)", log.read_text())):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield int(address[1]), process.pid
        finally:
            process.terminate()
            process.wait()


def facts(client: Client) -> dict[str, dict[str, set[str]]]:
    """By SPARQL, each property's values for the largest countries whose name nothing shares."""
    countries = client.ask(
        "SELECT ?country ?name { ?country a demo:Country ; demo:population ?size ; rdfs:label ?name"
        ' FILTER(LANG(?name) = "en" && REGEX(?name, "^[A-Za-z]+$")'
        " && NOT EXISTS { ?other rdfs:label ?name FILTER(?other != ?country) })"
        f" }} ORDER BY DESC(?size) LIMIT {COUNTRIES}"
    )
    names = {row[0]: row[1] for row in cells(countries)}
    found: dict[str, dict[str, set[str]]] = {}
    for word in PROPERTIES:
        found[word] = {name: set() for name in names.values()}
        query = f"SELECT ?country ?value {{ ?country a demo:Country ; demo:{word} ?value }}"
        for country, value in cells(client.ask(query)):
            if country in names:
                found[word][names[country]].add(value)
    return found


def processes(pid: int) -> list[int]:
    children = (file.read_text().split() for file in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *map(int, itertools.chain(*children))]


def megabytes(pid: int) -> int:
    """Resident, in the server and its query workers."""
    pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in processes(pid))
    return pages * os.sysconf("SC_PAGE_SIZE") // 2**20


def cpu_seconds(pid: int) -> float:
    stats = (
        Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in processes(pid)
    )
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


class Load:
    def __init__(self, port: int, pid: int, turns: int) -> None:
        self._port, self._pid, self._turns = port, pid, turns
        self._facts = facts(Client(port))
        self._numbers = itertools.count(1)
        self.seconds: list[float] = []
        self.errors: list[str] = []
        self.wrong: list[str] = []
        self.memory: dict[int, int] = {}

    def converse(self, seat: int) -> None:
        client = Client(self._port)
        for round in itertools.count(seat):
            word = PROPERTIES[round % len(PROPERTIES)]
            names = list(self._facts[word])
            for step in range(1 + FOLLOW_UPS):
                if (number := next(self._numbers)) > self._turns:
                    return
                name = names[number * 7 % len(names)]
                question = f"And of {name}?" if step else f"What is the {word} of {name}?"
                started = time.perf_counter()
                turn = client.ask(question, str(seat))
                self.seconds.append(time.perf_counter() - started)
                if turn.get("route") != "grammar" or turn["status"] not in ("answered", "empty"):
                    self.errors.append(f"{question} {turn.get('text', turn)}")
                elif {row[0] for row in cells(turn)} != self._facts[word][name]:
                    self.wrong.append(f"{question} ({word}) {turn['text']}")
                if number % max(self._turns // 10, 1) == 0:
                    self.memory[number] = megabytes(self._pid)


def keep_the_model_busy(port: int, first_done: threading.Event, turns: list[str]) -> None:
    client = Client(port)
    while True:
        try:
            turns.append(client.ask(UNPARSED)["route"])
        except (OSError, ValueError, http.client.HTTPException):
            return
        first_done.set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--conversations", type=int, default=32)
    parser.add_argument("--model", action="store_true")
    options = parser.parse_args()
    with server("local" if options.model else "none") as (port, pid):
        Load(port, pid, 20).converse(-1)
        if options.model:
            loaded, routes = threading.Event(), []
            threading.Thread(
                target=keep_the_model_busy, args=[port, loaded, routes], daemon=True
            ).start()
            loaded.wait()
            print(f"route of the busy client: {routes[0]}")
        load = Load(port, pid, options.turns)
        started, cpu = time.perf_counter(), cpu_seconds(pid)
        with ThreadPoolExecutor(options.conversations) as pool:
            list(pool.map(load.converse, range(options.conversations)))
        elapsed, cpu = time.perf_counter() - started, cpu_seconds(pid) - cpu
    cuts = statistics.quantiles(load.seconds, n=100)
    print(f"turns a second: {options.turns / elapsed:.1f}")
    print(f"server CPU a turn: {1000 * cpu / options.turns:.1f} ms")
    print(
        f"seconds a turn: median {cuts[49]:.3f}, 99% {cuts[98]:.3f}, most {max(load.seconds):.3f}"
    )
    print(f"errors: {len(load.errors)}; wrong answers: {len(load.wrong)}")
    print("MB after turn:", ", ".join(f"{n}: {size}" for n, size in sorted(load.memory.items())))
    for line in (load.errors + load.wrong)[:10]:
        print(line, file=sys.stderr)


if __name__ == "__main__":
    main()
