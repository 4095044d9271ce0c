"""Asking a model for a query."""
