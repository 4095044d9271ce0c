"""What a server adds to a turn: every core, and the graph as it is now."""
