"""A test's progress, with the time that is left."""

import time
from collections.abc import Callable
from typing import Self

from rich.console import Console

from offbook.phrases import counted, listed
from offbook.report.boundaries import BOUNDARIES
from offbook.report.meter import Meter
from offbook.report.terminal import DEFAULT_MODEL_NOTICE, print_depth
from offbook.run.apps.connecting import app_of
from offbook.run.job import Job
from offbook.run.replay import reader_notices, replays
from offbook.run.results import AppConditions, Measurement
from offbook.run.watcher import Stage, Start, Watcher

# A reply takes roughly twice as long behind a prompt of this many tokens as behind none.
_TOKENS_THAT_DOUBLE_THE_WORK = 2_000
# Until this share is done, the time so far is mostly the model loading.
_SHARE_NEEDED_TO_ESTIMATE = 0.04


class ProgressDisplay(Watcher):
    def __init__(self, job: Job, console: Console) -> None:
        self.run: str | None = None
        self.app: AppConditions | None = None
        self._job = job
        self._console = console
        self._meter = Meter(console)
        self._stage = Stage(depth=0, replies=0, prompt_tokens=0)
        self._replies = self._replies_done = self._history_left = 0
        self._work = self._work_done = 0.0
        self._began = time.monotonic()

    def __enter__(self) -> Self:
        if not self._job.adapter:
            self._introduce(self._job)
        return self

    def connected(self, job: Job) -> None:
        self.app = app_of(job)
        self._introduce(job)

    def _introduce(self, job: Job) -> None:
        passed_over = reader_notices(job)  # First, so that logs of no use are refused at once.
        if job.default_model:
            self._meter.say(f"{DEFAULT_MODEL_NOTICE}\n")
        source = f"from {job.suite_path}" if job.suite_path else "derived from the card"
        self._meter.say(
            f"Testing {job.character.name} on {job.pack.model}\n"
            f"Probes: {len(job.probes)}, {source}. Depths: {', '.join(map(str, job.depths))}. "
            f"Trials a cell: {job.suite.repeats:,}."
        )
        if (rubrics := sum("rubric" in p.check for p in job.probes)) and not job.judging.pack:
            self._meter.say(
                f"With no --judge, {counted(rubrics, 'probe')} with a rubric will be unscored. "
                "The replies are stored, for `offbook regrade --judge SPEC`."
            )
        if self.app and self.app.real_turns:
            self._meter.say("Histories: real turns in each trial, since the app accepts none.")
        elif job.suite.history == "self":
            self._meter.say("Histories: the character's own replies.")
        if replays(job):
            self._meter.say("Histories: real chats, redacted.")
            for notice in passed_over:
                self._meter.say(notice)
        boundaries = [b for b in job.suite.boundaries if not self.app or b != "after_summary"]
        if boundaries:
            self._meter.say(f"Also asked {listed(BOUNDARIES[b].when for b in boundaries)}.")
        self._meter.start()

    def __exit__(self, *_: object) -> None:
        self._meter.stop()
        self._meter.say("")

    def started(self, start: Start) -> None:
        self.run = start.run
        self._replies = sum(stage.replies for stage in start.stages)
        self._work = sum(stage.replies * _work_a_reply(stage) for stage in start.stages)
        self._began = time.monotonic()
        for notice in start.notices:
            self._meter.say(notice)
        continuing = f"Continuing run {start.run}. " if start.resumed else ""
        reused = f"; {start.stored:,} reused from evidence" if start.stored else ""
        history = sum(stage.history_replies for stage in start.stages)
        purpose = "on the way" if self.app else "for histories and summaries"
        apart = f", and {history:,} {purpose}" if history else ""
        self._meter.say(
            f"{continuing}Replies to draw: {self._replies - history:,}{apart}{reused}.\n"
        )

    def stage_began(self, stage: Stage) -> None:
        self._stage = stage
        self._history_left = stage.history_replies
        if stage.depth is None and stage.replies:
            self._replies += stage.replies
            self._work += stage.replies * _work_a_reply(stage)
            self._meter.say(
                "Control arm: asking each probe again without its line."
                if stage.removal
                else "Asking again about each fact that never held, with only its own line."
            )
        self._update()

    def replied(self) -> None:
        self._replies_done += 1
        self._history_left -= 1
        self._work_done += _work_a_reply(self._stage)
        self._update()

    def judged(self, done: int, owed: int) -> None:
        self._meter.count("Judging", done, owed)

    def depth_ended(self, depth: int, so_far: Callable[[], Measurement]) -> None:
        if self._stage.replies:
            print_depth(so_far(), depth, self._console)

    def _update(self) -> None:
        now = time.monotonic()
        doing = "Controls" if self._stage.depth is None else f"Depth {self._stage.depth}"
        if self._history_left > 0:
            doing += ", history"
        status = f"{self._replies_done:,} of {self._replies:,} replies{self._time_left(now)}"
        self._meter.show(doing, status, done=self._work_done, total=self._work)

    def _time_left(self, now: float) -> str:
        if self._work_done <= self._work * _SHARE_NEEDED_TO_ESTIMATE:
            return ""
        seconds = (now - self._began) * (self._work - self._work_done) / self._work_done
        if seconds < 90:
            return f", about {max(5, 5 * round(seconds / 5))} s left"
        return f", about {round(seconds / 60)} min left"


def _work_a_reply(stage: Stage) -> float:
    return 1 + stage.prompt_tokens / _TOKENS_THAT_DOUBLE_THE_WORK
