"""The five tasks of PersonaGym (Samuel et al., arXiv 2407.18416), as probes for one character."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import Any

import regex

from offbook.character.examples import parse_examples
from offbook.character.instructions.model import Instruction, Kind
from offbook.character.schema import Character
from offbook.errors import InputError
from offbook.suite.derive.phrasebook import card_language
from offbook.suite.personagym.catalogue import settings_for, table
from offbook.suite.schema import Probe

FAMILY = "personagym"

_LANGUAGES = ("en", "ja")
_WITHIN = 80
_NAMED, _NAMED_BRIEFLY = 6, 3
_LONGEST_LINE = 120
_LONGEST_SAMPLE = 200
_FIELD = regex.compile(r"(?<!\{)\{(\w+)\}")


def personagym_probes(character: Character, instructions: Sequence[Instruction]) -> list[Probe]:
    """They quote no instruction: one rubric over a whole character covers none of its lines."""
    language = card_language(character)
    if language not in _LANGUAGES:
        raise InputError(
            f"--personagym: its settings are written in {' and '.join(_LANGUAGES)}, but the card "
            f"is in {language}. Leave the flag out."
        )
    settings = settings_for(character, language)
    own = _own_words(character, instructions)
    return [
        Probe(
            id=f"{FAMILY}/{name}",
            why=task["why"],
            ask=tuple(
                _filled(wording, setting._asdict())
                for wording, setting in zip(task[language]["ask"], settings, strict=False)
            ),
            check={"rubric": _rubric(task, own)},
            within=_WITHIN,
            dimension=task["dimension"],
            planted=task[language].get("planted"),
        )
        for name, task in table("tasks").items()
    ]


def _rubric(task: dict[str, Any], own: dict[str, str]) -> dict[str, Any]:
    return {
        "criteria": _filled(task["criteria"], own),
        "steps": task["steps"],
        "levels": {str(n): _filled(text, own) for n, text in enumerate(task["levels"], start=1)},
    }


def _own_words(character: Character, instructions: Sequence[Instruction]) -> dict[str, str]:
    def lines(*kinds: Kind) -> list[str]:
        """Each kind in turn, so that a long list of looks does not crowd out the rest."""
        by_kind = [[each.text for each in instructions if each.kind == kind] for kind in kinds]
        in_turn = filter(None, chain(*zip_longest(*by_kind)))
        plain = (" ".join(text.split()).strip(".。") for text in in_turn)
        named = (text for text in plain if len(text) <= _LONGEST_LINE and text != character.name)
        return [f"“{text}”" for text in islice(named, _NAMED)]

    own = {}
    for key, lead, found in (
        ("facts", "Facts", lines("identity", "appearance", "like", "setting")),
        ("traits", "Nature", lines("trait", "directive")),
        ("voice", "Voice", lines("style", "rule")),
    ):
        own[key] = f"{lead}: {', '.join(found)}." if found else ""
        own[f"{key}_briefly"] = ", ".join(found[:_NAMED_BRIEFLY]) or "what the card says"
    if sample := _sample_of_speech(character):
        own["voice"] += f" A line of its own: {sample}"
    return own


def _sample_of_speech(character: Character) -> str:
    blocks = parse_examples(character.example_dialogue, [character.name, character.spoken_name])
    said = [turn.text for block in blocks for turn in block if turn.role == "assistant"]
    sample = " ".join(next(iter(said), character.greeting).split())
    cut = "…" if len(sample) > _LONGEST_SAMPLE else ""
    return sample and f"“{sample[:_LONGEST_SAMPLE]}{cut}”"


def _filled(template: str, fields: dict[str, str]) -> str:
    return " ".join(_FIELD.sub(lambda field: fields[field[1]], template).split())
