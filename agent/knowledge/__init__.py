"""What is known of one graph."""
