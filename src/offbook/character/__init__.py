"""Who the model plays: the schema, a reader for each format, and instructions."""

from collections.abc import Iterable

from offbook.errors import CardError

_PROBLEMS_SHOWN = 20


class InvalidCardError(CardError):
    """A file that is recognisably a card, but breaks the rules for one."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = tuple(problems)
        """Each names the file, the place and the fix."""
        super().__init__(self.problems)

    def __str__(self) -> str:
        hidden = len(self.problems) - _PROBLEMS_SHOWN
        rest = [f"And {hidden:,} more."] if hidden > 0 else []
        return "\n".join([*self.problems[:_PROBLEMS_SHOWN], *rest])
