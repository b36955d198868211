"""The control arm: each probe again, on the card less every mention of its instruction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from offbook.character.schema import Character
from offbook.conversation.scene import Scene
from offbook.conversation.state import Conversation
from offbook.prompt.setting import Prompt
from offbook.run.histories import Script
from offbook.run.layout import Layout, naming_the_card
from offbook.run.results import CellKey
from offbook.run.schedule import WITHOUT_ARM, PlannedTrial, user_turn
from offbook.suite.removal import without
from offbook.suite.schema import Probe

_NOT_REMOVED = "No control, since the line is not in the card or cannot be taken out of it: {}."
_WRITTEN_HISTORY = (
    "No control, since the model writes the history with the line in view. "
    "Add depth 0 to get one: {}."
)


@dataclass(frozen=True, slots=True)
class ControlArm:
    trials: tuple[PlannedTrial, ...] = ()
    """In the order to draw them."""
    notices: tuple[str, ...] = ()


def control_arm(layout: Layout) -> ControlArm:
    """Empty unless the job asks for it."""
    job = layout.job
    arms: list[list[PlannedTrial]] = []
    left_out: dict[str, list[str]] = {_NOT_REMOVED: [], _WRITTEN_HISTORY: []}
    for probe in job.probes if job.control else ():
        if not probe.instruction:
            continue
        if not (bare := without(job.character, probe)):
            left_out[_NOT_REMOVED].append(probe.id)
            continue
        with naming_the_card(job):
            trials = list(_trials(layout, probe, bare))
        if len(trials) == job.suite.repeats:
            arms.append(trials)
        else:
            left_out[_WRITTEN_HISTORY].append(probe.id)
    # The latest cut first: each card then begins as the one before it did, up to its own cut.
    whole = _text(layout.scene.prompt([])) if arms else ""
    arms.sort(key=lambda arm: -_first_difference(whole, _text(arm[0].prompt)))
    return ControlArm(
        tuple(trial for arm in arms for trial in arm),
        tuple(notice.format(", ".join(ids)) for notice, ids in left_out.items() if ids),
    )


def _trials(layout: Layout, probe: Probe, bare: Character) -> Iterator[PlannedTrial]:
    """Those whose histories need no model. Each has its twin's seed, wording and history number."""
    job = layout.job
    depth = min(job.depths_of(probe))

    @cache
    def setting(number: int) -> tuple[Scene, Conversation] | None:
        script = layout.script(number)
        if depth == 0:
            return replace(script.scene, character=bare), Conversation()
        # Filler copies the card's manner, so it is made again from the card without the line.
        own = Script(replace(job, character=bare, reference=None), layout.room, number, [depth])
        is_fixed = depth <= min(script.fixed_depth, own.fixed_depth)
        return (own.scene, own.up_to(depth)) if is_fixed else None

    prompts: dict[tuple[int, int], Prompt] = {}
    for repeat in range(job.suite.repeats):
        slot = replace(layout.slot(CellKey(probe.id, depth), repeat, 0), arm=WITHOUT_ARM)
        if not (found := setting(slot.history)):
            return
        scene, before = found
        if (key := (slot.history, slot.wording)) not in prompts:
            prompts[key] = scene.prompt_for(before.then(user_turn(scene, probe, slot.wording, 0)))
        yield PlannedTrial(slot=slot, scene=scene, before=before, prompt=prompts[key])


def _first_difference(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), len(one))


def _text(prompt: Prompt) -> str:
    return "\n".join(message.content for message in prompt.messages)
