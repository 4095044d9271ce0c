"""Profiles of a graph (VoID, ShEx, samples) and the model route."""
