"""How a study tells its caller what it is doing."""


class Progress:
    """Says nothing. Subclasses show the news."""

    def say(self, text: str) -> None:
        pass

    def start(self, label: str, total: int) -> None:
        pass

    def advance(self, done: int) -> None:
        pass
