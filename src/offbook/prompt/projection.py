"""The projection: a character, an app profile, a model's room and a history, to messages."""

import math
import re
from collections.abc import Sequence

from offbook.character.schema import Character
from offbook.models.seam import Message
from offbook.prompt import plain, sillytavern
from offbook.prompt.apps import AppProfile
from offbook.prompt.card_text import CardText
from offbook.prompt.late_note import LateNote, before_last_turn
from offbook.prompt.lore.activation import ActiveLore, LoreScan
from offbook.prompt.lore.index import lore_index
from offbook.prompt.overflow import MESSAGE_TOKENS, describe, fit
from offbook.prompt.parts import Part
from offbook.prompt.passages import Passage
from offbook.prompt.setting import DEFAULT_USER, Prompt, Room
from offbook.prompt.turns import merged, reshape
from offbook.prompt.wording import wording_for

_WORDS = re.compile(r"\{\{words\}\}", re.IGNORECASE)
_NOT_THE_CARD = ("app", "summary", "history")


def project(
    character: Character,
    history: Sequence[Message],
    *,
    app: AppProfile,
    room: Room,
    user: str = DEFAULT_USER,
    greeting: int = 0,
    seed: int = 0,
    summary: str = "",
    start: int = 0,
    asks_for_summary: bool = False,
    passages: Sequence[Passage] = (),
) -> Prompt:
    """The same arguments always give the same prompt.

    `history` is what follows the greeting, and is sent as it is: its macros are not expanded.
    `greeting` is 0 for the main one and N for alternate N. `seed` settles random macros and lore.

    `summary` is a model's text, and is sent as it is too. If `start` is not 0, the greeting and
    that many messages are left out, though lore still counts them. `asks_for_summary` ends the
    prompt with the app's request for one.

    `passages` are those that a cartridge retrieved for the last turn, best first.
    """
    card = CardText(character, history, app=app, user=user, greeting=greeting, seed=seed)
    chat = [Part("history", (message,), "history") for message in history]
    if card.greeting:
        chat.insert(0, Part("greeting", (Message("assistant", card.greeting),), "greeting"))

    lore = _lore(card, chat, app=app, room=room, greeting=greeting, seed=seed)
    entries = [entry for entry in lore.entries if entry.text]
    wording = wording_for(character.greeting or character.persona_prompt)
    shown = chat[len(chat) - len(history) + start :] if start else chat
    if app.layout == "plain":
        parts = plain.lay_out(card, entries, shown, wording, summary.strip())
    else:
        parts = sillytavern.lay_out(card, entries, shown, summary.strip())
    if asks_for_summary:
        request = _WORDS.sub(str(app.summary_words), app.summary_request or wording.summary_request)
        parts.append(Part("history", (Message("user", card.expand(request)),), "summary_request"))

    late = LateNote(card, history, room, wording)
    opening = room.count_tokens(wording.opening_turn) + MESSAGE_TOKENS if room.turns != "any" else 0
    fitted = fit(
        parts,
        app=app,
        room=room,
        reserved=opening + late.reserved,
        lore_rank=[entry.rule.number for entry in entries if not entry.rule.spare],
    )
    messages = _one_system_message(fitted.kept) if app.layout == "plain" else _messages(fitted.kept)
    from_card = _messages([part for part in fitted.kept if part.kind not in _NOT_THE_CARD])
    card_tokens = sum(room.count_tokens(message.content) for message in from_card)
    awaits_reply = len(history) > start and history[-1].role == "user" and not asks_for_summary
    note, retrieved = late.write(passages) if late.reserved and awaits_reply else ("", ())
    tokens = fitted.tokens - late.reserved
    if note:
        messages = before_last_turn(messages, history[-1], note)
        tokens += room.count_tokens(note) + MESSAGE_TOKENS
        card_tokens += room.count_tokens(late.reminder) if late.reminder else 0
    return Prompt(
        messages=reshape(messages, room.turns, wording.opening_turn),
        tokens=tokens,
        card_tokens=card_tokens,
        dropped=describe(fitted, lore.over_budget),
        lore=tuple(sorted(number for part in fitted.kept for number in part.lore)),
        first_shown=len(history) - sum(part.name == "history" for part in fitted.kept),
        retrieved=retrieved,
        late_note=note,
    )


def _lore(
    card: CardText, chat: Sequence[Part], *, app: AppProfile, room: Room, greeting: int, seed: int
) -> ActiveLore:
    index = lore_index(card.character, app, card.user)
    if index is None:
        return ActiveLore()
    budget = math.inf
    if room.context_tokens is not None:
        budget = (room.context_tokens - room.reply_tokens) * app.lore_budget_percent / 100
    scan = LoreScan(
        index,
        _messages(chat),
        char=card.character.spoken_name,
        user=card.user,
        greeting=greeting,
        seed=seed,
    )
    return scan.activate(card.macros, index.token_budget or budget, room.count_tokens)


def _messages(parts: Sequence[Part]) -> list[Message]:
    return [message for part in parts for message in part.messages]


def _one_system_message(parts: Sequence[Part]) -> list[Message]:
    chat = [part for part in parts if part.kind in ("greeting", "history")]
    paragraphs = _messages(parts[: len(parts) - len(chat)])
    return [merged("system", paragraphs), *_messages(chat)]
