"""Many conversations at once against `lexygen chat demo`, on loopback.

    python benchmarks/load.py [--turns 10000] [--conversations 32] [--model] [--against FOLDER]

Conversations ask for different properties, and follow up with other countries, so a turn that lands
in the wrong conversation gives a wrong answer. With --model, the conversations pause as people do,
and go on while the embedded model takes two turns. Memory is read from /proc, so this needs Linux.
With --against, another checkout takes the same load first, and the ratio is printed.
"""

import argparse
import http.client
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

PROPERTIES = ("capital", "population", "currency", "area", "continent")
COUNTRIES = 120
FOLLOW_UPS = 3
# Of known words, since a small model is not asked about others.
UNPARSED = (
    "Which countries border a country with the same currency?",
    "Of which countries is the capital not the largest city?",
)
THINKING_SECONDS = 5


class Client:
    def __init__(self, port: int) -> None:
        self._port = port

    def ask(self, question: str, conversation: str | None = None) -> dict[str, Any]:
        body = json.dumps({"question": question, "conversation": conversation})
        with closing(http.client.HTTPConnection("127.0.0.1", self._port)) as connection:
            connection.request("POST", "/api/ask", body, {"Content-Type": "application/json"})
            turn: dict[str, Any] = json.load(connection.getresponse())
        return turn


def cells(turn: dict[str, Any]) -> list[list[str]]:
    rows = (turn.get("results") or {}).get("results", {}).get("bindings", [])
    return [[cell["value"] for cell in row.values()] for row in rows]


@contextmanager
def server(checkout: Path, llm: str) -> Iterator[tuple[int, int]]:
    """Its port and its process id."""
    demo = checkout / "data" / "demo"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lexygen.toml").write_text(
            f"graph = '{demo / 'graph.ttl.gz'}'\nlexicon = '{demo / 'lexicon'}'\n"
            "requests_per_minute = 1000000"
        )
        # A checkout is imported under the name lexygen, whatever its folder is called.
        Path(folder, "lexygen").symlink_to(checkout)
        environment = {**os.environ, "LEXYGEN_HOME": folder, "PYTHONPATH": folder}
        log = Path(folder, "log")
        command = [sys.executable, "-m", "lexygen.agent.cli", "chat", folder, "--port", "0"]
        with log.open("w") as output:
            process = subprocess.Popen([*command, "--llm", llm], stderr=output, env=environment)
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
    return [pid, *(each for child in itertools.chain(*children) for each in processes(int(child)))]


def megabytes(pid: int) -> int:
    """Resident, in the server, its helpers and their query workers."""
    pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in processes(pid))
    return pages * os.sysconf("SC_PAGE_SIZE") // 2**20


def cpu_seconds(pid: int) -> float:
    stats = (
        Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in processes(pid)
    )
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


class Load:
    def __init__(self, port: int, pid: int, turns: int) -> None:
        self._port, self._pid, self.turns = port, pid, turns
        self._facts = facts(Client(port))
        self._numbers = itertools.count(1)
        self.pause = 0.0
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
                if (number := next(self._numbers)) > self.turns:
                    return
                name = names[number * 7 % len(names)]
                question = f"And of {name}?" if step else f"What is the {word} of {name}?"
                time.sleep(random.uniform(0, 2 * self.pause))
                started = time.perf_counter()
                turn = client.ask(question, str(seat))
                self.seconds.append(time.perf_counter() - started)
                if turn.get("route") != "grammar" or turn["status"] not in ("answered", "empty"):
                    self.errors.append(f"{question} {turn.get('text', turn)}")
                elif {row[0] for row in cells(turn)} != self._facts[word][name]:
                    self.wrong.append(f"{question} ({word}) {turn['text']}")
                if number % max(self.turns // 10, 1) == 0:
                    self.memory[number] = megabytes(self._pid)


def spread(seconds: list[float]) -> str:
    if len(seconds) < 2:
        return "too few"
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return (
        f"{len(seconds):,}; median {cuts[49]:.3f} s, 99% {cuts[98]:.3f} s, "
        f"most {max(seconds):.3f} s, {sum(each > 1 for each in seconds):,} over 1 s"
    )


def ask_the_model(port: int, load: Load) -> None:
    """The first turn also loads the models and builds the indexes."""
    try:
        for question in UNPARSED:
            before, turn = len(load.seconds), Client(port).ask(question)
            print(f"model turn: route {turn['route']}, {turn['status']}, {turn['elapsed_ms']} ms")
            print(f"  grammar turns meanwhile: {spread(load.seconds[before:])}")
    finally:
        load.turns = 0


def measure(checkout: Path, options: argparse.Namespace) -> float:
    """Print the figures. Returns the turns a second."""
    with server(checkout, "local" if options.model else "none") as (port, pid):
        Load(port, pid, 20).converse(-1)
        load = Load(port, pid, sys.maxsize if options.model else options.turns)
        if options.model:
            load.pause = THINKING_SECONDS
            threading.Thread(target=ask_the_model, args=[port, load]).start()
        started, cpu = time.perf_counter(), cpu_seconds(pid)
        with ThreadPoolExecutor(options.conversations) as pool:
            list(pool.map(load.converse, range(options.conversations)))
        elapsed, cpu = time.perf_counter() - started, cpu_seconds(pid) - cpu
    print(f"turns a second: {len(load.seconds) / elapsed:.1f}")
    print(f"turns: {spread(load.seconds)}")
    print(f"errors: {len(load.errors)}; wrong answers: {len(load.wrong)}")
    if not options.model:
        print(f"server CPU a turn: {1000 * cpu / len(load.seconds):.1f} ms")
        print("MB after turn:", ", ".join(f"{n}: {mb}" for n, mb in sorted(load.memory.items())))
    for line in (load.errors + load.wrong)[:10]:
        print(line, file=sys.stderr)
    return len(load.seconds) / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--conversations", type=int, default=32)
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    other = None
    if options.against:
        print(f"{options.against}:")
        other = measure(options.against.resolve(), options)
        print("\nThis checkout:")
    speed = measure(Path(__file__).resolve().parents[1], options)
    if other:
        print(f"\nratio of turns a second: {speed / other:.2f}")


if __name__ == "__main__":
    main()
