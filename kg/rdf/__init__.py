"""RDF terms, triples and files."""
