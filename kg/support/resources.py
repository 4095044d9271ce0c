"""Where the files that ship with Lexygen are."""

from pathlib import Path

# importlib.resources fails on the editable install.
ROOT = Path(__file__).resolve().parents[2]
