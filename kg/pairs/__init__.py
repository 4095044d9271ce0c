"""Questions with their queries, and the files that hold them."""
