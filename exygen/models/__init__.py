"""Language models: the embedded one, and any behind the OpenAI API."""

import os

from .model import LanguageModel, ModelError


def open_model(llm: str, name: str | None = None) -> LanguageModel:
    """`llm` is "local" or a base URL. Nothing is loaded or called until it is needed."""
    if llm == "local":
        from .embedded import EmbeddedModel

        return EmbeddedModel(name)
    if not llm.lower().startswith(("http://", "https://")):
        raise ModelError(
            f"--llm takes none, local or a URL such as http://localhost:8001/v1: {llm}"
        )
    from .server import KEY_VARIABLE, ServerModel

    return ServerModel(llm, name, os.environ.get(KEY_VARIABLE, "").strip() or None)
