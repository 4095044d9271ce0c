"""Language models: the embedded one, any behind the OpenAI API, and any of LangChain's."""

import os
from typing import TYPE_CHECKING

from .model import LanguageModel, ModelError, Size

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


def open_model(
    llm: "str | BaseChatModel",
    name: str | None = None,
    size: Size | None = None,
    context_size: int | None = None,
) -> LanguageModel:
    """`llm` is "local", a base URL or a chat model. Nothing is loaded or called until needed."""
    if not isinstance(llm, str):
        from .chat import ChatModel

        return ChatModel(llm, size, context_size)
    if llm == "local":
        from .embedded import EmbeddedModel

        return EmbeddedModel(name, size)
    if not llm.lower().startswith(("http://", "https://")):
        raise ModelError(
            f"--llm takes none, local or a URL such as http://localhost:8001/v1: {llm}"
        )
    from .connection import KEY_VARIABLE
    from .server import ServerModel

    key = os.environ.get(KEY_VARIABLE, "").strip() or None
    return ServerModel(llm, name, key, size, context_size)
