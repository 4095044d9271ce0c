"""The errors that Lexygen expects. Each message names the cause and, where it can, the remedy."""


class LexygenError(Exception):
    """An expected failure, shown to the user as one message."""


class QueryError(LexygenError):
    """A query was not run, or did not finish."""


class QueryRefusedError(QueryError):
    """The guard did not admit a query."""


class QueryTimeoutError(QueryError):
    """A query ran past its time limit."""
