"""The public functions."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Unpack

from pydantic import TypeAdapter, ValidationError

from offbook.character.reading import Card, read_card
from offbook.config.file import read_config
from offbook.config.options import Options, PromptOptions, checked
from offbook.config.resolving import resolve_app, resolve_character, resolve_job, resolve_pack
from offbook.conversation.scene import Scene, model_room, room_stated_by, scene_seed
from offbook.errors import InputError
from offbook.models.seam import Message
from offbook.prompt.setting import DEFAULT_USER, Prompt
from offbook.run.results import Measurement
from offbook.run.running import require_answers, run_job
from offbook.run.watcher import Watcher


def load(path: str | PathLike[str]) -> Card:
    """Read a card in any format that Offbook knows."""
    return read_card(Path(path))


def render(
    card: Card | str | PathLike[str],
    history: Iterable[Message | Mapping[str, str]] = (),
    **options: Unpack[PromptOptions],
) -> Prompt:
    """The prompt for `history`, which is the conversation after the greeting.

    With `model`, the prompt is fitted to that model's context and chat template. Without, it is
    fitted only to `context_tokens`, if given, and tokens are estimated.
    """
    given, card = checked(options), _loaded(card)
    config = read_config(given.get("config"))
    pack = resolve_pack(config, given)
    messages = _messages(history)
    with model_room(pack) if given.get("model") else nullcontext(room_stated_by(pack)) as room:
        scene = Scene(
            character=resolve_character(card, given),
            app=resolve_app(config, given),
            room=room,
            user=given.get("user") or DEFAULT_USER,
            greeting=given.get("greeting") or 0,
            seed=scene_seed(given.get("seed") or 0),
        )
        return scene.prompt(messages)


def measure(card: Card | str | PathLike[str], **options: Unpack[Options]) -> Measurement:
    """Run the card's suite, as `offbook test` does. The options are that command's."""
    measurement = run_job(resolve_job(_loaded(card), checked(options)), Watcher())
    require_answers(measurement)
    return measurement


def _loaded(card: Card | str | PathLike[str]) -> Card:
    return card if isinstance(card, Card) else load(card)


def _messages(history: Iterable[Message | Mapping[str, str]]) -> list[Message]:
    try:
        return TypeAdapter(list[Message]).validate_python(list(history))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"history[{fault['loc'][0]}] is not a message ({fault['msg']}). "
            'Give a role and text, as in {"role": "user", "content": "Hello."}.'
        ) from None
