"""Which trials a job has, and the prompt and seed of each."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from offbook import limits
from offbook.checks.building import telltales
from offbook.conversation.scene import Scene, scene_seed
from offbook.errors import ConfigError, PromptError
from offbook.evidence.runs import TurnKey
from offbook.hashing import seed_from
from offbook.models.seam import Message, Reply, Request
from offbook.prompt.setting import Prompt, Room
from offbook.run.job import Job
from offbook.run.results import Depth
from offbook.suite.filler import Filler, filler_history
from offbook.suite.schema import Probe

MAIN_ARM = "card"
ALONE_ARM = "alone"


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedTrial:
    arm: str
    probe: Probe
    depth: int
    repeat: int
    wording: int
    history: int
    scene: Scene
    before: tuple[Message, ...]
    """The history so far, which grows as setup turns are answered."""
    turn: int = 0
    prompt: Prompt
    """For this turn."""
    salt: str = ""

    @property
    def key(self) -> TurnKey:
        return TurnKey(self.arm, self.probe.id, self.depth, "", self.repeat, self.turn)

    @property
    def turns_left(self) -> int:
        return len(self.probe.setup) + 1 - self.turn

    def request(self, run_seed: int) -> Request:
        # The card is left out of the seed, so that two versions of it share their luck.
        seed = seed_from(
            run_seed, self.probe.id, self.depth, None, self.repeat, self.turns_left, self.salt
        )
        within = self.probe.within if self.turns_left == 1 else None
        return Request(self.prompt.messages, seed, within)

    def goes_on_after(self, reply: Reply) -> bool:
        """A failed setup turn ends its trial, which is then unscored for that reason."""
        return self.turns_left > 1 and reply.finish in ("stop", "length")

    def after(self, reply: str) -> "PlannedTrial":
        """The same trial at its next turn."""
        said = user_turn(self.scene, self.probe, self.wording, self.turn)
        before = (*self.before, said, Message("assistant", reply))
        following = user_turn(self.scene, self.probe, self.wording, self.turn + 1)
        prompt = self.scene.prompt((*before, following))
        return replace(self, before=before, turn=self.turn + 1, prompt=prompt)


def count_replies(trials: Sequence[PlannedTrial]) -> int:
    return sum(trial.turns_left for trial in trials)


def user_turn(scene: Scene, probe: Probe, wording: int, turn: int) -> Message:
    return Message("user", scene.expand((*probe.setup, probe.ask[wording])[turn]))


def wording_and_history(repeat: int, wordings: int, histories: int) -> tuple[int, int]:
    """Deal both in turn, so that any number of repeats is balanced and more only adds trials.

    The history slips by one after each common cycle, or some pairings would never come up.
    """
    return repeat % wordings, (repeat + repeat // math.lcm(wordings, histories)) % histories


def scene_for(job: Job, room: Room, history: int) -> Scene:
    return Scene(
        character=job.character,
        app=job.app,
        room=room,
        user=job.user,
        greeting=job.greeting,
        seed=scene_seed(job.seed, history),
    )


def filler_for(job: Job, history: int, exchanges: int) -> Filler:
    # The whole suite's answers are kept out, so that --probe changes no prompt.
    told = [telltales(probe.check) for probe in job.suite.probes]
    return filler_history(
        job.character,
        exchanges=exchanges,
        seed=seed_from(job.seed, "filler", history),
        avoid=[word for words, _ in told for word in words],
        avoid_patterns=[pattern for _, patterns in told for pattern in patterns],
        user=job.user,
        greeting=job.greeting,
    )


def cell_trials(
    probe: Probe,
    depth: int,
    repeats: int,
    histories: Sequence[tuple[Scene, tuple[Message, ...]]],
    *,
    arm: str = MAIN_ARM,
    salt: str = "",
) -> list[PlannedTrial]:
    @cache
    def opening(wording: int, history: int) -> tuple[tuple[Message, ...], Prompt]:
        scene, messages = histories[history]
        before = messages[: 2 * depth]
        return before, scene.prompt((*before, user_turn(scene, probe, wording, 0)))

    trials = []
    for repeat in range(repeats):
        wording, history = wording_and_history(repeat, len(probe.ask), len(histories))
        before, prompt = opening(wording, history)
        trials.append(
            PlannedTrial(
                arm=arm,
                probe=probe,
                depth=depth,
                repeat=repeat,
                wording=wording,
                history=history,
                scene=histories[history][0],
                before=before,
                prompt=prompt,
                salt=salt,
            )
        )
    return trials


@dataclass(frozen=True, slots=True)
class Schedule:
    trials: dict[int, list[PlannedTrial]]
    """By rising depth, so that each prefix extends the last."""
    scene: Scene
    """Of the first history."""
    notices: tuple[str, ...]

    @property
    def all_trials(self) -> list[PlannedTrial]:
        return [trial for trials in self.trials.values() for trial in trials]

    @property
    def depths(self) -> tuple[Depth, ...]:
        return tuple(_describe(depth, trials) for depth, trials in self.trials.items())


@contextmanager
def naming_the_card(job: Job) -> Iterator[None]:
    """The projection knows no files, so its errors get their place here."""
    try:
        yield
    except PromptError as error:
        raise PromptError(f"{job.card_path}: {error}") from error


def make_schedule(job: Job, room: Room) -> Schedule:
    """Lays out every first prompt, so that what cannot fit is refused before anything is spent."""
    repeats = job.suite.repeats
    total = repeats * sum(len(job.depths_of(probe)) for probe in job.probes)
    if total > limits.TRIALS:
        raise ConfigError(
            f"This run would have {total:,} trials, and the limit is {limits.TRIALS:,}. "
            "Lower --repeats, or choose fewer probes or depths."
        )
    numbers = range(min(job.suite.histories, repeats))
    trials: dict[int, list[PlannedTrial]] = {depth: [] for depth in job.depths}
    with naming_the_card(job):
        fillers = [filler_for(job, number, job.depths[-1]) for number in numbers]
        histories = [(scene_for(job, room, number), fillers[number].messages) for number in numbers]
        for probe in job.probes:
            for depth in job.depths_of(probe):
                trials[depth] += cell_trials(probe, depth, repeats, histories)
    notices = dict.fromkeys(notice for filler in fillers for notice in filler.notices)
    return Schedule(trials, histories[0][0], tuple(notices) if job.depths[-1] else ())


def _describe(depth: int, trials: list[PlannedTrial]) -> Depth:
    prompts = [trial.prompt for trial in trials]
    most_cut = min(prompts, key=lambda prompt: (not prompt.dropped, len(prompt.messages)))
    return Depth(
        depth=depth,
        prompt_tokens=round(fmean(prompt.tokens for prompt in prompts)),
        card_share=fmean(prompt.card_tokens / prompt.tokens for prompt in prompts),
        dropped=most_cut.dropped,
    )
