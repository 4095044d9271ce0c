"""Questions to SPARQL through given pairs and language models, grounded in a graph's profile."""

from .method import Method
from .models import open_model
from .models.model import LanguageModel, ModelError
from .question import Question
from .reuse.examples import Examples, Reuse
from .route import Draft, ModelRoute

__all__ = [
    "Draft",
    "Examples",
    "LanguageModel",
    "Method",
    "ModelError",
    "ModelRoute",
    "Question",
    "Reuse",
    "open_model",
]
