"""How much of a conversation the context holds beside the card."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

from offbook import limits
from offbook.conversation.scene import Scene
from offbook.errors import PromptError
from offbook.gate.static.findings import Fault
from offbook.models.seam import Message
from offbook.prompt.overflow import MESSAGE_TOKENS
from offbook.prompt.setting import Prompt

LEAST_EXCHANGES = 2
"""With fewer, a character cannot recall what it was told the turn before last."""


@dataclass(frozen=True, slots=True)
class Chat:
    """Small talk of any length, which ends with a user turn."""

    sample: Sequence[Message]

    def of(self, exchanges: int) -> list[Message]:
        return list(islice(cycle(self.sample), 2 * exchanges + 1))


def exchanges_that_fit(scene: Scene, chat: Chat) -> int:
    """Before the oldest is dropped; at most the greatest depth that can be tested."""
    depths = range(1, limits.DEPTH + 1)
    return bisect_left(depths, True, key=lambda depth: _overflows(scene, chat.of(depth)))


def _overflows(scene: Scene, history: Sequence[Message]) -> bool:
    try:
        return scene.prompt(history).first_shown > 0
    except PromptError:
        return True


def no_room(scene: Scene, chat: Chat) -> tuple[int, Fault]:
    """For a card that leaves too little: the size of its whole opening prompt, and the problem."""
    room = scene.room
    roomy = replace(scene, room=replace(room, context_tokens=None))
    opening = roomy.prompt(())
    needed = roomy.prompt(chat.of(LEAST_EXCHANGES)).tokens + room.reply_tokens
    slotted, set_aside = scene.character.cartridge, ""
    if slotted and (slotted.knowledge or slotted.remembers) and slotted.retrieval.tokens:
        needed += slotted.retrieval.tokens + MESSAGE_TOKENS
        set_aside = " Room is also set aside for passages, up to the manifest's retrieval.tokens."
    sent = {f"lore.{number}" for number in opening.lore}
    sizes = {
        field: room.count_tokens(text)
        for field, text in scene.character.texts().items()
        if field in sent or not field.startswith("lore.")
    }
    longest = max(sizes, key=sizes.__getitem__)
    return opening.tokens, Fault(
        f"There is no room for history. The card takes about {opening.tokens:,} tokens and the "
        f"reply {room.reply_tokens:,}, so fewer than {LEAST_EXCHANGES} exchanges fit in a context "
        f"of {room.context_tokens:,}. Raise --context-tokens to {needed:,} or more if the model "
        f"allows it, lower --max-tokens, or shorten {longest} (about {sizes[longest]:,} tokens)."
        f"{set_aside}"
    )


def fit_faults(scene: Scene, chat: Chat, opening: Prompt) -> Iterator[Fault]:
    if opening.dropped:
        yield Fault(
            f"Even the opening prompt leaves out {', '.join(opening.dropped)}. Shorten the card, "
            "or raise --context-tokens.",
            doubtful=True,
        )
    yield from _greeting_faults(scene, chat)
    yield from _lore_faults(scene, chat)


def _greeting_faults(scene: Scene, chat: Chat) -> Iterator[Fault]:
    for number in range(len(scene.character.alternate_greetings)):
        if number + 1 == scene.greeting:
            continue
        field = f"alternateGreetings.{number}"
        try:
            dropped = replace(scene, greeting=number + 1).prompt(chat.of(0)).dropped
        except PromptError as error:
            yield Fault(f"With {field}: {error}")
            continue
        if "the greeting" in dropped:
            words = f"{field} does not fit, so the model never sees it. Shorten it."
            yield Fault(words, doubtful=True)


def _lore_faults(scene: Scene, chat: Chat) -> Iterator[Fault]:
    """The worst case, which a conversation may never reach."""
    book = scene.character.lore
    if not book or all(entry.constant for entry in book.entries):
        return
    entries = tuple(entry.model_copy(update={"constant": True}) for entry in book.entries)
    lore = book.model_copy(update={"entries": entries})
    laden = replace(scene, character=scene.character.model_copy(update={"lore": lore}))
    if _overflows(laden, chat.of(LEAST_EXCHANGES)):
        yield Fault(
            "When lore fills its budget, there is no room for history. Shorten the lore, or lower "
            "the lorebook's tokenBudget or the app profile's lore_budget_percent.",
            doubtful=True,
        )
