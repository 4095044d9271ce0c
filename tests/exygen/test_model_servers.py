"""The client against mocks of the servers, each with its own habits."""

import ssl

import pytest
import trustme

from lexygen.exygen import ModelError, open_model
from lexygen.exygen.models.model import CutReplyError, PromptTooLongError
from lexygen.exygen.models.server import ServerModel
from tests.exygen.model_server import completion, model_server
from tests.programs import free_port

HELLO = [{"role": "user", "content": "Hello"}]
LONG = [{"role": "user", "content": "ex:word " * 2500}]


@pytest.fixture
def server():
    with model_server() as server:
        yield server


def listing(server, **entry):
    server.routes["/v1/models"] = {"data": [entry]}


def test_the_servers_only_model_is_asked_with_the_papers_sampling(server, monkeypatch):
    monkeypatch.setenv("LEXYGEN_API_KEY", "secret")
    server.replies = [(429, {}), (503, {}), completion("ASK {}")]
    model = open_model(server.url + "/")
    assert (model.complete(HELLO), model.context_size) == ("ASK {}", 131_072)
    expected = {"model": "big", "temperature": 0.1, "top_p": 0.9, "seed": 42}
    assert expected.items() <= server.requests[-1].items()
    assert server.requests[-1]["headers"]["Authorization"] == "Bearer secret"


def test_what_was_set_for_openai_reaches_no_other_server(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    server.replies = [completion("")]
    open_model(server.url).complete(HELLO)
    headers = server.requests[0]["headers"]
    assert "private" not in str(headers)
    assert "Authorization" not in headers


def test_a_refused_option_is_left_out_and_null_is_an_empty_reply(server):
    server.replies = [(400, {"error": "Unsupported parameter: 'top_p'"}), completion(None)]
    assert open_model(server.url).complete(HELLO) == ""
    assert "top_p" not in server.requests[-1]


@pytest.mark.parametrize(
    ("replies", "error", "message"),
    [
        ([(400, {"error": "maximum context length is 8"})] * 2, PromptTooLongError, "too long"),
        ([(429, {})] * 4, ModelError, "rate limit"),
        ([(401, {})], ModelError, "LEXYGEN_API_KEY"),
        ([(500, {"error": "out of memory, secret"})], ModelError, r"500.*memory, \*\*\*"),
        ([(200, {"choices": []})], ModelError, "no completion"),
        ([(200, "a page")], ModelError, "no completion"),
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
    server.routes["/v1/models"] = {"data": [{"id": "one"}, {"id": "two"}]}
    with pytest.raises(ModelError, match=r"one, two\. Choose one with --model"):
        open_model(server.url).check()


def test_an_azure_deployment_gets_its_version_and_its_key(server):
    path = "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    server.replies = [completion("OK")]
    assert "mine" in ServerModel(server.url.replace("/v1", path), key="secret").check()
    assert server.requests[0]["path"] == path
    assert server.requests[0]["headers"]["api-key"] == "secret"


@pytest.mark.parametrize(
    "content",
    [
        "[THINK]SELECT ?draft {}[/THINK]ASK {}",
        "SELECT ?draft {}</think>ASK {}",
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": "SELECT ?draft {}"}]},
            {"type": "text", "text": "ASK "},
            {"type": "text", "text": "{}"},
        ],
    ],
)
def test_reasoning_is_no_part_of_the_reply(server, content):
    server.replies = [completion(content)]
    assert open_model(server.url).complete(HELLO) == "ASK {}"


def test_a_thinking_model_has_room_and_more_after_a_cut(server):
    listing(server, id="thinker-4b")
    server.replies = [completion("<think>SELECT", "length"), completion("ASK {}")]
    model = open_model(server.url)
    with pytest.raises(CutReplyError):
        model.complete(HELLO)
    model.complete(HELLO)
    assert [it["max_tokens"] for it in server.requests] == [8192, 32_768]


def test_ollama_tells_the_size_and_a_setting_overrules_it(server):
    listing(server, id="llama3.2:latest", owned_by="library")
    server.routes["/api/show"] = {
        "details": {"parameter_size": "3.2B"},
        "parameters": "num_ctx 6000",
    }
    model = open_model(server.url, "llama3.2")
    assert (model.small, model.context_size) == (True, 6000)
    model = open_model(server.url, "llama3.2", "large", 20_000)
    assert (model.small, model.context_size) == (False, 20_000)


def test_llama_cpp_tells_the_size_and_the_context_that_it_runs_with(server):
    meta = {"n_params": 3_836_021_760, "n_ctx_train": 131_072}
    listing(server, id="phi4-mini.gguf", owned_by="llamacpp", meta=meta)
    server.routes["/props"] = {"default_generation_settings": {"n_ctx": 4096}}
    model = open_model(server.url)
    assert (model.small, model.context_size) == (True, 4096)


@pytest.mark.parametrize("tells", [True, False])
def test_a_prompt_that_ollama_cut_is_noticed(server, tells):
    listing(server, id="coder:14b")
    if tells:
        server.routes["/api/show"] = {"details": {"parameter_size": "14.8B"}}
    model = open_model(server.url)
    assert model.context_size > 4096
    server.routes["/api/ps"] = {"models": [{"name": "coder:14b", "context_length": 4096}]}
    usage = {"prompt_tokens": 4096, "completion_tokens": 3, "total_tokens": 4099}
    server.replies = [completion("ASK {}", usage=usage), completion("ASK {}")]
    with pytest.raises(PromptTooLongError, match="OLLAMA_CONTEXT_LENGTH"):
        model.complete(LONG)
    assert (model.context_size, model.complete(HELLO)) == (4096, "ASK {}")


def test_the_check_knows_geminis_names_and_needs_no_list(server):
    listing(server, id="models/gemini-pro")
    assert open_model(server.url, "gemini-pro").check().startswith("gemini-pro")
    server.replies = [(404, {"error": "no such model"})]
    with pytest.raises(ModelError, match="It offers gemini-pro"):
        open_model(server.url, "other").check()
    del server.routes["/v1/models"]
    server.replies = [completion("OK")]
    assert open_model(server.url, "claude").check().startswith("claude")


@pytest.mark.parametrize("scheme", ["socks", "socks4", "socks5h"])
def test_a_socks_proxy_in_the_environment_does_no_harm(server, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{free_port()}")
    server.replies = [completion("ASK {}")]
    assert open_model(server.url).complete(HELLO) == "ASK {}"


def test_a_companys_certificate_authority_is_trusted_once_it_is_named(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with model_server(tls) as server:
        with pytest.raises(ModelError, match="SSL_CERT_FILE"):
            open_model(server.url, "big").complete(HELLO)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        server.replies = [completion("ASK {}")]
        assert open_model(server.url).complete(HELLO) == "ASK {}"
