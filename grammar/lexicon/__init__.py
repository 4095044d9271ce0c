"""Lexical entries: their model, and the files that hold them."""
