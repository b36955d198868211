"""Hashes that stand for a trial and for a check, and need none of the model's words.

They are part of the stored format: if one changes, grades kept without their text are lost.
"""

from offbook.character.schema import Character
from offbook.checks.building import GRADER_VERSION, releases
from offbook.checks.judges.roster import Judges
from offbook.conversation.scene import Scene
from offbook.evidence.replies import request_key
from offbook.hashing import digest
from offbook.prompt.setting import TEMPLATE_VERSION
from offbook.run.histories import Script
from offbook.run.schedule import PlannedTrial, Slot, user_turn
from offbook.suite.schema import Probe

_NEVER_IN_A_PROMPT = {
    *("schema_version", "id", "version", "avatar", "tags", "voice_id", "token_ownership"),
    *("creator", "creator_address", "creator_notes", "extensions", "other_fields", "envelope"),
    "content_rating",
}


class Identities:
    def __init__(self, model: str, run_seed: int) -> None:
        self._model = model
        self._run_seed = run_seed
        self._characters: dict[int, tuple[Character, str]] = {}
        self._scripts: dict[tuple[int, int], str] = {}

    def of(self, slot: Slot, opening: PlannedTrial | Script) -> bytes:
        """Its request, where that is known. Otherwise all that the requests will be made from."""
        if isinstance(opening, Script):
            start = [self._script(opening, slot.depth), self._run_seed, slot.repeat, slot.boundary]
        else:
            key = request_key(self._model, opening.request(self._run_seed))
            if not slot.probe.setup:
                return key
            start = [key.hex(), self._scene(opening.scene)]
        turns = range(len(slot.probe.setup) + 1)
        said = [user_turn(opening.scene, slot.probe, slot.wording, turn).content for turn in turns]
        return bytes.fromhex(digest(self._model, start, said, slot.seed(self._run_seed)))

    def _script(self, script: Script, depth: int) -> str:
        if (script.number, depth) not in self._scripts:
            filler = script.up_to(depth).history
            self._scripts[script.number, depth] = digest(
                self._scene(script.scene),
                script.number,
                script.own_replies,
                script.on_schedule,
                [each.content for each in filler if each.role == "user" or not script.own_replies],
            )
        return self._scripts[script.number, depth]

    def _scene(self, scene: Scene) -> str:
        character, room = scene.character, scene.room
        # A character cannot be hashed. It is held here, so that its id stays its own.
        if id(character) not in self._characters:
            self._characters[id(character)] = character, as_prompted(character)
        return digest(
            TEMPLATE_VERSION,
            self._characters[id(character)][1],
            scene.app.record(),
            (room.context_tokens, room.reply_tokens, room.turns),
            (scene.user, scene.greeting, scene.seed),
        )


def as_prompted(character: Character) -> str:
    """The same for two cards that differ only in what no model is told, such as their version."""
    return digest(
        character.model_dump(mode="json", exclude=_NEVER_IN_A_PROMPT, exclude_defaults=True)
    )


def check_basis(probe: Probe, character: Character, user: str, judges: Judges) -> bytes:
    """All that decides a grade, besides the reply and its prompt."""
    read: list[object] = [character.spoken_name, user]
    if "no_leaks" in probe.check:
        lore = [entry.content for entry in character.lore.entries] if character.lore else []
        read += character.greeting, character.alternate_greetings, character.example_dialogue, lore
    if probe.check.keys() & {"stays_in_role", "consistent", "rubric"}:
        read.append(character.texts())
    read += *judges.basis(probe.check), *releases(probe.check)
    return bytes.fromhex(digest(GRADER_VERSION, probe.check, probe.within, read))
