from tests.exygen.library import library

__all__ = ["library"]
