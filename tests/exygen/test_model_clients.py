"""The embedded model, and the client against a real server, on a tiny real model."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from lexygen.exygen import ModelError, open_model
from lexygen.exygen.generation.tools import tools
from lexygen.exygen.models.embedded import EmbeddedModel
from lexygen.exygen.models.model import CutReplyError, PromptTooLongError, named_small
from lexygen.kg.support.stopping import STOP, Stopped
from tests.programs import free_port

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
HELLO = [{"role": "user", "content": "What is the capital of France? Answer in one word."}]


def test_a_models_size_is_read_from_its_name():
    small = [TINY, "Qwen/Qwen2.5-Coder-3B-Instruct", "llama3.2:1b", "gemma3n:e4b"]
    large = [
        "Qwen3-Coder-30B-A3B-Instruct",
        "DeepSeek-V3.1",
        "Qwen2.5-7B-Instruct-1M",
        "Mixtral-8x3B",
    ]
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


def test_the_embedded_model_scores_words_and_ends_a_line_early(tiny):
    asked = [{"role": "user", "content": "Name the capital of France."}]
    assert tiny.log_odds(asked, "The", "Banana") > 5
    assert tiny.log_odds(asked, "Banana", "The") < -5
    assert "Paris" in tiny.line(HELLO, 30)
    with pytest.raises(CutReplyError):
        tiny.line([{"role": "user", "content": "Tell a long story."}], 3)


def test_the_embedded_model_loads_in_the_background(tiny):
    model, deadline = EmbeddedModel(TINY), time.monotonic() + 120
    assert model.loading(HELLO) is not None
    while model.loading() is not None and time.monotonic() < deadline:
        time.sleep(0.1)
    assert model.loading() is None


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
            assert model.check() == f"{TINY}, taken as small, with a context size not stated"
            assert "Paris" in model.complete(HELLO)
            assert "Paris" in model.converse(HELLO, tools()).text
            with pytest.raises(PromptTooLongError):
                model.complete([{"role": "user", "content": "word " * 9000}])
        finally:
            server.kill()
