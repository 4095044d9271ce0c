"""Plumbing that knows no RDF: the cache, progress, stopping, spelling and spreadsheets."""
