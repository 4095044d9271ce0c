"""What a server tells of its model. Each kind of server tells it in its own place."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .connection import Connection
from .model import ModelError, billions_in

Listing = dict[str, Mapping[str, Any]]
# As vLLM, OpenRouter, Groq and Mistral name it.
_CONTEXT_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length")
# An answer of another form than the one expected tells nothing.
_UNTOLD = (ModelError, KeyError, TypeError, ValueError, AttributeError)


@dataclass
class Facts:
    billions: float | None = None
    context_size: int | None = None
    is_ollama: bool = False


def listed_models(connection: Connection) -> Listing:
    listing = connection.ask("models")
    try:
        # Together sends the bare list, and Gemini puts models/ before each name.
        entries = listing if isinstance(listing, list) else listing["data"] or ()
        return {str(entry["id"]).removeprefix("models/"): entry for entry in entries}
    except (KeyError, TypeError) as error:
        raise ModelError(f"{connection.shown} lists no models. Does its URL end in /v1?") from error


def entry_for(name: str, listing: Listing) -> Mapping[str, Any] | None:
    return listing.get(name.removeprefix("models/")) or listing.get(f"{name}:latest")


def discover(connection: Connection, name: str, listing: Listing) -> Facts:
    entry = entry_for(name, listing) or {}
    if entry_is_llama_cpp := any(it.get("owned_by") == "llamacpp" for it in listing.values()):
        # It answers to any name.
        entry = entry or next(iter(listing.values()))
    facts = Facts(billions_in(name))
    with suppress(*_UNTOLD):
        facts.context_size = next((int(entry[k]) for k in _CONTEXT_KEYS if entry.get(k)), None)
    with suppress(*_UNTOLD):
        facts.billions = entry["meta"]["n_params"] / 1e9
    if entry_is_llama_cpp or "meta" in entry:
        # The listing's n_ctx_train is the model's limit, not what the server was started with.
        with suppress(*_UNTOLD):
            settings = connection.ask("props", at_root=True)["default_generation_settings"]
            facts.context_size = int(settings["n_ctx"]) or None
    elif not facts.context_size and _may_be_ollama(connection, entry):
        with suppress(*_UNTOLD):
            _ask_ollama(connection, name, facts)
    return facts


def loaded_context_size(connection: Connection, name: str) -> int | None:
    """Ollama settles a model's context when it loads it."""
    with suppress(*_UNTOLD):
        for model in connection.ask("api/ps", at_root=True)["models"]:
            if model["name"] in (name, f"{name}:latest"):
                return int(model["context_length"])
    return None


def _may_be_ollama(connection: Connection, entry: Mapping[str, Any]) -> bool:
    """Its names end in a tag."""
    tagged = ":" in str(entry.get("id", ""))
    return tagged or entry.get("owned_by") == "library" or connection.base.port == 11434


def _ask_ollama(connection: Connection, name: str, facts: Facts) -> None:
    shown = connection.ask("api/show", {"model": name}, at_root=True)
    count = (shown.get("model_info") or {}).get("general.parameter_count")
    size = count / 1e9 if count else billions_in(shown["details"]["parameter_size"])
    facts.billions, facts.is_ollama = size or facts.billions, True
    own = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.MULTILINE)
    facts.context_size = int(own[1]) if own else loaded_context_size(connection, name)
