"""What back ends that talk to a server have in common, whatever the protocol."""

import logging
import queue
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace

from offbook.errors import ModelError
from offbook.models.caching import PromptCache
from offbook.models.changing import ModelChangedError
from offbook.models.cutting import CutDetector
from offbook.models.dispatch import TICK, Dispatch, Landed, Numbered, Outcome, Sent
from offbook.models.endpoint import Endpoint
from offbook.models.events import Assembly, read_json
from offbook.models.failures import TRIED_AGAIN, Failure, diagnose, status_of
from offbook.models.health import Health, back_off
from offbook.models.logprobs import Logprobs
from offbook.models.objections import objection
from offbook.models.pack import ModelPack
from offbook.models.pieces import Pieces, before_any_begun
from offbook.models.reasoning import marks_reasoning, split_reasoning, unopened_ends
from offbook.models.schemas import Schemas, blames_schema, split_json, unusable
from offbook.models.seam import CHECK_TOKENS, Finish, Message, ModelInfo, Reply, Request, Token
from offbook.models.spending import Meter, Purse
from offbook.models.tokens import estimate_tokens
from offbook.models.transport import Response, Transport, count_at
from offbook.text import count_words

DEFAULT_CONCURRENCY = 4
LIVE_CONCURRENCY = 32
# Someone is waiting for a streamed reply, so it is given up sooner than a trial's.
LIVE_ATTEMPTS = 3
LONGEST_LIVE_WAIT = 5
SWAP_SECONDS = 0.5
"""No server loads other weights in a shorter pause between two replies."""

_OF_STREAMING = re.compile(r"\bstream(ing|GenerateContent)?\b", re.I)

_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end_turn", "stop_sequence"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "model_length"), "length"),
    **dict.fromkeys(("content_filter", "refusal", "safety"), "filtered"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    """A chat answer as the server gave it."""

    content: str | None
    finish: str | None
    """None if the answer is complete but has no such field, as from simple or old servers."""
    model: str
    reasoning: str = ""
    refusal: str = ""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None
    cache_write_tokens: int | None = None
    dollars: float | None = None
    tokens: tuple[Token, ...] | None = None


class ServedModel(ABC):
    info: ModelInfo
    server_context: int | None
    """What the server says that one request may hold, whatever the pack says."""
    cache: PromptCache | None = None
    may_cut = True
    """False if the server is known to refuse a prompt that is too long."""
    _starts_in_reasoning = False
    """Whether its prompts may open a reasoning block, so that nothing marks the output as such."""
    _counts_schemas = True
    """Whether a schema may be counted among the prompt's tokens, as hosted services do."""

    def __init__(self, pack: ModelPack, endpoint: Endpoint) -> None:
        self.pack = pack
        self.concurrency = pack.concurrency or DEFAULT_CONCURRENCY
        self.live_concurrency = pack.concurrency or LIVE_CONCURRENCY
        self.timeout_seconds = pack.timeout_seconds
        self.health = Health()
        self.meter = Meter(pack, Purse())
        self.has_reasoned = False
        self.has_drafted = False
        """Whether an answer has shown speculative decoding, as llama.cpp's do."""
        self.reported_model = ""
        self.signs: dict[str, object] = {}
        """What else the server tells of its model, for comparing it with another."""
        self._cuts = CutDetector()
        self._logprobs = Logprobs()
        self._schemas = Schemas()
        self._lowers_cap = True
        self._last_reply = time.monotonic()
        self._interpreting = threading.Lock()
        self._known_good = Request((Message("user", "Say hello."),), seed=1)
        self.transport = Transport(endpoint)
        try:
            self._survey()
        except BaseException:
            self.close()
            raise
        self._schemas.taken = self.info.capabilities.json_schema

    @abstractmethod
    def _survey(self) -> None:
        """Set `info` and `server_context`, with no chat request."""

    @abstractmethod
    def _write(self, request: Request, cap: int) -> Sent: ...

    @abstractmethod
    def _read(self, data: object) -> Completion | None: ...

    @abstractmethod
    def _as_stream(self, sent: Sent) -> Sent:
        """The same request, asking for a stream."""

    def _adapt(self, sent: Sent, response: Response) -> bool:
        """Whether a failure has changed how to ask, so that the request should go again."""
        return False

    def _has_other_weights(self, *, may_have_restarted: bool) -> bool:
        """Whether the server now describes other weights than at first. No, if it does not say."""
        return False

    def _diagnose(self, sent: Sent, response: Response) -> Failure:
        return diagnose(response, self.transport.endpoint, self.pack.model_name)

    @property
    def is_known_by_address(self) -> bool:
        """Whether `info.identity` would differ for the same model on another server."""
        return not self.info.weights_known

    def refusal(self, request: Request) -> Reply | None:
        """The reply to a request that is not to be sent."""
        return unusable(request)

    def spend_from(self, meter: Meter) -> None:
        self.meter = meter

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        faulty = {at: reply for at, each in enumerate(requests) if (reply := self.refusal(each))}
        yield from faulty.items()
        jobs = [(index, request) for index, request in enumerate(requests) if index not in faulty]
        with closing(self.dispatch(jobs, queue.SimpleQueue()).replies()) as replies:
            for index, reply in replies:
                yield index, self.marked_if_cut(reply)

    def dispatch(self, jobs: Numbered, landed: Landed) -> Dispatch:
        requests = [request for _, request in jobs]
        if self.cache:
            self.cache.expect(requests)
        order, together = self._order(requests)
        return Dispatch(self, [jobs[place] for place in order], together, landed)

    def marked_if_cut(self, reply: Reply) -> Reply:
        return self._mark_if_cut(reply, self._cuts)

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        pieces = Pieces()
        outcome = yield from self.streamed(request, pieces)
        if isinstance(outcome, Reply):
            yield pieces.last(outcome)
            yield outcome
        else:
            yield outcome.as_reply(pieces.shown)

    def streamed(self, request: Request, pieces: Pieces) -> Generator[str, None, Reply | Failure]:
        """All but the last piece, trying again while none has been shown."""
        failures = 0
        while True:
            outcome = self.refusal(request) or (yield from self._attempt(request, pieces))
            if isinstance(outcome, Reply):
                return outcome
            if isinstance(outcome, Failure):
                failures += 1
                wait = max(outcome.retry_after or 0, back_off(failures))
                may_pass = outcome.kind in TRIED_AGAIN and wait <= LONGEST_LIVE_WAIT
                if pieces.shown or not may_pass or failures == LIVE_ATTEMPTS:
                    return self._explained(outcome)
                time.sleep(wait)
            elif pieces.shown:
                return Failure("garbled", "the server broke off its answer")
            yield ""

    def remember(self, messages: Sequence[Message], prompt_tokens: int) -> None:
        self._cuts.observe(messages, prompt_tokens)

    def reconsider(self, messages: Sequence[Message], reply: Reply) -> Reply:
        return self._cuts.reconsider(messages, reply) if self.may_cut else reply

    def close(self) -> None:
        self.transport.close()

    def compose(self, request: Request) -> Sent:
        cap = request.sampler(self.info.sampler).max_tokens
        if request.within is not None and self._lowers_cap:
            cap = min(cap, _tokens_for(request.within, request.messages))
        fitted, rigour = self._schemas.fit(request)
        return replace(
            self._write(fitted, cap), wanted=request if request.schema else None, rigour=rigour
        )

    def compose_check(self) -> Sent:
        request = Request(self._known_good.messages, seed=1)
        return self._write(request, min(CHECK_TOKENS, self.info.sampler.max_tokens))

    def send(self, sent: Sent) -> Future[Response]:
        return self.transport.send(sent.path, sent.body, self.timeout_seconds, sent.assembly)

    def interpret(self, sent: Sent, response: Response) -> Outcome:
        return self._interpret(sent, response, self._cuts)

    def _attempt(self, request: Request, pieces: Pieces) -> Generator[str, None, Outcome]:
        # With no `within`, an answer never leads to asking again with a higher cap.
        sent = self.compose(replace(request, within=None))
        # Only the whole of a JSON reply shows whether a tag in it is a quotation or reasoning.
        if self.info.capabilities.streaming and not request.schema:
            sent = self._as_stream(sent)
        changed = sent.assembly.changed if sent.assembly else threading.Event()
        hold = self.meter.wait_to_reserve(request, sent.cap)
        future = self.send(sent)
        future.add_done_callback(lambda _: changed.set())
        try:
            while not future.done():
                changed.wait(TICK)
                changed.clear()
                yield pieces.next(self._safe_to_show(sent.assembly))
        except BaseException:
            future.cancel()
            self.meter.charge(request, sent.cap, None)
            raise
        finally:
            self.meter.release(hold)
        if sent.assembly and unopened_ends(sent.assembly.content or ""):
            self._starts_in_reasoning = True
        # One chat's counts say too little of another's, and a server may run for months.
        cuts = CutDetector()
        with self._interpreting:
            outcome = self._interpret(sent, future.result(), cuts)
        if not isinstance(outcome, Reply):
            return outcome
        if outcome.finish not in ("error", "filtered"):
            yield pieces.next(self._safe_to_show(sent.assembly))
        return self._mark_if_cut(outcome, cuts)

    def _safe_to_show(self, assembly: Assembly | None) -> str:
        if assembly is None or not (output := assembly.content):
            return ""
        if self._starts_in_reasoning and not (assembly.reasoning or marks_reasoning(output)):
            return ""
        endpoint = self.transport.endpoint
        return before_any_begun(endpoint.hide_in_reply(output), endpoint.secrets_in_replies)

    def _explained(self, failure: Failure) -> Failure:
        if failure.kind != "unreachable":
            return failure
        return replace(failure, problem=self.transport.unreachable(failure.problem).rstrip("."))

    def _interpret(self, sent: Sent, response: Response, cuts: CutDetector) -> Outcome:
        completion = self._read(response.data) if status_of(response) == 200 else None
        if completion is None:
            self._last_reply = float("-inf")
            # The model may have done the work, unless the server turned the request away.
            if response.status == 200 or response.fault not in (None, "unreachable"):
                self.meter.charge(sent.request, sent.cap, None)
            ways = (self._adapt, self._gives_up_streaming, self._asks_for_fewer_logprobs)
            if not blames_schema(sent, response) and any(way(sent, response) for way in ways):
                self._schemas.start_again(sent)
                return "again"
            if self._schemas.gives_way(sent, response):
                return "again"
            return self._diagnose(sent, response)
        reply = replace(self._as_reply(completion, sent), seconds=response.seconds)
        self.has_drafted |= bool(count_at(response.data, "timings", "draft_n"))
        self.meter.charge(sent.request, sent.cap, reply)
        self._require_same_model(
            self.transport.tidy(completion.model), is_live=cuts is not self._cuts
        )
        if cuts is self._cuts:
            self._require_same_weights(response.seconds or 0)
        self._known_good = sent.request
        self._note_schema(sent, reply)
        # A count that a schema has swollen would make later prompts look cut.
        swollen = sent.request.schema and self._counts_schemas
        cuts.observe(sent.request.messages, None if swollen else completion.prompt_tokens)
        if self.cache:
            self.cache.note(sent.request.messages)
        reasoned = bool(reply.reasoning or completion.reasoning_tokens)
        self.has_reasoned |= reasoned
        lowered = sent.request.within is not None and sent.cap < self.info.sampler.max_tokens
        used_up = _used_up(sent.cap, reply.reply_tokens, reply.reasoning + reply.text)
        # A reply also ends in `length` when the context fills, and then a higher cap is no help.
        fell_short = lowered and reply.finish == "length" and used_up
        if reasoned or fell_short:
            self._lowers_cap = False
        return "again" if fell_short else reply

    def _note_schema(self, sent: Sent, reply: Reply) -> None:
        held, shortfall = self._schemas.settle(sent, reply)
        notice = f"{self.pack.model} {shortfall}."
        if shortfall and notice not in self.info.notices:
            able = self.info.capabilities
            able = able if held else replace(able, json_schema=False)
            self._announce(replace(self.info, capabilities=able), notice)

    def _announce(self, info: ModelInfo, notice: str) -> None:
        self.info = replace(info, notices=(*info.notices, notice))
        # The run has begun, so the notices have been shown already.
        logging.getLogger("offbook").warning(notice)

    def _gives_up_streaming(self, sent: Sent, response: Response) -> bool:
        refused = response.status in (400, 404, 422, 501)
        if not (sent.assembly and refused and _OF_STREAMING.search(objection(response))):
            return False
        capabilities = replace(self.info.capabilities, streaming=False)
        self.info = replace(self.info, capabilities=capabilities)
        return True

    def _asks_for_fewer_logprobs(self, sent: Sent, response: Response) -> bool:
        gave_way = self._logprobs.gives_way(sent, response)
        if not self._logprobs.rivals:
            self.info = replace(
                self.info, capabilities=replace(self.info.capabilities, logprobs=False)
            )
        return gave_way

    def _order(self, requests: Sequence[Request]) -> tuple[list[int], int]:
        """Indices in sending order, and how many at the front are to be heard together."""
        prompts = [tuple(turn.content for turn in request.messages) for request in requests]
        # Sorted prompts share the longest prefixes with their neighbours, so caches hit.
        order = sorted(range(len(requests)), key=prompts.__getitem__)
        chars = [sum(map(len, prompt)) for prompt in prompts]
        if self.server_context or not order or max(chars) <= self._cuts.longest_seen:
            return order, 0
        # A server of unknown size may cut. If unlike prompts go first and get the same count,
        # that shows before any of their replies is scored.
        longest, shortest = max(order, key=chars.__getitem__), min(order, key=chars.__getitem__)
        scouts = list(dict.fromkeys((longest, shortest)))
        histories = {prompts[index][:-1] for index in scouts}
        for index in order:
            if len(histories) < 3 and prompts[index][:-1] not in histories:
                histories.add(prompts[index][:-1])
                scouts.append(index)
        start = order.index(scouts[-1])
        rest = [index for index in order[start:] + order[:start] if index not in scouts]
        return scouts + rest, min(len(scouts), self.concurrency)

    def _require_same_model(self, name: str, is_live: bool) -> None:
        self.reported_model = self.reported_model or name
        if name and name != self.reported_model:
            url = self.transport.endpoint.url
            change = f"{url} changed from the model '{self.reported_model}' to '{name}'"
            if is_live:
                raise ModelError(f"{change}. To go on with that one, start this command again.")
            raise ModelChangedError(f"{change} during the run")

    def _require_same_weights(self, request_seconds: float) -> None:
        """A server can be started again, or a tag moved, with other weights under the same name."""
        pause = time.monotonic() - self._last_reply
        unwatched = pause - request_seconds >= SWAP_SECONDS
        if pause >= SWAP_SECONDS and self._has_other_weights(may_have_restarted=unwatched):
            raise ModelError(
                f"{self.transport.endpoint.url} has changed its weights or their settings during "
                "the run. Serve one model, and run the same command again."
            )
        self._last_reply = time.monotonic()

    def _as_reply(self, completion: Completion, sent: Sent) -> Reply:
        hide, within = self.transport.endpoint.hide_in_reply, sent.request.within
        output = hide(completion.content or "")
        text, inline_reasoning = (split_json if sent.wanted else split_reasoning)(output)
        reasoning = f"{hide(completion.reasoning).strip()}\n{inline_reasoning}".strip()
        # Where the template opens a block, a server may file the JSON itself as reasoning.
        if sent.request.schema and not text and isinstance(read_json(reasoning), dict):
            text, reasoning = reasoning, ""
        if completion.finish is None:
            used_up = _used_up(sent.cap, completion.reply_tokens, reasoning + text)
            finish: Finish = "length" if used_up else "stop"
        else:
            finish = _FINISHES.get(completion.finish.lower(), "error")
        problem = ""
        if completion.refusal:
            finish, problem = "filtered", f"the server refused: {completion.refusal}"
        elif finish == "filtered":
            problem = "the server filtered the reply"
        elif finish == "error":
            problem = f"the reply ended for an unknown reason: {completion.finish or 'none given'}"
        elif finish == "stop" and not text and (completion.content is None or reasoning):
            finish, problem = "error", "the answer holds no reply"
        elif finish == "length" and within is not None and count_words(text) >= within:
            finish = "within"
        return Reply(
            text,
            finish,
            reasoning,
            problem and self.transport.tidy(problem),
            completion.prompt_tokens,
            completion.reply_tokens,
            completion.cached_tokens,
            tokens=completion.tokens if sent.request.logprobs else None,
            cache_write_tokens=completion.cache_write_tokens,
            dollars=completion.dollars,
        )

    def _mark_if_cut(self, reply: Reply, cuts: CutDetector) -> Reply:
        return cuts.mark(reply) if self.may_cut else reply


def smaller_context(pack: ModelPack, reported: int | None, source: str) -> tuple[int | None, str]:
    """The context size to budget for, and where it came from."""
    if pack.context_tokens and not (reported and reported < pack.context_tokens):
        return pack.context_tokens, "the pack"
    return (reported, source) if reported else (None, "")


def _tokens_for(words: int, messages: Sequence[Message]) -> int:
    """Ample for that many words. Outside ASCII a tokeniser may spend a token on every byte."""
    recent = "".join(turn.content[:200] for turn in messages[-2:])
    tokens_a_word = 3 if len(recent.encode("utf-8", "replace")) < 1.2 * len(recent) else 8
    return words * tokens_a_word + 24


def _used_up(cap: int, tokens: int | None, output: str) -> bool:
    return (tokens or estimate_tokens(output)) >= 0.75 * cap
