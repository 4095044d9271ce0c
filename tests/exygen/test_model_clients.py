"""The client against scripted and real servers, and the embedded model, on a tiny real model."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from lexygen.exygen import ModelError, open_model
from lexygen.exygen.models.model import CutReplyError, PromptTooLongError, named_small
from lexygen.exygen.models.server import ServerModel
from lexygen.kg.support.stopping import STOP, Stopped
from tests.programs import free_port

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
HELLO = [{"role": "user", "content": "What is the capital of France? Answer in one word."}]


def completion(content, reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": reason}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"data": self.server.models})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**body, "key": self.headers["Authorization"]})
        time.sleep(self.server.delay)
        with suppress(ConnectionError):
            self.send(*self.server.replies.pop(0))

    def send(self, status, body):
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.models = [{"id": "big", "max_model_len": 32768}]
        server.requests, server.replies, server.delay = [], [], 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_servers_only_model_is_asked_with_the_papers_sampling(server, monkeypatch):
    monkeypatch.setenv("LEXYGEN_API_KEY", "secret")
    server.replies = [(429, {}), (503, {}), completion("ASK {}")]
    model = open_model(server.url + "/")
    assert (model.complete(HELLO), model.context_size) == ("ASK {}", 32768)
    expected = {
        "model": "big",
        "temperature": 0.1,
        "top_p": 0.9,
        "seed": 42,
        "key": "Bearer secret",
    }
    assert expected.items() <= server.requests[-1].items()


def test_a_refused_option_is_left_out_and_null_is_an_empty_reply(server):
    server.replies = [(400, {"error": "Unsupported parameter: 'top_p'"}), completion(None)]
    assert open_model(server.url).complete(HELLO) == ""
    assert "top_p" not in server.requests[-1]


@pytest.mark.parametrize(
    ("replies", "error", "message"),
    [
        ([completion("SELECT", "length")], CutReplyError, "cut off"),
        ([(400, {"error": "maximum context length is 8"})], PromptTooLongError, "too long"),
        ([(429, {})] * 4, ModelError, "rate limit"),
        ([(401, {})], ModelError, "LEXYGEN_API_KEY"),
        ([(500, {"error": "out of memory, secret"})], ModelError, r"500.*memory, \*\*\*"),
        ([(200, {"choices": []})], ModelError, "no completion"),
    ],
)
def test_a_failure_names_its_cause(server, replies, error, message):
    server.replies = list(replies)
    with pytest.raises(error, match=message):
        ServerModel(server.url, key="secret").complete(HELLO)


def test_a_slow_an_absent_and_an_ambiguous_server(server):
    server.delay, server.replies = 0.6, [completion("")]
    with pytest.raises(ModelError, match=r"no reply in 0\.2 s"):
        ServerModel(server.url, "big", timeout=0.2).complete(HELLO)
    with pytest.raises(ModelError, match="cannot be reached"):
        open_model(f"http://127.0.0.1:{free_port()}/v1").check()
    server.models = [{"id": "one"}, {"id": "two"}]
    with pytest.raises(ModelError, match=r"one, two\. Choose one with --model"):
        open_model(server.url).check()


def test_a_models_size_is_read_from_its_name():
    small = [TINY, "Qwen/Qwen2.5-Coder-3B-Instruct", "llama3.2:1b"]
    large = ["Qwen3-Coder-30B-A3B-Instruct", "DeepSeek-V3.1", "Qwen2.5-7B-Instruct-1M"]
    assert list(filter(named_small, small + large)) == small


@pytest.fixture(scope="module")
def tiny():
    model = open_model("local", TINY)
    try:
        assert model.context_size
    except ModelError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return model


def test_guesses_and_the_cache_do_not_change_the_reply(tiny, monkeypatch):
    monkeypatch.setattr("lexygen.exygen.models.decoding.TEMPERATURE", 0.001)
    turns = ["Paris", "ASK { e:Paris a ex:City }", "Rome", "ASK { e:Rome a ex:City }", "e:Oslo"]
    messages = [
        {"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)
    ]
    first = tiny.complete(messages, ["ASK"])
    assert first == "ASK { e:Oslo a ex:City }"
    assert "Paris" in tiny.complete(HELLO)
    monkeypatch.setattr("lexygen.exygen.models.decoding.GUESS_TOKENS", 0)
    assert tiny.complete(messages, ["ASK"]) == first


def test_a_reply_is_held_to_the_terms_of_its_prompt(tiny):
    messages = [
        {"role": "user", "content": "Paris"},
        {"role": "assistant", "content": "ASK { e:Paris a ex:City }"},
        {"role": "user", "content": "Oslo"},
    ]
    assert tiny.complete(messages, ["ASK"]) == "ASK { e:Paris a ex:City }"


def test_the_embedded_model_can_be_stopped_and_refuses_a_long_prompt(tiny):
    with pytest.raises(PromptTooLongError):
        tiny.complete([{"role": "user", "content": "word " * 9000}])
    stop = threading.Event()
    stop.set()
    token = STOP.set(stop)
    try:
        with pytest.raises(Stopped):
            tiny.complete(HELLO)
    finally:
        STOP.reset(token)
    assert "Paris" in tiny.complete(HELLO)


def test_a_name_tells_that_a_model_is_small_before_any_download():
    assert open_model("local", "nobody/absent-1.5B").small


def test_a_model_that_cannot_be_had_gives_one_message(tmp_path):
    with pytest.raises(ModelError, match="could not be loaded"):
        open_model("local", str(tmp_path)).complete(HELLO)


def test_a_real_server(tiny):
    port = free_port()
    command = [Path(sys.executable).with_name("transformers"), "serve", TINY, "--device", "cpu"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env={**os.environ, "HF_HUB_OFFLINE": "1"}) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/health")
                    break
                time.sleep(0.2)
            model = open_model(f"http://127.0.0.1:{port}/v1", TINY)
            assert model.check() == f"{TINY}, with a context of 8,192 tokens"
            assert "Paris" in model.complete(HELLO)
            with pytest.raises(PromptTooLongError):
                model.complete([{"role": "user", "content": "word " * 9000}])
        finally:
            server.kill()
