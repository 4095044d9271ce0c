"""Completing a question as it is typed."""
