"""From text to a chart of phrases: language packs, tokens, words, names and templates."""
