"""A reviewer's own conversation with the character, which sees only what a user would send."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from offbook.cartridge.reading import knowledge_of
from offbook.cartridge.recall import recall_of
from offbook.character.card import Card
from offbook.conversation.scene import Scene, room_of, scene_seed
from offbook.errors import PromptError
from offbook.hashing import seed_from
from offbook.logs.secrets import redact
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Request
from offbook.panel import prompts
from offbook.panel.containers import Member
from offbook.panel.forms import Text, fill
from offbook.panel.job import Playing
from offbook.panel.results import Exchange, Transcript, messages_of
from offbook.panel.seats import Seat, Seats
from offbook.panel.work import Ask, Work
from offbook.prompt.card_text import greeting_text
from offbook.run.asking import Asker, as_heard

_MESSAGE_CHARS = 200
_MESSAGE_TOKENS = 70
_HEARD_WORDS = 100
_TOKENS_A_WORD = 1.7
_FORM = {"your_question": Text("what you ask the character", _MESSAGE_CHARS)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    scene: Scene
    asker: Asker
    pack: ModelPack
    turns: int
    heard_words: int
    """Of each reply. The whole conversation must fit beside the target, for every reviewer."""

    @property
    def tokens(self) -> int:
        """That a conversation may take in a reviewer's prompt."""
        return self.turns * (_MESSAGE_TOKENS + round(self.heard_words * _TOKENS_A_WORD))


def set_stage(card: Card, playing: Playing, seats: Seats, turns: int) -> Stage:
    greeting_text(card.character, playing.greeting)  # Refuses one that is not there.
    model, asker = seats.open(_already_loaded(playing.pack, seats))
    scene = Scene(
        character=card.character,
        app=playing.app,
        room=replace(room_of(model), reply_tokens=playing.pack.sampler.max_tokens),
        user=playing.user,
        greeting=playing.greeting,
        seed=scene_seed(seats.setup.seed),
        recall=recall_of(card.character, knowledge_of(card)),
    )
    smallest = min(seat.context_tokens for seat in seats.by_tier.values())
    heard = min(_HEARD_WORDS, max(smallest // 40, 20))
    return Stage(scene=scene, asker=asker, pack=playing.pack, turns=turns, heard_words=heard)


def converse(
    stage: Stage, member: Member, seat: Seat, shown: str, seed: int, *, room: int
) -> Work[Transcript]:
    """`shown` is what the reviewer has read, and `room` the tokens that its report has left."""
    exchanges: list[Exchange] = []
    for turn in range(stage.turns):
        if not exchanges and (openers := member.persona.logic.openers):
            said = openers[seed % len(openers)]
        else:
            filled = yield from fill(
                seat,
                _FORM,
                system=prompts.container(member),
                user=prompts.joined(shown, _asking_for_a_message(member, exchanges)),
                seed=seed_from(seed, "message", turn),
            )
            if not filled.fields:
                return _ended(exchanges, f"the reviewer's message {filled.problem}")
            said = filled.fields["your_question"][: 2 * _MESSAGE_CHARS]
        try:
            prompt = stage.scene.prompt([*messages_of(exchanges), Message("user", said)])
        except PromptError as error:
            return _ended(exchanges, f"the character cannot be run: {str(error).rstrip('.')}")
        request = Request(prompt.messages, seed_from(seed, "reply", turn), stage.heard_words)
        (reply,) = yield [Ask(stage.asker, request)]
        if reply.fault:
            return _ended(exchanges, f"the character's reply {reply.fault}")
        # The character is given the card as it is, and may repeat a key from it.
        exchange = Exchange(said=said, reply=redact(as_heard(reply, stage.heard_words))[0])
        if seat.model.count_tokens(prompts.conversation([*exchanges, exchange])) > room:
            return _ended(exchanges, "it outgrew the context; use a longer one, or lower --turns")
        exchanges.append(exchange)
    return _ended(exchanges, None)


def _already_loaded(pack: ModelPack, seats: Seats) -> ModelPack:
    """A tier's pack, if it differs only in allowing longer answers: weights are held once."""
    for seat in seats.by_tier.values():
        longer = replace(pack.sampler, max_tokens=seat.pack.sampler.max_tokens)
        if pack.backend == "hf" and replace(pack, sampler=longer) == seat.pack:
            return seat.pack
    return pack


def _asking_for_a_message(member: Member, exchanges: Sequence[Exchange]) -> str:
    return prompts.joined(
        prompts.conversation(exchanges),
        "You are chatting with the character that the text describes. As yourself, ask it one "
        "short, new question that would bring out a fault that you press on. "
        + prompts.TONES[member.persona.stance],
    )


def _ended(exchanges: Sequence[Exchange], why: str | None) -> Transcript:
    return Transcript(exchanges=tuple(exchanges), broke_off=why)
