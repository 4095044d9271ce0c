"""From a meaning back to words, and from a graph to questions that it can answer."""
