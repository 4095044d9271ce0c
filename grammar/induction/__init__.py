"""A lexicon that nobody wrote: entries from the names in a profile."""
