"""What is on every page."""


def run() -> None:
    pass
