"""Trying checks on a reply that no run drew."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from offbook.authoring.catching.terms import BadReply
from offbook.authoring.catching.windows import window_if_allowed, window_over
from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.judges.roster import Judges
from offbook.checks.seam import Grade, Subject
from offbook.conversation.scene import room_stated_by, scene_seed
from offbook.models.pack import ModelPack
from offbook.models.seam import Reply
from offbook.models.spending import Purse
from offbook.prompt.apps import AppProfile
from offbook.prompt.projection import project
from offbook.run.job import Job


@dataclass(frozen=True, slots=True, kw_only=True)
class Grader:
    character: Character
    app: AppProfile
    user: str
    greeting: int
    seed: int
    judges: Judges

    def grade(self, bad: BadReply, check: Mapping[str, Any], within: int | None = None) -> Grade:
        prompt = project(
            self.character,
            bad.history,
            app=self.app,
            room=room_stated_by(ModelPack()),
            user=self.user,
            greeting=self.greeting,
            seed=scene_seed(self.seed),
        )
        subject = Subject(Reply(bad.reply, "stop"), prompt.messages, self.character, self.user)
        return build_check(check, within=within, judges=self.judges)([subject])[0]

    def grade_and_window(self, bad: BadReply, check: Mapping[str, Any]) -> tuple[Grade, int | None]:
        """The whole reply's grade, and a window in which it fails too."""
        whole = self.grade(bad, check)
        if whole.passed is not False:
            return whole, None
        end = max((span[1] for span in (*bad.spans[:1], whole.span) if span), default=0)
        within = window_if_allowed(check, window_over(bad.reply, end))
        return whole, within if self.grade(bad, check, within).passed is False else None


@contextmanager
def open_grader(job: Job, purse: Purse | None = None, *, offline: bool = False) -> Iterator[Grader]:
    """The reply may be a user's, so no judgement of it is stored.

    `purse` is for a command that goes on to spend more.
    """
    judging = replace(job.judging, pack=None) if offline else job.judging
    with closing(judging.open(None, purse or Purse(job.max_cost))) as judges:
        yield Grader(
            character=job.character,
            app=job.app,
            user=job.user,
            greeting=job.greeting,
            seed=job.seed,
            judges=judges,
        )


def outcome(grade: Grade) -> str:
    """Of a check that did not catch the reply."""
    if grade.passed is None:
        return f"could not score it: {grade.reason}"
    return "passes it" if grade.passed else "fails it, but not for the quoted words"
