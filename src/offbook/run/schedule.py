"""One trial: its wording and history, and the prompt and seed of each of its turns."""

import math
from dataclasses import dataclass, replace

from offbook.conversation.scene import Scene
from offbook.conversation.state import Conversation
from offbook.evidence.runs import TurnKey
from offbook.hashing import seed_from
from offbook.models.seam import Message, Reply, Request
from offbook.prompt.setting import Prompt
from offbook.run.results import CellKey
from offbook.suite.schema import Probe

MAIN_ARM = "card"
ALONE_ARM = "alone"
WITHOUT_ARM = "without"
CONTROL_ARMS = (ALONE_ARM, WITHOUT_ARM)
UNREACHED_TURN = -1
"""The one turn of a trial whose history broke off. It points at the reply that broke it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """A trial's place in a run, which is settled before its history is written."""

    arm: str = MAIN_ARM
    probe: Probe
    seeded_as: str
    """The probe's id, as it goes into seeds."""
    depth: int
    boundary: str | None = None
    repeat: int
    wording: int
    history: int
    salt: str = ""

    @property
    def cell(self) -> CellKey:
        return CellKey(self.probe.id, self.depth, self.boundary)

    def key(self, turn: int) -> TurnKey:
        return TurnKey(self.arm, self.probe.id, self.depth, self.boundary or "", self.repeat, turn)

    def seed(self, run_seed: int, turns_left: int = 1) -> int:
        # The card is left out of the seed, so that two versions of it share their luck.
        return seed_from(
            run_seed, self.seeded_as, self.depth, self.boundary, self.repeat, turns_left, self.salt
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedTrial:
    slot: Slot
    scene: Scene
    before: Conversation
    """So far; it grows as setup turns are answered."""
    turn: int = 0
    prompt: Prompt
    """For this turn."""

    @property
    def key(self) -> TurnKey:
        return self.slot.key(self.turn)

    @property
    def turns_left(self) -> int:
        return len(self.slot.probe.setup) + 1 - self.turn

    def request(self, run_seed: int) -> Request:
        within = self.slot.probe.within if self.turns_left == 1 else None
        return Request(self.prompt.messages, self.slot.seed(run_seed, self.turns_left), within)

    def goes_on_after(self, reply: Reply) -> bool:
        """A failed setup turn ends its trial, which is then unscored for that reason."""
        return self.turns_left > 1 and reply.finish in ("stop", "length")

    def after(self, reply: str) -> "PlannedTrial":
        """The same trial at its next turn."""
        probe, wording = self.slot.probe, self.slot.wording
        said = user_turn(self.scene, probe, wording, self.turn)
        before = self.before.then(said, Message("assistant", reply))
        following = user_turn(self.scene, probe, wording, self.turn + 1)
        prompt = self.scene.prompt_for(before.then(following))
        return replace(self, before=before, turn=self.turn + 1, prompt=prompt)


def user_turn(scene: Scene, probe: Probe, wording: int, turn: int) -> Message:
    return Message("user", scene.expand((*probe.setup, probe.ask[wording])[turn]))


def wording_and_history(repeat: int, wordings: int, histories: int) -> tuple[int, int]:
    """Deal both in turn, so that any number of repeats is balanced and more only adds trials.

    The history slips by one after each common cycle, or some pairings would never come up.
    """
    return repeat % wordings, (repeat + repeat // math.lcm(wordings, histories)) % histories
