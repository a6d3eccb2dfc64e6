"""Errors that a user can act on."""


class PodfactsError(Exception):
    """The message is one line that names the cause, and is shown without a traceback."""


class ModelRefusedError(PodfactsError):
    """The hub answered that it will not serve a model. Unlike a timeout, this lets `auto` move on."""


def describe(error: BaseException) -> str:
    """One line for any error."""
    if not isinstance(error, Exception):
        return "It was interrupted."
    if isinstance(error, PodfactsError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}".splitlines()[0]
