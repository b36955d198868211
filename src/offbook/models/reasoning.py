"""Parting a model's reasoning from its reply."""

import regex

_TAG = r"think|thinking|reasoning"
_BLOCK = regex.compile(rf"<({_TAG})>(.*?)(?:</\1>|\Z)", regex.DOTALL | regex.IGNORECASE)
# Some templates open the block in the prompt, so only its end is in the output.
_LONE_END = regex.compile(rf"</(?:{_TAG})>", regex.IGNORECASE)


def split_reasoning(output: str) -> tuple[str, str]:
    """(reply, reasoning). A block that never closes is all reasoning."""
    thoughts = [block[2] for block in _BLOCK.finditer(output)]
    *opened_in_prompt, reply = _LONE_END.split(_BLOCK.sub("", output))
    return reply.strip(), "\n".join(part.strip() for part in opened_in_prompt + thoughts).strip()
