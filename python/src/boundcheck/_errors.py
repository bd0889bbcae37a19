"""The one exception, which the native module raises too."""


class Error(Exception):
    """Input that cannot be used, with the command line's message. A false theorem is no error: it is a verdict."""

    __module__ = "boundcheck"
