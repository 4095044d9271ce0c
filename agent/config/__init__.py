"""Settings, limits and the home folder."""
