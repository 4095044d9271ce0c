"""The compiler from a meaning to one standard SPARQL 1.1 query."""
