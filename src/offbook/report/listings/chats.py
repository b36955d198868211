"""A chat: its turns, what they retrieved and left in memory, and the saved conversations."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from offbook.cartridge.memory import Memory
from offbook.phrases import counted, one_line, shortened
from offbook.report.passages import passages_json
from offbook.runtime.chatting import Chat
from offbook.runtime.live import Turn
from offbook.runtime.saved import Saved

_QUOTED = 160


@dataclass(slots=True)
class Outcome:
    """What became of one of the user's turns."""

    said: str
    turn: Turn | None = None
    refusal: str = "It was not sent."
    """Why there is no `turn`."""
    remembered: tuple[Memory, ...] = ()

    @property
    def failed(self) -> bool:
        return bool(self.turn and self.turn.reply and self.turn.reply.finish == "error")


def chat_json(chat: Chat, outcomes: Sequence[Outcome]) -> dict[str, object]:
    return {
        "character": chat.live.character.name,
        "model": chat.live.settings.pack.label,
        "user": chat.user.name,
        "conversation": chat.name if chat.is_saved else None,
        "greeting": chat.live.greeting(chat.user),
        "turns": [_outcome_json(outcome) for outcome in outcomes],
    }


def _outcome_json(outcome: Outcome) -> dict[str, object]:
    turn = outcome.turn
    reply = turn.reply if turn else None
    problem = (turn.fault and f"The reply {turn.fault}") if turn else outcome.refusal
    return {
        "user": outcome.said,
        "reply": reply.text if reply and not problem else None,
        "finish": reply.finish if reply else None,
        "problem": problem,
        "retrieved": passages_json(turn.prompt.retrieved if turn else ()),
        "mood": asdict(turn.mood) if turn and turn.mood else None,
        "remembered": [memory.model_dump(mode="json") for memory in outcome.remembered],
    }


def retrieved_text(turn: Turn) -> str:
    passages = turn.prompt.retrieved
    lines = [
        f"Retrieved {counted(len(passages), 'passage')}:" if passages else "Retrieved nothing."
    ]
    for passage in passages:
        label = ", ".join(filter(None, (passage.name, passage.source)))
        called = f"{passage.type} ({shortened(label, _QUOTED)})" if label else passage.type
        lines.append(f"  {called}: {shortened(passage.content, _QUOTED)}")
    if turn.prompt.lore:
        lines.append(f"Lore entries: {', '.join(str(n + 1) for n in turn.prompt.lore)}.")
    if mood := turn.mood:
        lines.append(f"Mood: valence {mood.valence:+.2f}, arousal {mood.arousal:.2f}.")
    return "\n".join(lines)


def memories_text(memories: Sequence[Memory]) -> str:
    lines = (f"{one_line(each.id)}  {each.kind}: {one_line(each.content)}" for each in memories)
    return "\n".join(lines) or "Nothing is remembered of you yet."


def remembered_text(memories: Sequence[Memory]) -> str:
    return "\n".join(f"Remembered ({m.id}): {shortened(m.content, _QUOTED)}" for m in memories)


def forgotten_text(memories: Sequence[Memory]) -> str:
    return "\n".join(f"Forgot: {shortened(memory.content, _QUOTED)}" for memory in memories)


def resumed_text(chat: Chat) -> str:
    last, model = chat.exchanges[-1], chat.live.settings.pack.label
    text = f"Continuing {chat.name}, after {counted(len(chat.exchanges), 'exchange')}."
    if last.character_hash != chat.character_hash:
        text += f" {chat.live.character.name} has changed since then."
    if last.model != model:
        text += f" It was last on {last.model}, and is now on {model}."
    return text


def saved_json(conversations: Sequence[Saved]) -> dict[str, object]:
    return {
        "conversations": [
            {
                "name": saved.name,
                "user": saved.heading.user,
                "exchanges": len(saved.exchanges),
                "time": saved.exchanges[-1].time.isoformat(),
                "model": saved.exchanges[-1].model,
                "opening": saved.exchanges[0].turn,
            }
            for saved in conversations
        ]
    }


def saved_text(conversations: Sequence[Saved], user: str, character: str) -> str:
    lines = (
        f"{saved.name}  {saved.exchanges[-1].time.astimezone():%Y-%m-%d %H:%M}  "
        f"{counted(len(saved.exchanges), 'exchange'):<13}  {shortened(saved.exchanges[0].turn, 44)}"
        for saved in conversations
    )
    return "\n".join(lines) or f"No conversation of {user}'s with {character} is saved."
