"""The agent that runs a turn, and its faces."""
