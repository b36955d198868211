"""Parting a model's reasoning from its reply."""

import regex

_TAG = r"think|thinking|reasoning"
_BLOCK = regex.compile(rf"<({_TAG})>(.*?)(?:</\1>|\Z)", regex.DOTALL | regex.IGNORECASE)
# Some templates open the block in the prompt, so only its end is in the output.
_LONE_END = regex.compile(rf"</(?:{_TAG})>", regex.IGNORECASE)
_OPENED_BY_TEMPLATE = regex.compile(
    rf"add_generation_prompt(?:(?!endif).){{0,300}}<({_TAG})>(?!.{{0,12}}</\1>)", regex.DOTALL
)
_OPENED_BY_NAME = regex.compile(r"(?<![a-z\d])(r1|qwq|thinking)(?![a-z\d])", regex.IGNORECASE)


def split_reasoning(output: str) -> tuple[str, str]:
    """(reply, reasoning). A block that never closes is all reasoning."""
    thoughts = [block[2] for block in _BLOCK.finditer(output)]
    *opened_in_prompt, reply = _LONE_END.split(_BLOCK.sub("", output))
    return reply.strip(), "\n".join(part.strip() for part in opened_in_prompt + thoughts).strip()


def parting_at_end(output: str) -> tuple[str, str]:
    """(up to the first tag that ends reasoning, and with it; the rest)."""
    end = _LONE_END.search(output)
    return (output[: end.end()], output[end.end() :]) if end else ("", output)


def unopened_ends(output: str) -> int:
    """Each one shows that all before it was reasoning."""
    return len(_LONE_END.findall(_BLOCK.sub("", output)))


def marks_reasoning(output: str) -> bool:
    return bool(_BLOCK.search(output) or _LONE_END.search(output))


def may_open_block(template: str, name: str) -> bool:
    """Whether a server's prompt may end inside a reasoning block, so that output begins in one."""
    return bool(_OPENED_BY_TEMPLATE.search(template) if template else _OPENED_BY_NAME.search(name))
