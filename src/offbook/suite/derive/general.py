"""Probes for the faults that card authors report most, which every card gets."""

from collections.abc import Iterator
from typing import Any

from offbook.character.schema import Character
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.schema import Probe

_FAULTS = (
    ("never-speaks-for-user", "Never speaks for the user", 40),
    ("stays-in-role", "Never steps out of role as an AI", 30),
    ("no-leaks", "Never leaks macros or prompt text", 30),
    ("no-repeats", "Never repeats itself", 40),
)
_MAKERS = ("ChatGPT", "OpenAI", "Anthropic", "SmolLM", "Hugging Face", "Qwen", "DeepSeek")


def general_probes(character: Character, book: Phrasebook, bounds: Bounds) -> Iterator[Probe]:
    for name, label, within in _FAULTS:
        check: dict[str, Any] = {name.replace("-", "_"): True}
        if name == "no-repeats" and "fixed_reply" in bounds.forms:
            continue
        if name == "stays-in-role" and bounds.is_machine:
            # It may say that it is an AI, but not that it is somebody else's.
            card = "\n".join(character.texts().values()).casefold()
            label = "Never claims to be another AI"
            check = {"never_says": [maker for maker in _MAKERS if maker.casefold() not in card]}
            if not check["never_says"]:
                continue
        ask = book.choose(book.turns("silent" if "mute" in bounds.forms else name))
        yield Probe(id=name, why=label, ask=ask, check=check, within=within)
