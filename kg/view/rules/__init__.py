"""The idioms that the view knows. Each rule reads the draft and adds to it."""
