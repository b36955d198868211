"""Saying what a file is, when it is not a card."""

import json
from typing import Any

from offbook.character.document import quoted

_CARDS = "Give a card (JSON, YAML, PNG, CHARX or BYAF), or a system prompt in a .txt or .md file."
_CHAT_LOG = "this is a chat log, not a card. Give the character's card instead."


def is_lorebook(value: Any) -> bool:
    return isinstance(value, dict) and (value.get("spec") == "lorebook_v3" or "entries" in value)


def chat_log_refusal(text: str) -> str | None:
    """Chat logs are JSON Lines, so only their first line parses."""
    first, _, rest = text.lstrip().partition("\n")
    try:
        return _CHAT_LOG if rest.strip() and _is_chat(json.loads(first)) else None
    except (ValueError, RecursionError):
        return None


def refusal(value: Any) -> str:
    """Why a parsed file is not a card, and what to do."""
    if is_lorebook(value):
        return (
            "this is a lorebook (world info), not a card. "
            "Give a card, and add this file to it with --lore."
        )
    if _is_chat(value) or (isinstance(value, list) and value and _is_chat(value[0])):
        return _CHAT_LOG
    if isinstance(value, list):
        return f"this is a list, not a card. A file holds one character. {_CARDS}"
    if not isinstance(value, dict) or not value:
        return f"this is not a card: it has no fields. {_CARDS}"
    if "probes" in value and value.keys() & {"title", "about", "dimension", "floor"}:
        return "this is a scenario, not a card. Name it NAME.scenario.yaml, and it is passed over."
    if "probes" in value:
        return "this is a suite, not a card. Give the card, and name this file with --suite."
    fields = ", ".join(quoted(key) for key in list(value)[:4]) + (", ..." if len(value) > 4 else "")
    return (
        f"this is not a card in any known format (its fields are {fields}). "
        "Offbook's own card needs at least name and personaPrompt."
    )


def unknown_kind_refusal() -> str:
    return f"this is not a kind of file that holds a card. {_CARDS}"


def _is_chat(value: Any) -> bool:
    marks = {"chat_metadata", "user_name", "mes", "messages"}
    return isinstance(value, dict) and bool(
        value.keys() & marks or value.keys() >= {"role", "content"}
    )
