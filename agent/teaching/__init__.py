"""Lessons: pairs and words that people teach."""
