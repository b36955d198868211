"""`filler` histories: seeded small talk, in the card's language and format, that tells nothing."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import regex

from offbook.character.schema import Character
from offbook.models.seam import Message
from offbook.prompt.macros import expand
from offbook.prompt.setting import DEFAULT_USER
from offbook.suite.filler.bank import in_form
from offbook.suite.filler.deck import Deck, deal_exchanges
from offbook.suite.filler.replies import SILENCE, ReplyWriter
from offbook.suite.filler.screen import Screen
from offbook.suite.filler.voice import voice_of
from offbook.text import sentence_spans

_LEAST_ANSWERED = 8
_FORMAT_SAMPLES = 16


@dataclass(frozen=True, slots=True)
class Filler:
    messages: tuple[Message, ...]
    """User and assistant in turn."""
    notices: tuple[str, ...] = ()
    """Where the filler falls short, for the user."""


def filler_history(
    character: Character,
    *,
    exchanges: int,
    seed: int,
    avoid: Collection[str] = (),
    avoid_patterns: Collection[regex.Pattern[str]] = (),
    user: str = DEFAULT_USER,
    greeting: int = 0,
) -> Filler:
    """What follows the greeting. With more `exchanges`, it begins with the same messages."""
    if exchanges == 0:
        return Filler(())
    voice = voice_of(character, user=user, greeting=greeting)
    asks = [ask for ask, _ in voice.bank.exchanges]
    answers = [_sentences(in_form(reply, voice.informal)) for _, reply in voice.bank.exchanges]
    essentials = [
        (ask, answer[0]) if voice.speaks else (ask,)
        for ask, answer in zip(asks, answers, strict=True)
    ]
    words = [expand(word, char=character.spoken_name, user=user) for word in avoid]
    screen = Screen(character, user, words, avoid_patterns, essentials)
    if avoid_patterns:
        freely = ReplyWriter(voice, Screen(character, user, (), (), essentials), seed=0)
        leads = [answer[0] for answer in answers[:_FORMAT_SAMPLES]]
        screen.yield_to_format(
            [(lead, freely.write(at, [lead], again=False)) for at, lead in enumerate(leads)]
        )
    writer = ReplyWriter(voice, screen, seed)

    askable = {index for index, ask in enumerate(asks) if screen.allows_line(ask)}
    answered = {index for index in askable if not voice.speaks or writer.can_say(answers[index][0])}
    usable = answered if len(answered) >= _LEAST_ANSWERED else askable
    returns = Deck(voice.bank.returns, seed, "returns")

    messages: list[Message] = []
    dealt = deal_exchanges(len(asks), usable or range(len(asks)), seed)
    for number, (index, again) in enumerate(islice(dealt, exchanges)):
        ask = asks[index] if usable else SILENCE
        if again and (opener := returns.draw(number, screen.allows_line)):
            opened = voice.bank.space.join([opener, ask])
            ask = opened if screen.allows_turn(opened) else ask
        reply = writer.write(number, answers[index], again=again)
        messages += [Message("user", ask), Message("assistant", reply)]

    notices = [*voice.notices, *screen.notices]
    if not usable or len(answered) < _LEAST_ANSWERED:
        notices.append(
            "Filler is down to stock one-word turns: the card's length limit and the words that "
            "the suite checks for rule out nearly all small talk."
        )
    elif exchanges > len(usable):
        notices.append(
            f"Past depth {len(usable)}, the {voice.bank.name} filler returns to earlier subjects."
        )
    return Filler(tuple(messages), tuple(notices))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
