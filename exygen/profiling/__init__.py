"""What a graph holds: its profile, VoID, ShEx and samples."""

from .options import GraphOptions
from .preparation import Prepared, prepare, profile_of

__all__ = ["GraphOptions", "Prepared", "prepare", "profile_of"]
