"""The turn's LangGraph graph and its nodes."""
