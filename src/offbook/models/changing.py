"""A server that changes its model, so that two models' replies would share one identity."""

from collections.abc import Callable, Set
from typing import Self

from offbook.errors import ModelError
from offbook.models.seam import Model


class ModelChangedError(ModelError):
    def __init__(self, change: str) -> None:
        super().__init__(
            f"{change}, and two models must not be mixed. "
            "Serve one model, and run again with --fresh."
        )


class OtherModelsRepliesError(ModelChangedError):
    """The change came between two commands, as when a hosted alias moves. Nothing is mixed yet."""

    def __init__(self, change: str) -> None:
        super().__init__(change)
        self.notice = f"{change}, so all are drawn again, as with --fresh."


def answers_as(model: Model) -> str:
    """The name in a server's answers so far. Where the weights are known it is a mere alias."""
    return "" if model.info.weights_known else getattr(model, "reported_model", "")


class SameModel:
    """Holds a command's replies to the model that wrote the stored ones. Enter it to sample.

    `note` stores the name. `abandon` sees to it that --fresh begins another run, where it would
    have continued this one.
    """

    def __init__(
        self,
        answers_as: Callable[[], str],
        stored_names: Set[str],
        note: Callable[[str], None],
        abandon: Callable[[], None],
    ) -> None:
        self._answers_as = answers_as
        self._stored_names = stored_names
        self._is_noted = False
        self._note = note
        self._abandon = abandon

    def check(self) -> None:
        """Before each reply is stored. After the first, the model watches for a change itself."""
        if self._is_noted or not (name := self._answers_as()):
            return
        if others := self._stored_names - {"", name}:
            raise OtherModelsRepliesError(
                f"The server now answers as '{name}', but '{min(others)}' wrote the stored replies"
            )
        self._note(name)
        self._is_noted = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if isinstance(error, ModelChangedError):
            self._abandon()
