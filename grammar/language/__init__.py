"""What is true of a language whatever the graph: its pack, words and inflection."""
