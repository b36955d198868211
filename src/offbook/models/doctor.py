"""Checking that a model can be measured, with a few small requests."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from offbook.errors import ModelError
from offbook.hashing import seed_from
from offbook.models import open_model
from offbook.models.failures import TOO_LONG
from offbook.models.pack import ModelPack, Sampler, Turns
from offbook.models.seam import CHECK_TOKENS, Message, Model, Reply, Request, WeighsOptions
from offbook.models.served import ServedModel

Seeds = Literal["honoured", "partly", "ignored", "cannot tell"]
LongPrompt = Literal["refused", "cut", "accepted", "cannot tell", "not tried"]

SEED_PAIRS = 6
"""A server that picks between just two replies at random matches them all 1 time in 64."""
LARGEST_CONTEXT_TRIED = 8192
WORDS_FOR_UNKNOWN_CONTEXT = 5000
"""Past 4,096 tokens, the commonest size at which local servers cut."""

_ASK = Message("user", "Invent a strange name for a ship, and say what it carries.")
_OPENING = (Message("user", "Hello."), Message("assistant", "Good evening."))
_SYSTEM = Message("system", "You keep a harbour.")
_NEEDS: dict[Turns, tuple[Message, ...]] = {
    "any": (_SYSTEM, _OPENING[1], *_OPENING, Message("system", "Be brief."), _ASK),
    "alternating": (_SYSTEM, *_OPENING, _ASK),
    "no_system": (*_OPENING, _ASK),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkup:
    model: str
    """As asked for."""
    name: str
    """As the back end reports it."""
    identity: str
    weights_known: bool
    details: dict[str, str]
    context_tokens: int | None
    context_source: str | None
    exact_tokens: bool
    sampler: Sampler
    """What a run would use."""
    seeds: Seeds
    usage_reported: bool
    turns: Turns | None
    """The freest order that was accepted, starting from the one that a run would use."""
    reasoning: bool
    long_prompt: LongPrompt
    advice: tuple[str, ...]
    logprobs: bool = False
    """Whether a judge on this model can weigh its scores by their probability."""


def examine_each(pack: ModelPack) -> list[Checkup | ModelError]:
    """One for each of the pack's servers, or why it could not be examined."""
    found: list[Checkup | ModelError] = []
    for each in pack.per_server():
        try:
            found.append(examine(each))
        except ModelError as error:
            found.append(error)
    return found


def require_one_model(pack: ModelPack, found: Sequence[Checkup | ModelError]) -> None:
    """Raises unless every server works, and a run would take them for the same model."""
    if errors := [str(each) for each in found if isinstance(each, ModelError)]:
        raise ModelError("\n".join(errors))
    if pack.other_urls:
        open_model(pack).close()


def examine(pack: ModelPack) -> Checkup:
    """Open the pack's model with a cap of 16 tokens a request, try it, and close it."""
    cap = min(CHECK_TOKENS, pack.sampler.max_tokens)
    with closing(open_model(replace(pack, sampler=replace(pack.sampler, max_tokens=cap)))) as model:
        # This also fills the prompt cache, so that the seeds are compared on equal terms.
        first = _ask(model, (_ASK,))
        if first.finish == "error":
            raise ModelError(f"{pack.model} did not answer a plain request: {first.problem}.")
        seeds = _try_seeds(model)
        turns = _try_turns(model)
        logprobs = _try_logprobs(model)
        served = model if isinstance(model, ServedModel) else None
        long_prompt = _try_long_prompt(served) if served else "not tried"
        info = model.info
    details = dict(info.details)
    source = details.pop("context from", None) or (
        "the pack" if info.context_tokens == pack.context_tokens else "the model"
    )
    checkup = Checkup(
        model=pack.model,
        name=(served and served.reported_model) or info.name,
        identity=info.identity,
        weights_known=info.weights_known,
        details=details,
        context_tokens=info.context_tokens,
        context_source=source if info.context_tokens else None,
        exact_tokens=info.exact_tokens,
        sampler=replace(info.sampler, max_tokens=pack.sampler.max_tokens),
        seeds=seeds,
        usage_reported=first.prompt_tokens is not None,
        turns=turns,
        reasoning=served.has_reasoned if served else bool(first.reasoning),
        long_prompt=long_prompt,
        advice=(),
        logprobs=logprobs,
    )
    return replace(checkup, advice=(*info.notices, *_advise(checkup, info.turns)))


def _ask(model: Model, messages: tuple[Message, ...], seed: int = 1) -> Reply:
    """One at a time, since a server's arithmetic can depend on what else is in its batch."""
    [(_, reply)] = model.generate([Request(messages, seed)])
    return reply


def _try_seeds(model: Model) -> Seeds:
    if not model.info.capabilities.seeds:
        return "ignored"
    seeds = [seed_from("doctor", pair) for pair in range(SEED_PAIRS)]
    first = {seed: _ask(model, (_ASK,), seed) for seed in seeds}
    # In another order, or a server that cycles through its replies would seem to repeat them.
    second = {seed: _ask(model, (_ASK,), seed) for seed in [*seeds[1::2], *seeds[::2]]}
    pairs = [[reply.reasoning + reply.text for reply in (first[s], second[s])] for s in seeds]
    pairs = [pair for pair in pairs if all(pair)]
    if len(pairs) < SEED_PAIRS / 2 or len({text for pair in pairs for text in pair}) == 1:
        return "cannot tell"
    repeated = sum(one == other for one, other in pairs)
    if repeated == len(pairs):
        return "honoured"
    return "partly" if repeated > len(pairs) * 2 / 3 else "ignored"


def _try_turns(model: Model) -> Turns | None:
    orders = list(_NEEDS)
    for turns in orders[orders.index(model.info.turns) :]:
        if _ask(model, _NEEDS[turns]).finish != "error":
            return turns
    return None


def _try_logprobs(model: Model) -> bool:
    if isinstance(model, WeighsOptions):
        return True
    if not model.info.capabilities.logprobs:
        return False
    [(_, reply)] = model.generate([Request((_ASK,), seed=1, logprobs=True)])
    return reply.tokens is not None


def _try_long_prompt(model: ServedModel) -> LongPrompt:
    context = model.server_context
    is_free = model.transport.endpoint.is_local and model.pack.prices is None
    if not is_free or (context or 0) > LARGEST_CONTEXT_TRIED:
        return "not tried"
    # Many short turns, since some servers cut only by dropping whole ones.
    line = "the ship came in on the tide and we went down to the quay to see it " * 3
    words = int(context * 1.25) if context else WORDS_FOR_UNKNOWN_CONTEXT
    exchange = (Message("user", line), Message("assistant", line))
    reply = _ask(model, (*exchange * (words // (2 * len(line.split())) + 1), _ASK))
    if reply.finish == "error":
        return "refused" if TOO_LONG.search(reply.problem) else "cannot tell"
    if reply.finish == "prompt_cut":
        return "cut"
    return "accepted" if (reply.prompt_tokens or 0) >= words / 2 else "cannot tell"


def _advise(checkup: Checkup, assumed_turns: Turns) -> list[str]:
    advice = [
        (
            checkup.context_tokens is None,
            "The server does not give its context size. Give it with --context-tokens, so that "
            "Offbook decides what is dropped from a long chat.",
        ),
        (
            checkup.long_prompt == "cut",
            "The server cuts long prompts silently, which looks like a character forgetting. "
            "Raise its context size, and keep --context-tokens within it.",
        ),
        (
            not checkup.usage_reported,
            "The server reports no token counts, so a cut prompt cannot be noticed and the cost "
            "of a run is unknown.",
        ),
        (
            checkup.seeds in ("ignored", "partly"),
            "The same seed does not always give the same reply. Rates still hold, but a fresh "
            "run will not repeat this one's replies.",
        ),
        (
            checkup.seeds == "cannot tell",
            "Different seeds gave no different replies. If that is so in a run, its repeats are "
            "one sample: check that the temperature is above 0 and that nothing caches replies.",
        ),
        (
            checkup.turns not in (None, assumed_turns),
            f'The chat template refuses some orders of turns. Set turns = "{checkup.turns}" in '
            "the pack.",
        ),
        (checkup.turns is None, "The server failed every chat of more than one turn."),
        (
            checkup.reasoning,
            "The model reasons before it replies, and that counts towards --max-tokens. Raise it "
            "to 2,000 or more, or replies will be cut off and unscored.",
        ),
        (
            not checkup.weights_known,
            "The server gives only a name for its model, so stored replies are reused for a day "
            "at most. Use --fresh after changing the weights behind that name.",
        ),
    ]
    return [text for applies, text in advice if applies]
