"""The deterministic route: from a question to a meaning to SPARQL."""

from .engine import Grammar
from .language.pack import LANGUAGES

__all__ = ["LANGUAGES", "Grammar"]
