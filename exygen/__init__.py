"""Questions to SPARQL through given pairs and language models, grounded in a graph's profile."""

from importlib import import_module
from typing import Any

from .generation.route import ModelRoute
from .generation.vetting import Draft
from .grounding.catalogue import Catalogue
from .grounding.question import Question
from .method import Method
from .models import open_model
from .models.model import LanguageModel, ModelError
from .profiling import GraphOptions, prepare, profile_of
from .profiling.shex import write_shex
from .profiling.void import write_void
from .reuse.examples import Examples, Reuse

__all__ = [
    "Catalogue",
    "Draft",
    "Examples",
    "GraphOptions",
    "LanguageModel",
    "Method",
    "ModelError",
    "ModelRoute",
    "Question",
    "Reuse",
    "Sampling",
    "open_model",
    "prepare",
    "profile_of",
    "sample",
    "write_shex",
    "write_void",
]


def __getattr__(name: str) -> Any:
    # Sampling needs numpy, which would slow every start.
    if name in ("sample", "Sampling"):
        return getattr(import_module(".profiling.sampling", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
