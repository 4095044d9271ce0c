"""Mending a model's query in code, before it costs a retry."""
