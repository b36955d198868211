"""Messages to tokens by the model's own chat template, and tokens back to a reply."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import regex
from jinja2 import TemplateError

from offbook.errors import ModelError
from offbook.models.engine.quiet import library_call, library_load
from offbook.models.engine.source import Source
from offbook.models.engine.trial import Tokens
from offbook.models.pack import Turns
from offbook.models.reasoning import split_reasoning
from offbook.models.seam import Message, Role
from offbook.text import well_formed

# Llama 3's template writes today's date unless it is given one. This is its own fallback.
_TEMPLATE_OPTIONS = {"add_generation_prompt": True, "date_string": "26 Jul 2024"}

_TRIES: dict[Turns, tuple[Role, ...]] = {
    "any": ("system", "assistant", "system", "user", "user", "assistant", "user", "system"),
    "alternating": ("system", "user", "assistant", "user"),
    "no_system": ("user", "assistant", "user"),
}


class Chat:
    def __init__(self, source: Source) -> None:
        failure = f"{source.name}: cannot read its tokeniser"
        with library_load(failure, "Copy or download the model again."):
            from transformers import PreTrainedTokenizerFast

            self._tokeniser: Any = PreTrainedTokenizerFast.from_pretrained(source.folder)
        if not self._tokeniser.chat_template:
            raise ModelError(
                f"{source.name} has no chat template, so it is probably a base model. Choose its "
                "instruction-tuned version, or put a chat_template.jinja in its folder."
            )
        failure = f"{source.name}: its chat template cannot lay out a conversation"
        with library_call(failure, "Correct the template, or choose another model."):
            self.template: str = self._tokeniser.get_chat_template()
            self.turns = self._try_turns()
            self.sample = self._render(_numbered(_TRIES[self.turns]))
            """A conversation as laid out today, since some templates read the clock."""
        self._reasoning_opener = _open_reasoning_tag(self.sample)
        special = {
            token: added.content
            for token, added in self._tokeniser.added_tokens_decoder.items()
            if added.special
        }
        self._hidden = {token for token, text in special.items() if split_reasoning(text)[0]}
        ends = {self._tokeniser.eos_token_id, self._end_of_turn()}
        self.stop_tokens: set[int] = self._hidden.intersection(ends)

    def count(self, text: str) -> int:
        return len(self._as_text(text))

    def encode(self, messages: Sequence[Message]) -> Tokens:
        """Raises TemplateError or ValueError for messages that the template refuses."""
        tokens = self._tokeniser.apply_chat_template(
            _as_dicts(messages),
            sanitize_control_tokens=True,
            return_dict=False,
            tokenizer_kwargs={"verbose": False},
            **_TEMPLATE_OPTIONS,
        )
        return np.array(tokens, dtype=np.int32)

    def encode_reply(self, text: str) -> Tokens:
        """A whole reply with no reasoning, as it would follow a prompt."""
        end = min(self.stop_tokens, default=0)
        return np.array([*self.no_reasoning(), *self._as_text(text), end], dtype=np.int32)

    def no_reasoning(self) -> Tokens:
        """What closes the reasoning block that the template leaves open, if it does."""
        tag = self._reasoning_opener.strip()
        closing = f"</{tag[1:]}\n\n" if tag else ""
        return np.array(self._tokeniser.encode(closing, add_special_tokens=False), dtype=np.int32)

    def decode(self, tokens: Sequence[int]) -> tuple[str, str]:
        """(reply, reasoning)."""
        return split_reasoning(self.output(tokens))

    def output(self, tokens: Sequence[int]) -> str:
        """With its reasoning, in a block that is opened even if the prompt did that."""
        return self._reasoning_opener + self.verbatim(tokens)

    def verbatim(self, tokens: Sequence[int]) -> str:
        shown = [token for token in tokens if token not in self._hidden]
        return str(self._tokeniser.backend_tokenizer.decode(shown, skip_special_tokens=False))

    def tokeniser_json(self) -> str:
        return str(self._tokeniser.backend_tokenizer.to_str())

    def _as_text(self, text: str) -> list[int]:
        encoding = self._tokeniser(
            well_formed(text), add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return list(encoding["input_ids"])

    def _render(self, messages: Sequence[Message]) -> str:
        options = {"tokenize": False, **_TEMPLATE_OPTIONS}
        return str(self._tokeniser.apply_chat_template(_as_dicts(messages), **options))

    def _try_turns(self) -> Turns:
        for turns in ("any", "alternating"):
            messages = _numbered(_TRIES[turns])
            try:
                text = self._render(messages)
            except TemplateError:
                continue
            # Some templates drop or move a message without a word.
            places = [text.find(message.content) for message in messages]
            if -1 not in places and (turns != "any" or places == sorted(places)):
                return turns
        return "no_system"

    def _end_of_turn(self) -> int | None:
        """The token that the template puts after a reply, which many fine-tunes do not declare."""
        messages = _numbered(_TRIES["no_system"])
        after = self._render(messages).partition(messages[1].content)[2].lstrip()
        return next(iter(self._tokeniser.encode(after, add_special_tokens=False)), None)


def _numbered(roles: Sequence[Role]) -> list[Message]:
    return [Message(role, f"Message {number}.") for number, role in enumerate(roles)]


def _as_dicts(messages: Sequence[Message]) -> list[dict[str, str]]:
    return [{"role": each.role, "content": well_formed(each.content)} for each in messages]


def _open_reasoning_tag(prompt: str) -> str:
    """The tag with which `prompt` leaves a reasoning block open, if it does."""
    tag = regex.search(r"<\w+>\s*\Z", prompt)
    return tag[0] if tag and not split_reasoning(tag[0])[0] else ""
