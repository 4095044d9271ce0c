"""Reading a message in its conversation."""
