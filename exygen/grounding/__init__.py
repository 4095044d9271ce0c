"""A question and the terms of its graph, as the model route sees them."""
