"""What the templates mean: each action builds a phrase from its parts."""
