class InputError(ValueError):
    """A file, array or option that cannot be used. The message names it and gives the cause."""
