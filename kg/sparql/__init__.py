"""SPARQL as text: tokens, prefixes and the guard."""
