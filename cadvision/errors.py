"""Faults that the user can mend."""


class CadvisionError(Exception):
    """Bad input. The message names the file, the cause and the way out, and is shown without a traceback."""


class UsageError(CadvisionError):
    """A wrong option or argument, whatever the input."""
