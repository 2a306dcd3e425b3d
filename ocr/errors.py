class InputError(ValueError):
    """A file, array or option that cannot be used. The message names it and gives the cause."""


def describe(error: Exception) -> str:
    """An error as one line for a user."""
    text = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename
        text = f"{name}: {error.strerror}" if name else error.strerror
    return " ".join(text.splitlines())
