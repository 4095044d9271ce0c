"""The HTTP API, on the same port as the chat."""
