"""A small graph, a scripted model server, and the real command."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from tests.programs import free_port

EX = "http://example.org/club/"
CLUB = f"""
@prefix ex: <{EX}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
ex:ada a ex:Player ; rdfs:label "Ada Quill" ; ex:team ex:otters ; ex:coach ex:cleo ;
    ex:salary 1234567.5 ; ex:birthDate "1990-03-04"^^xsd:date ; ex:hometown ex:ashfordKent .
ex:bruno a ex:Player ; rdfs:label "Bruno Vale" ; ex:team ex:otters ; ex:coach ex:dario ;
    ex:salary 52000 ; ex:birthDate "1985-11-20"^^xsd:date ; ex:hometown ex:ashfordOhio .
ex:edda a ex:Player ; rdfs:label "Edda Wren" ; ex:team ex:herons ; ex:coach ex:dario ;
    ex:salary 48000 .
ex:cleo a ex:Trainer ; rdfs:label "Cleo Marsh" .
ex:dario a ex:Trainer ; rdfs:label "Dario Stone" .
ex:otters a ex:Team ; rdfs:label "Otters" .
ex:herons a ex:Team ; rdfs:label "Herons" .
ex:ashfordKent a ex:Town ; rdfs:label "Ashford" ; ex:region ex:kent ; ex:population 74000 .
ex:ashfordOhio a ex:Town ; rdfs:label "Ashford" ; ex:region ex:ohio ; ex:population 61000 .
ex:kent a ex:Region ; rdfs:label "Kent" .
ex:ohio a ex:Region ; rdfs:label "Ohio" .
"""
# Billions of rows to count, even in so small a graph.
RUNAWAY = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(7)) + " }"


def values(turn):
    """The cells of a turn's result, with labels in place of IRIs."""
    rows = turn["results"]["results"]["bindings"] if turn["results"] else []
    cells = [cell["value"] for row in rows for cell in row.values()]
    return sorted(turn["labels"].get(cell, cell) for cell in cells)


class ScriptedModel(ThreadingHTTPServer):
    """Gives `replies` in turn. A reply that is a function is called with the connection."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _ModelHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.prompts, self.requests = [], [], []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that was stopped has hung up."""


def calling(name, /, **arguments):
    """A reply that is a tool call."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"content": None, "tool_calls": [{"id": "c1", "type": "function", "function": function}]}


class _ModelHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send({"data": [{"id": "scripted-70b", "max_model_len": 32_000}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.prompts.append("\n".join(each["content"] or "" for each in request["messages"]))
        reply = self.server.replies.pop(0)
        if (text := reply(self) if callable(reply) else reply) is not None:
            message = text if isinstance(text, dict) else {"content": text}
            choice = {"message": {"role": "assistant", **message}, "finish_reason": "stop"}
            self._send({"choices": [choice]})

    def _send(self, body):
        content = json.dumps(body).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


COMMAND = [sys.executable, str(Path(__file__).with_name("quick_embedder.py"))]


def lexygen(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


@contextmanager
def started(command, log, **variables):
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, env=os.environ | variables
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for(url, process, log):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return httpx.get(url, timeout=60)
        except httpx.ConnectError:
            time.sleep(0.1)
    raise RuntimeError(f"Nothing answers at {url}:\n{log.read_text()}")


@contextmanager
def serving(log, *arguments, processes=1, **variables):
    """`lexygen chat`, as a client for it and its process."""
    arguments += ("--processes", processes)
    url = f"http://127.0.0.1:{(port := free_port())}"
    with started([*COMMAND, "chat", *arguments, "--port", port], log, **variables) as process:
        wait_for(f"{url}/health", process, log)
        with httpx.Client(base_url=url, timeout=120) as client:
            yield client, process
