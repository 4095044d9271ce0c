"""What a graph holds, in counts and descriptions."""
