"""The error that users see."""


class UserError(Exception):
    """Bad input or a failing environment. Its message names the cause and is shown as it is."""
