"""The meaning of a question, as a tree."""
