"""The embedded engine behind the model seam."""

import time
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
from jinja2 import TemplateError

from offbook.errors import ConfigError, ModelError
from offbook.hashing import digest
from offbook.models.engine.architecture import read_architecture
from offbook.models.engine.chat import Chat
from offbook.models.engine.guidance import Guide, Guides
from offbook.models.engine.hardware import Hardware
from offbook.models.engine.quiet import first_line
from offbook.models.engine.source import find_source
from offbook.models.engine.trial import Path, Prompt, Trial
from offbook.models.pack import ModelPack, Sampler
from offbook.models.pieces import Pieces
from offbook.models.seam import Capabilities, Choice, Finish, Message, ModelInfo, Reply, Request
from offbook.text import count_words

SAMPLING_VERSION = 1
"""Part of a model's identity. Raise it when the same seed would draw another reply."""

_PROMPTS_AT_ONCE = 1024  # Bounds the memory that their tokens take.
_USEFUL_BATCH = 16  # Each step reads all of the weights, however few replies are under way.

_Asked = tuple[tuple[Message, ...], Sampler, str | None]
"""Requests that have messages, sampler and schema in common share a prompt."""


class EmbeddedModel:
    def __init__(self, pack: ModelPack, hardware: Hardware) -> None:
        self._hardware = hardware
        self._source = source = find_source(pack.model_name)
        self._architecture = architecture = read_architecture(source)
        if hardware.input_bits and not architecture.fast:
            raise ConfigError(
                f"{source.name} ({architecture.name}) cannot be quantised here: only Llama, Gemma "
                "and Qwen models can. Leave the quantisation out."
            )
        self._chat = chat = Chat(source)
        self._stop_tokens = architecture.stop_tokens | chat.stop_tokens
        self._path: Path | None = None
        self._guides: Guides | None = None
        self.info = ModelInfo(
            name=source.name,
            identity=digest(
                source.revision, chat.template, chat.sample, hardware.arithmetic, SAMPLING_VERSION
            ),
            weights_known=True,
            context_tokens=min(
                filter(None, (pack.context_tokens, architecture.context_tokens)), default=None
            ),
            sampler=pack.sampler.filled(),
            turns=pack.turns or chat.turns,
            exact_tokens=True,
            capabilities=Capabilities(seeds=True, streaming=True, json_schema=True),
            details={
                "architecture": architecture.name,
                "revision": source.revision,
                "device": hardware.device,
                "number type": hardware.number_type,
                "engine path": "fast" if architecture.fast else "plain",
                **({"quantisation": hardware.arithmetic} if hardware.input_bits else {}),
            },
            notices=tuple(self._notices()),
            useful_batch=_USEFUL_BATCH if architecture.fast else 1,
        )

    def count_tokens(self, text: str) -> int:
        return self._chat.count(text)

    def tokeniser_json(self) -> str:
        """For a machine that must count tokens as this one does, without the model."""
        return self._chat.tokeniser_json()

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        alike: dict[_Asked, list[Trial]] = defaultdict(list)
        for index, request in enumerate(requests):
            asked = request.messages, request.sampler(self.info.sampler), request.schema
            alike[asked].append(Trial(index, request.seed, request.within))
        prompts = []
        for (messages, sampler, schema), trials in alike.items():
            prompt = self._prepare(messages, trials, sampler, schema)
            if isinstance(prompt, Reply):
                yield from ((trial.index, prompt) for trial in trials)
            else:
                prompts.append(prompt)
            if len(prompts) == _PROMPTS_AT_ONCE:
                yield from self._run(prompts)
                prompts = []
        if prompts:
            yield from self._run(prompts)

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        trials = [Trial(0, request.seed, request.within)]
        sampler = request.sampler(self.info.sampler)
        prompt = self._prepare(request.messages, trials, sampler, request.schema)
        if isinstance(prompt, Reply):
            yield prompt
            return
        pieces, drawn = Pieces(), list[int]()

        def ending(
            prompt: Prompt, trial: Trial, tokens: Sequence[int], guide: Guide | None
        ) -> Reply | None:
            drawn[:] = tokens
            return self._ending(prompt, trial, tokens, guide)

        with self._running() as path, closing(path.run([prompt], ending)) as draws:
            for _, reply in draws:
                if reply:
                    yield from (pieces.last(reply), reply)
                elif prompt.guide:
                    yield pieces.verbatim(self._chat.verbatim(drawn))
                else:
                    yield pieces.next(self._chat.output(drawn))

    def weigh(self, choice: Choice) -> tuple[float, ...] | Reply:
        prompt = self._prepare(choice.messages, [], self.info.sampler)
        if isinstance(prompt, Reply):
            return prompt
        replies = [self._chat.encode_reply(choice.opening + each) for each in choice.options]
        options = [np.concatenate((prompt.tokens, reply)) for reply in replies]
        longest, context = max(map(len, options)), self.info.context_tokens
        if context is not None and longest > context:
            return _too_long(len(prompt.tokens), context)
        with self._running() as path:
            # It imports torch, which opening a model must not.
            from offbook.models.engine.choosing import chances_of

            return chances_of(options, path)

    def fingerprint(self) -> str:
        rounding = [self._hardware.arithmetic] if self._hardware.input_bits else []
        return digest(self._source.fingerprint(), self._chat.template, *rounding)

    def close(self) -> None:
        self._path = self._guides = None

    def _notices(self) -> Iterator[str]:
        name = self._source.name
        if not self._architecture.fast:
            yield (
                f"{name} ({self._architecture.name}) runs on the engine's plain path, one reply at "
                "a time. Llama, Gemma and Qwen models run many times faster."
            )
        if self._hardware.input_bits:
            yield (
                f"{name} runs with its weights rounded to 8 bits. That makes it another model, "
                "whose replies are kept apart from the full one's."
            )

    def _prepare(
        self,
        messages: Sequence[Message],
        trials: list[Trial],
        sampler: Sampler,
        schema: str | None = None,
    ) -> Prompt | Reply:
        """The prompt, or the reply that says why there can be none."""
        try:
            tokens = self._chat.encode(messages)
        except (TemplateError, ValueError) as cause:
            problem = f"The chat template refused these messages: {first_line(cause)}."
            return Reply("", "error", problem=problem)
        guide = None if schema is None else self._guide(schema)
        if isinstance(guide, Reply):
            return guide
        if guide:
            tokens = np.concatenate((tokens, self._chat.no_reasoning()))
        limit, context = sampler.max_tokens, self.info.context_tokens
        if context is None:
            return Prompt(tokens, trials, limit, sampler, guide)
        if len(tokens) >= context:
            return _too_long(len(tokens), context)
        return Prompt(tokens, trials, min(limit, context - len(tokens)), sampler, guide)

    def _guide(self, schema: str) -> Guide | Reply:
        try:
            if self._guides is None:
                self._guides = Guides(self._chat.tokeniser_json(), self._stop_tokens)
            guide = self._guides.start(schema)
        except ValueError as cause:
            return _off_schema(first_line(cause))
        return _off_schema(guide.problem) if guide.problem else guide

    def _run(self, prompts: list[Prompt]) -> Generator[tuple[int, Reply], None, None]:
        with self._running() as path, closing(path.run(prompts, self._ending)) as draws:
            began = time.monotonic()
            for index, reply in draws:
                if reply:
                    yield index, replace(reply, seconds=time.monotonic() - began)

    @contextmanager
    def _running(self) -> Iterator[Path]:
        if self._path is None:
            from offbook.models.engine.loading import load_path

            self._path = load_path(
                self._source, self._hardware, self.info.sampler, fast=self._architecture.fast
            )
        try:
            yield self._path
        except (RuntimeError, MemoryError, IndexError) as cause:  # All that torch raises.
            raise ModelError(
                f"{self.info.name} failed on the {self._hardware.device} device "
                f"({first_line(cause)}). If memory ran out, choose a smaller model or context."
            ) from cause

    def _ending(
        self, prompt: Prompt, trial: Trial, tokens: Sequence[int], guide: Guide | None
    ) -> Reply | None:
        if guide and guide.problem:
            return _off_schema(guide.problem)
        said = tokens[:-1] if tokens[-1] in self._stop_tokens else tokens
        stopped = len(said) < len(tokens) or bool(guide and guide.ended)
        full = len(tokens) >= prompt.reply_limit
        if not stopped and not full and trial.within is None:
            return None
        text, reasoning = (self._chat.verbatim(said), "") if guide else self._chat.decode(said)
        finish: Finish
        if stopped:
            finish = "stop"
        elif trial.within is not None and count_words(text) > trial.within:
            finish = "within"
        elif full:
            finish = "length"
        else:
            return None
        return Reply(
            text, finish, reasoning, prompt_tokens=len(prompt.tokens), reply_tokens=len(tokens)
        )


def _off_schema(why: str) -> Reply:
    return Reply("", "error", problem=f"The reply cannot be held to its JSON schema: {why}.")


def _too_long(tokens: int, context: int) -> Reply:
    problem = (
        f"The prompt has {tokens:,} tokens, which leaves no room for a reply in a "
        f"context of {context:,}."
    )
    return Reply("", "error", problem=problem, prompt_tokens=tokens)
