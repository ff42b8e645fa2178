"""How a study tells its caller what it is doing."""

import warnings


class Progress:
    """Says nothing but warnings. Subclasses show the news."""

    is_shown = False

    def say(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)

    def start(self, label: str, total: int) -> None:
        pass

    def advance(self, done: int) -> None:
        pass


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(5, round(seconds / 5) * 5)} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
