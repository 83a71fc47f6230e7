"""The exceptions that invalid input raises. Each message names the cause and the fix."""


class DataError(ValueError):
    """An argument or a data value is invalid."""


class NoLineError(DataError):
    """The data is valid, but has no least-squares line."""
