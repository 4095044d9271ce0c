"""The errors that Lexygen expects. Each message names the cause and, where it can, the remedy."""


class LexygenError(Exception):
    """An expected failure, shown to the user as one message."""


class QueryError(LexygenError):
    """A query was not run, or did not finish."""


class QueryRefusedError(QueryError):
    """The guard did not admit a query."""


class QueryTimeoutError(QueryError):
    """A query ran past its time limit."""

    @classmethod
    def after(cls, seconds: float) -> "QueryTimeoutError":
        return cls(
            f"The query ran past the time limit of {seconds:g} s."
            " Ask something narrower, or raise --timeout."
        )


class EndpointError(QueryError):
    """An endpoint could not be reached, or refused access: no other query would do better."""
