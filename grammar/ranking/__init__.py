"""Choosing among the parses of a sentence."""
