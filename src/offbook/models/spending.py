"""What a command may spend on models."""


class Purse:
    """One for each command, shared by every model that it opens. None is no limit."""

    def __init__(self, dollars: float | None = None) -> None:
        self.limit = dollars
