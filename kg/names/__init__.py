"""The index that finds entities and values by name."""
