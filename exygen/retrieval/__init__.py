"""Finding the context for a question."""
