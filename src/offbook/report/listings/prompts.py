"""A prompt."""

from offbook.prompt.setting import Prompt
from offbook.report.passages import passages_json, titles


def prompt_json(prompt: Prompt) -> dict[str, object]:
    return {
        "template_version": prompt.template_version,
        "messages": [{"role": sent.role, "content": sent.content} for sent in prompt.messages],
        "tokens": prompt.tokens,
        "card_tokens": prompt.card_tokens,
        "dropped": prompt.dropped,
        "lore": prompt.lore,
        "retrieved": passages_json(prompt.retrieved),
    }


def prompt_text(prompt: Prompt) -> str:
    # Indented, so that no line of a message can pass for the start of another.
    blocks = [
        f"[{message.role}]\n" + "\n".join(f"  {line}" for line in message.content.splitlines())
        for message in prompt.messages
    ]
    facts = [
        f"About {prompt.tokens:,} tokens, {prompt.card_tokens / prompt.tokens:.0%} of them from "
        f"the card. Template version {prompt.template_version}."
    ]
    if prompt.lore:
        facts.append(f"Lore entries: {', '.join(str(number + 1) for number in prompt.lore)}.")
    if prompt.retrieved:
        facts.append(f"Retrieved: {titles(prompt.retrieved)}.")
    if prompt.dropped:
        facts.append(f"Dropped to fit: {', '.join(prompt.dropped)}.")
    return "\n\n".join([*blocks, "\n".join(facts)])
