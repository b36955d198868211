"""A live character's answer to one request. All of it blocks, so it runs on a worker's thread."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from offbook.conversation.state import Conversation
from offbook.errors import PromptError
from offbook.hashing import digest
from offbook.models.pieces import before_any_begun
from offbook.models.seam import Message, Reply
from offbook.report.listings.chats import retrieved_text
from offbook.runtime.live import LiveCharacter, Turn
from offbook.runtime.settings import User
from offbook.serve.asking import Ask
from offbook.serve.refusal import refusal_of

_SEEDS = 2**31  # The most that every back end takes.


@dataclass(frozen=True, slots=True, kw_only=True)
class Manner:
    """How the character is served."""

    fixed_sampler: bool = False
    default_user: str | None = None
    """Whose memories a request uses if it names nobody."""
    show_retrieved: Callable[[str], None] | None = None


@dataclass(frozen=True, slots=True)
class Begun:
    """Comes before the pieces of an answer."""

    extra_fields: dict[str, object]


def answer(
    live: LiveCharacter, manner: Manner, ask: Ask
) -> Generator[Begun | str | Reply, None, None]:
    """The reply comes last, and only once its memories have been written."""
    named = ask.user.strip() or ask.safety_identifier.strip()
    user = User(live.settings.user, id=named or manner.default_user)
    ignored = ask.unknown_fields
    if manner.fixed_sampler:
        ignored += [name for name in ("temperature", "top_p") if getattr(ask, name) is not None]
        ask = ask.model_copy(update={"temperature": None, "top_p": None})
    history = _after_greeting(ask.history, live, user)
    if live.character.cartridge:
        history = _ending_with_the_user(history)
    begin = partial(
        live.turn,
        user=user,
        # Clients of local servers send -1 for "any".
        seed=None if ask.seed is None or ask.seed == -1 else ask.seed % _SEEDS,
        max_tokens=ask.max_completion_tokens or ask.max_tokens,
        temperature=ask.temperature,
        top_p=ask.top_p,
    )
    turn = _keeping_instructions(begin, history)
    left_out = {"ignored": ignored, "dropped": turn.prompt.dropped}
    extra: dict[str, object] = {name: each for name, each in left_out.items() if each}
    if manner.show_retrieved:
        manner.show_retrieved(retrieved_text(turn))
    if manner.show_retrieved or ask.show_retrieved:
        shown = ("type", "id", "name", "source", "content")
        extra["retrieved"] = [{n: getattr(p, n) for n in shown} for p in turn.prompt.retrieved]
    yield Begun(extra)
    yield from _up_to_a_stop(turn, list(filter(None, ask.stop)))
    assert turn.reply
    if turn.reply.finish in ("error", "prompt_cut"):
        raise refusal_of(turn.reply)
    opening = next(message.content for message in history if message.role == "user")
    live.remember(turn, f"serve-{digest(opening)[:12]}")
    yield turn.reply


def _after_greeting(history: list[Message], live: LiveCharacter, user: User) -> list[Message]:
    """Every prompt has the greeting already."""
    at, first = next((at, each) for at, each in enumerate(history) if each.role != "system")
    greetings = (live.greeting(user).split(), live.character.greeting.split())
    is_greeting = first.role == "assistant" and first.content.split() in greetings
    return history[:at] + history[at + 1 :] if is_greeting else history


def _ending_with_the_user(history: list[Message]) -> list[Message]:
    """Some clients put a note after the user's turn, and then nothing would be retrieved."""
    last = _last_turn(history)
    return [*history[:last], *history[last + 1 :], history[last]]


def _keeping_instructions(begin: Callable[[Conversation], Turn], history: list[Message]) -> Turn:
    """A long chat loses its oldest messages. The client's own system prompt moves down instead."""
    turn = begin(Conversation(history=tuple(history)))
    count = next(at for at, message in enumerate(history) if message.role != "system")
    if not (count and turn.prompt.first_shown):
        return turn
    last = _last_turn(history)
    turn = begin(Conversation(history=(*history[count:last], *history[:count], *history[last:])))
    if turn.prompt.first_shown > last - count:
        raise PromptError(
            "The request's system messages do not fit in the model's context beside the character "
            "and the last turn. Shorten them, or raise --context-tokens."
        )
    return turn


def _last_turn(history: list[Message]) -> int:
    return max(at for at, message in enumerate(history) if message.role == "user")


def _up_to_a_stop(turn: Turn, stops: Sequence[str]) -> Generator[str, None, None]:
    """Here and not at the back end, so that stops are alike on all, and never end reasoning."""
    said, held = "", ""
    with closing(turn.pieces()) as pieces:
        for piece in pieces:
            held += piece
            if found := [held.index(stop) for stop in stops if stop in held]:
                held = held[: min(found)]
                turn.reply = Reply(said + held, "stop")
                break
            if clear := before_any_begun(held, stops):
                said, held = said + clear, held[len(clear) :]
                yield clear
    if held:
        yield held
