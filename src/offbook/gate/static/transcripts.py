"""Prompts as lines of text, for people and for diffs. Other messages always give other lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import unified_diff

import regex

from offbook.conversation.recall import NothingRecalled
from offbook.conversation.scene import Scene, scene_seed
from offbook.errors import PromptError
from offbook.models.seam import Message
from offbook.prompt.setting import Room
from offbook.run.job import Job

# What an editor or git would change or a reader would miss, and what would pass for an escape.
_SPELT_OUT = regex.compile(
    r"(?!\t)[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\ufeff]|\s\Z|\\(?=u\{)"
)


def prompt_diff(before: Job, before_room: Room, after: Job, after_room: Room) -> str:
    """A unified diff of the opening prompts; empty if they are the same."""
    old, new = _opening(before, before_room), _opening(after, after_room)
    return line_diff(old, new, "baseline", "candidate")


def opening_scene(job: Job, room: Room) -> Scene:
    """That of a run's first history. Nothing is retrieved, though its room is set aside."""
    return Scene(
        character=job.character,
        app=job.app,
        room=room,
        user=job.user,
        greeting=job.greeting,
        seed=scene_seed(job.seed),
        recall=NothingRecalled(),
    )


def message_lines(messages: Sequence[Message]) -> list[str]:
    return [line for sent in messages for line in (f"[{sent.role}]", *text_lines(sent.content))]


def text_lines(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        yield f"| {spelt_out(line)}" if line else "|"


def spelt_out(line: str) -> str:
    return _SPELT_OUT.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", line)


def line_diff(old: Sequence[str], new: Sequence[str], old_name: str, new_name: str) -> str:
    return "\n".join(unified_diff(old, new, old_name, new_name, n=2, lineterm=""))


def _opening(job: Job, room: Room) -> list[str]:
    try:
        return message_lines(opening_scene(job, room).prompt(()).messages)
    except PromptError as error:
        if room.context_tokens is None:
            return [f"(no prompt: {spelt_out(str(error))})"]
        # What made the card too long is best seen in the whole of it.
        return _opening(job, replace(room, context_tokens=None))
