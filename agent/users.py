"""Who is asking."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class User:
    name: str
    # A steward approves what is taught.
    steward: bool = False


LOCAL_USER = User("local", steward=True)
