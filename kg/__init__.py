"""Reaching a graph, and the types that the other packages share."""
