"""A job's cells, and what their prompts are like, before any model is asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache, partial

from offbook import limits
from offbook.conversation.scene import Scene
from offbook.conversation.state import Conversation
from offbook.errors import ConfigError, PromptError
from offbook.models.seam import Message
from offbook.prompt.setting import Prompt, Room
from offbook.run.dealing import LONGEST_ROUND, deal, round_of
from offbook.run.depths import DepthTally
from offbook.run.histories import History, Script, Step, rehearse, stand_in_text
from offbook.run.job import Job
from offbook.run.replay import chats_of, replay_notices
from offbook.run.results import CellKey
from offbook.run.schedule import PlannedTrial, Slot, user_turn

_OWN_HISTORIES_REHEARSED = 3
_PROMPTS_KEPT = 4096
_Place = tuple[int, str | None]
"""A depth and a boundary."""


@contextmanager
def naming_the_card(job: Job) -> Iterator[None]:
    """The projection knows no files, so its errors get their place here."""
    try:
        yield
    except PromptError as error:
        raise PromptError(f"{job.card_path}: {error}") from error


def cell_layout(job: Job, room: Room) -> "Layout":
    """Lays out first prompts, so that what cannot fit is refused before anything is spent."""
    with naming_the_card(job):
        return Layout(job, room)


class Layout:
    """Where the model has yet to write a history, stand-ins of full length take its place."""

    def __init__(self, job: Job, room: Room) -> None:
        self.job = job
        self.room = room
        self.chats = chats_of(job)
        self._probes = {probe.id: probe for probe in job.probes}
        self._scripts: dict[int, Script] = {}
        self._rehearsed: dict[tuple[int, int], History] = {}
        self._scripts_rehearsed = (
            _OWN_HISTORIES_REHEARSED
            if job.suite.history == "self"
            else min(job.suite.histories, LONGEST_ROUND)
        )
        self._opening = lru_cache(maxsize=_PROMPTS_KEPT)(self._first_prompt)
        self._fixed_opening = lru_cache(maxsize=_PROMPTS_KEPT)(self._first_fixed_prompt)
        cells = [
            CellKey(probe.id, depth, boundary)
            for depth in job.depths
            for boundary in (None, *dict.fromkeys(job.suite.boundaries))
            for probe in job.probes
            if depth in job.depths_of(probe)
        ]
        _refuse_too_many(job, len(cells))
        tally = DepthTally()
        for cell in cells:
            for slot in self._sample_of(cell):
                tally.add(self._rehearsal(slot, room.reply_tokens))
        self.depths = tally.depths
        self.not_applicable = frozenset(filter(self._is_not_applicable, cells))
        self._all_cells = cells
        notices = (notice for script in self._scripts.values() for notice in script.notices)
        about_chats = replay_notices(job, self.chats) if self.chats else ()
        self.notices = (*dict.fromkeys(notices), *about_chats, *self._about_overflow())

    @cached_property
    def rounds(self) -> dict[CellKey, int]:
        """For every cell, how many repeats hold each wording and history equally often."""
        return {cell: self._round(cell) for cell in self._all_cells}

    @property
    def cells(self) -> list[CellKey]:
        """Those that apply, by rising depth."""
        return [cell for cell in self._all_cells if cell not in self.not_applicable]

    @property
    def scene(self) -> Scene:
        """Of the first history."""
        return self.script(0).scene

    def replies_a_trial(self, cell: CellKey) -> int:
        return len(self._probes[cell.probe].setup) + 1

    def history_replies(self, wanted: Mapping[CellKey, int]) -> int:
        """The summaries and `self` turns that so many repeats of these cells need between them.

        Where a history overflows, this is the number if every reply runs to its full length.
        """
        places: dict[tuple[int, int], set[_Place]] = defaultdict(set)
        for cell, repeats in wanted.items():
            for repeat in range(repeats):
                number = self.slot(cell, repeat, 0).history
                places[number, repeat].add((cell.depth, cell.boundary))
        # With stand-ins, repeats on one script go alike, and `self` scripts very nearly so.
        alike = Counter(
            (number if self.chats else number % self._scripts_rehearsed, frozenset(needed))
            for (number, _), needed in places.items()
        )
        return sum(self._steps_to(*kind) * histories for kind, histories in alike.items())

    def script(self, number: int) -> Script:
        if number not in self._scripts:
            self._scripts[number] = Script(self.job, self.room, number, self.job.depths)
        return self._scripts[number]

    def slot(self, cell: CellKey, repeat: int, run_seed: int) -> Slot:
        return deal(
            self.job, self._probes[cell.probe], cell, repeat, run_seed, self._chats_at(cell)
        )

    def trial(self, slot: Slot, before: Conversation) -> PlannedTrial:
        scene = self.script(slot.history).scene
        turn = user_turn(scene, slot.probe, slot.wording, 0)
        prompt = self._opening(slot.history, before, turn)
        return PlannedTrial(slot=slot, scene=scene, before=before, prompt=prompt)

    def _chats_at(self, cell: CellKey) -> tuple[int, ...]:
        return self.chats.seats.get(cell.depth, ()) if self.chats else ()

    def _steps_to(self, number: int, places: Iterable[_Place]) -> int:
        history, steps = History(self.script(number), 0), []

        def stand_in(step: Step) -> str:
            steps.append(step)
            return stand_in_text(step, self.room.reply_tokens)

        for depth, boundary in places:
            rehearse(history, depth, boundary, stand_in)
        return len(steps)

    def opening(self, slot: Slot) -> PlannedTrial | Script:
        """The trial's first turn, or its script if the model may have to write the history."""
        script = self.script(slot.history)
        if slot.boundary or slot.depth > script.fixed_depth:
            return script
        before, prompt = self._fixed_opening(slot.history, slot.depth, slot.probe.id, slot.wording)
        return PlannedTrial(slot=slot, scene=script.scene, before=before, prompt=prompt)

    def _first_fixed_prompt(
        self, number: int, depth: int, probe: str, wording: int
    ) -> tuple[Conversation, Prompt]:
        script = self.script(number)
        before, turn = script.up_to(depth), user_turn(script.scene, self._probes[probe], wording, 0)
        return before, self._opening(number, before, turn)

    def _first_prompt(self, number: int, before: Conversation, turn: Message) -> Prompt:
        return self.script(number).scene.prompt_for(before.then(turn))

    def _sample_of(self, cell: CellKey) -> Iterator[Slot]:
        """Trials enough to show what the cell is like, on as few histories as will do."""
        job, probe = self.job, self._probes[cell.probe]
        if job.suite.history != "self" and not job.sequential:
            yield from (self.slot(cell, repeat, 0) for repeat in range(job.suite.repeats))
            return
        first = self.slot(cell, 0, 0)
        for history in self._chats_at(cell)[:LONGEST_ROUND] or range(self._scripts_rehearsed):
            for wording in range(len(probe.ask)):
                yield replace(first, wording=wording, history=history)

    def _rehearsal(self, slot: Slot, tokens: int) -> PlannedTrial:
        if isinstance(fixed := self.opening(slot), PlannedTrial):
            return fixed
        if (slot.history, tokens) not in self._rehearsed:
            self._rehearsed[slot.history, tokens] = History(self.script(slot.history), 0)
        history = self._rehearsed[slot.history, tokens]
        before = rehearse(history, slot.depth, slot.boundary, partial(stand_in_text, tokens=tokens))
        assert isinstance(before, Conversation)
        return self.trial(slot, before)

    def _is_not_applicable(self, cell: CellKey) -> bool:
        """Whether it is like the ordinary turn, however much or little the model writes."""
        return cell.boundary is not None and all(
            self._rehearsal(slot, tokens).prompt.messages
            == self._rehearsal(replace(slot, boundary=None), tokens).prompt.messages
            for tokens in (self.room.reply_tokens, 1)
            for slot in self._sample_of(cell)
        )

    def _about_overflow(self) -> list[str]:
        app, scripts = self.job.app, self._scripts.values()
        if app.summarise != "overflow" or self.job.suite.history == "self":
            return []
        fixed = [each.fixed_depth for each in scripts if each.fixed_depth < max(each.depths)]
        if not fixed:
            return []
        which = "a chat" if self.chats else "the history"
        return [
            f"From depth {min(fixed) + 1} {which} overflows the context, so the model summarises "
            f'it. To drop old turns instead, set summarise = "never" under [apps.{app.name}].'
        ]

    def _round(self, cell: CellKey) -> int:
        probe = self._probes[cell.probe]
        size = round_of(self.job, probe, cell, self._chats_at(cell))
        if cell.depth or cell.boundary or size <= len(probe.ask):
            return size
        # With no exchanges yet, histories differ only in how random macros and lore fall.
        if probe.setup and self.job.character.lore:
            return size
        scenes = [self.script(number).scene for number in range(self.job.suite.histories)]
        for wording, ask in enumerate(probe.ask):
            turns = {tuple(map(scene.expand, (*probe.setup, ask))) for scene in scenes}
            prompts = {scene.prompt([user_turn(scene, probe, wording, 0)]) for scene in scenes}
            if len(turns) > 1 or len(prompts) > 1:
                return size
        return len(probe.ask)


def _refuse_too_many(job: Job, cells: int) -> None:
    own_turns = job.depths[-1] if job.suite.history == "self" else 0
    total = job.suite.repeats * (cells + own_turns)
    if total > limits.TRIALS and not job.sequential:
        counted = "trials and turns of history" if own_turns else "trials"
        raise ConfigError(
            f"This run would have {total:,} {counted}, and the limit is {limits.TRIALS:,}. "
            "Lower --repeats, or choose fewer probes or depths."
        )
