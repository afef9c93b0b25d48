"""The errors that reach a person as a message, never as a traceback."""


class InputError(Exception):
    """Bad usage or input. The message names the cause and is shown as it is."""


class Cancelled(Exception):
    """The user no longer wants the answer."""
