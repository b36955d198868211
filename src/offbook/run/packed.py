"""A cell's trials in about a tenth of the memory, for a command that only reports on them."""

import marshal
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any, overload

from offbook.checks.seam import Grade
from offbook.models.seam import Reply
from offbook.run.results import Trial

_OF_REPLY = attrgetter(*(each.name for each in fields(Reply)))
_OF_GRADE = attrgetter(*(each.name for each in fields(Grade)))


class PackedTrials(Sequence[Trial]):
    """Unpacked again at every reading, so go through it rather than index it in a loop."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        # Prompts and notes are shared between trials, so they stay as they are.
        shared = {(id(t.messages), id(t.note)): (t.messages, t.note) for t in trials}
        numbers = {key: number for number, key in enumerate(shared)}
        rows = [
            (
                numbers[id(t.messages), id(t.note)],
                *(t.repeat, t.ask, t.history, t.seed, t.kept, t.summary),
                *(_OF_REPLY(t.reply), _OF_GRADE(t.grade)),
            )
            for t in trials
        ]
        self._shared = tuple(shared.values())
        self._packed = zlib.compress(marshal.dumps(rows), level=1)
        self._length = len(rows)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Trial]:
        return map(self._trial, marshal.loads(zlib.decompress(self._packed)))

    @overload
    def __getitem__(self, index: int) -> Trial: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Trial]: ...

    def __getitem__(self, index: int | slice) -> Trial | Sequence[Trial]:
        return tuple(self)[index]

    def _trial(self, row: tuple[Any, ...]) -> Trial:
        number, repeat, ask, history, seed, kept, summary, reply, grade = row
        messages, note = self._shared[number]
        return Trial(
            repeat=repeat,
            ask=ask,
            history=history,
            seed=seed,
            messages=messages,
            reply=Reply(*reply),
            grade=Grade(*grade),
            kept=kept,
            summary=summary,
            note=note,
        )
