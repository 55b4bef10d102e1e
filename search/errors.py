"""The errors that users are meant to read."""


class LonscapeError(Exception):
    """Something a user can put right. The message is plain text that names the cause and the remedy."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise LonscapeError(message)


class NoLandscape(LonscapeError):
    """The input is sound, but the search has nowhere to start. A suite reports it and carries on."""
