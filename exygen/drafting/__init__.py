"""Having a capable model draft a lexicon for a graph."""
