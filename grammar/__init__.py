"""The deterministic route: from a question to a meaning to SPARQL."""
