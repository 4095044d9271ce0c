"""The graph as its users think of it: plain classes and properties, defined over the real ones."""
