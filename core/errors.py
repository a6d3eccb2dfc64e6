"""Errors that a user can act on."""


class PodfactsError(Exception):
    """The message is one line that names the cause, and is shown without a traceback."""


class ModelRefusedError(PodfactsError):
    """The hub answered that it will not serve a model. Unlike a timeout, this lets `auto` move on."""
