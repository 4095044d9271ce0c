"""Entries for unknown words, from pairs and from similarity."""
