"""The profile as the grammar needs it: types, kinds of value, and paths between types."""
