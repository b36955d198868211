"""Holding many conversations with an app at once, each in a session of its own."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from offbook.conversation.app import Answer, App, Opening, Said, SessionError
from offbook.models.seam import Reply

SESSIONS_AT_ONCE = 32
"""Enough to fill a batch. More would only add to what an interruption loses."""


class Turn(NamedTuple):
    text: str
    seed: int


@dataclass(frozen=True, slots=True)
class Talk:
    """The user's side of one session."""

    opening: Opening
    turns: tuple[Turn, ...]
    resume_before: int | None = None
    """The turn before which the session is resumed."""


@dataclass(slots=True)
class _Session:
    number: int
    talk: Talk
    name: str | None = None
    answers: list[Answer] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        broken = self.answers and fault_on_the_way(self.answers[-1].reply)
        return bool(broken) or len(self.answers) == len(self.talk.turns)


def fault_on_the_way(reply: Reply) -> str | None:
    """Why a conversation cannot go on from this reply."""
    fault = "was cut off" if reply.finish == "length" else reply.fault
    return fault and f"a turn on the way {fault}"


def play(
    app: App, talks: Sequence[Talk], replied: Callable[[], None], at_once: int
) -> Generator[tuple[int, list[Answer]], None, None]:
    """Yields (index of the talk, its answers) as each ends, or breaks off at a faulty answer.

    A session that cannot be started or resumed gives a failed answer to its next turn.
    """
    waiting = (_Session(number, talk) for number, talk in enumerate(talks))
    live: dict[int, _Session] = {}
    try:
        while True:
            live |= {each.number: each for each in islice(waiting, at_once - len(live))}
            if not live:
                return
            with closing(_round(app, list(live.values()))) as answered:
                for session, answer in answered:
                    session.answers.append(answer)
                    replied()
                    if session.is_over:
                        yield session.number, session.answers
                        _close(app, live.pop(session.number))
    finally:
        for session in live.values():
            _close(app, session)


def _round(
    app: App, sessions: Sequence[_Session]
) -> Generator[tuple[_Session, Answer], None, None]:
    asked: list[tuple[_Session, Said]] = []
    refused = []
    for session in sessions:
        try:
            asked.append((session, _next_turn(app, session)))
        except SessionError as error:
            verb = "started" if session.name is None else "resumed"
            problem = f"the session could not be {verb}: {error}"
            refused.append((session, Answer(Reply("", "error", problem=problem))))
    if asked:
        with closing(app.send([said for _, said in asked])) as answers:
            for index, answer in answers:
                yield asked[index][0], answer
    # Last, so that they are not stored if the whole app proves to be down.
    yield from refused


def _next_turn(app: App, session: _Session) -> Said:
    talk, done = session.talk, len(session.answers)
    if session.name is None:
        session.name = app.start(talk.opening)
    if talk.resume_before == done:
        # If the app has lost exchanges, it is for the probe to show whether that matters.
        app.resume(session.name)
    return Said(session.name, *talk.turns[done])


def _close(app: App, session: _Session) -> None:
    if session.name is not None:
        app.close(session.name)
