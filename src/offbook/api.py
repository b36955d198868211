"""The public functions."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Unpack

from offbook.cartridge.reading import knowledge_of, read_character
from offbook.cartridge.recall import recall_of
from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.gating import resolve_entries, resolve_profile
from offbook.config.options import (
    GateOptions,
    MeasureOptions,
    PromptOptions,
    checked,
    checked_for_gate,
)
from offbook.config.resolving import resolve_app, resolve_character, resolve_job, resolve_pack
from offbook.conversation.scene import Scene, model_room, room_stated_by, scene_seed
from offbook.conversation.state import as_history
from offbook.gate import comparing
from offbook.gate.results import Comparison
from offbook.gate.watcher import GateWatcher
from offbook.models.seam import Message
from offbook.prompt.setting import DEFAULT_USER, Prompt
from offbook.run.results import Measurement
from offbook.run.running import require_answers, run_job
from offbook.run.watcher import Watcher


def load(path: str | PathLike[str]) -> Card:
    """Read a card in any format that Offbook knows, or a cartridge's folder."""
    return read_character(Path(path))


def render(
    card: Card | str | PathLike[str],
    history: Iterable[Message | Mapping[str, str]] = (),
    *,
    summary: str = "",
    summarised: int | None = None,
    resumed: bool = False,
    **options: Unpack[PromptOptions],
) -> Prompt:
    """The prompt for `history`, which is the conversation after the greeting.

    With `model`, the prompt is fitted to that model's context and chat template. Without, it is
    fitted only to `context_tokens`, if given, and tokens are estimated.

    `summary` is the app's stored one, written when the history had `summarised` messages: by
    default, after the last reply. `resumed` asks for the first turn of a resumed conversation.
    """
    given, card = checked(options), _loaded(card)
    config = read_config(given.get("config"))
    pack = resolve_pack(config, given)
    messages = as_history(history)
    with model_room(pack) if given.get("model") else nullcontext(room_stated_by(pack)) as room:
        scene = Scene(
            character=resolve_character(card, given),
            app=resolve_app(config, given),
            room=room,
            user=given.get("user") or DEFAULT_USER,
            greeting=given.get("greeting") or 0,
            seed=scene_seed(given.get("seed") or 0),
            recall=recall_of(card.character, knowledge_of(card)),
        )
        return scene.prompt(messages, summary=summary, summarised=summarised, resumed=resumed)


def measure(card: Card | str | PathLike[str], **options: Unpack[MeasureOptions]) -> Measurement:
    """Run the card's suite, as `offbook test` does. The options are that command's."""
    measurement = run_job(resolve_job(_loaded(card), checked(options)), Watcher())
    require_answers(measurement)
    return measurement


def compare(
    card: Card | str | PathLike[str],
    against: Card | str | PathLike[str] | None = None,
    **options: Unpack[GateOptions],
) -> Comparison:
    """Gate the card against a baseline, as `offbook gate` does. The options are that command's.

    `against` is another card, or a git ref; by default, the approved version.
    """
    given = checked_for_gate(options)
    baseline = Path(against) if isinstance(against, PathLike) else against
    entries = resolve_entries([_loaded(card)], [given.get("model")], baseline, given)
    comparison = comparing.run_gate(entries, resolve_profile(given), GateWatcher())
    comparing.require_answers(comparison)
    return comparison


def _loaded(card: Card | str | PathLike[str]) -> Card:
    return card if isinstance(card, Card) else load(card)
