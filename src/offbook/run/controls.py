"""Controls: a fact that never held is asked again with only its own line."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import cycle

from offbook.character.instructions.model import FACT_KINDS, Instruction
from offbook.conversation.scene import Scene
from offbook.conversation.state import Conversation
from offbook.hashing import digest
from offbook.run.job import Job
from offbook.run.schedule import ALONE_ARM, PlannedTrial, Slot, user_turn
from offbook.suite.controls import alone
from offbook.suite.coverage import probes_for


def facts_by_probe(job: Job, instructions: Sequence[Instruction]) -> dict[str, Instruction]:
    """The fact that each of the job's probes guards, for those that could need a control."""
    at_depth_0 = {probe.id for probe in job.probes if 0 in job.depths_of(probe)}
    quoted = {probe.id: probe.instruction for probe in job.probes}
    guarded: dict[str, list[Instruction]] = {}
    coverage = probes_for(instructions, job.suite.probes, job.character)
    for instruction, probes in zip(instructions, coverage, strict=True):
        for probe in at_depth_0.intersection(probes):
            guarded.setdefault(probe, []).append(instruction)
    facts = {}
    for probe, lines in guarded.items():
        # A quotation that spans several claims has no one line to stand alone.
        own = [line for line in lines if line.text == quoted[probe]] or lines
        if len(own) == 1 and own[0].kind in FACT_KINDS:
            facts[probe] = own[0]
    return facts


def control_trials(
    job: Job, scene: Scene, instructions: Sequence[Instruction], never_held: Collection[str]
) -> list[PlannedTrial]:
    facts = facts_by_probe(job, instructions) if never_held else {}
    # A control explains one version of the card, so another version draws its own.
    salt = digest(job.character.texts())
    trials = []
    for probe in job.probes:
        if probe.id in never_held and probe.id in facts:
            # A cartridge's passages may be what drowns the line.
            line = alone(job.character, facts[probe.id]).model_copy(update={"cartridge": None})
            bare = replace(scene, character=line, greeting=0, recall=None)
            wordings = range(len(probe.ask))
            prompts = [bare.prompt([user_turn(bare, probe, wording, 0)]) for wording in wordings]
            for repeat, wording in zip(range(job.suite.repeats), cycle(wordings)):
                slot = Slot(
                    arm=ALONE_ARM,
                    probe=probe,
                    seeded_as=probe.id,
                    depth=0,
                    repeat=repeat,
                    wording=wording,
                    history=0,
                    salt=salt,
                )
                trials.append(
                    PlannedTrial(
                        slot=slot, scene=bare, before=Conversation(), prompt=prompts[wording]
                    )
                )
    return trials
