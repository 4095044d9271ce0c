"""Answering with the query of a given pair, with no model."""
