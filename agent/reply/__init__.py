"""From a result to the words of the reply."""
