"""Benchmark formats and metrics. It is handed a function that answers questions."""
