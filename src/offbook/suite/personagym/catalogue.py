"""Choosing settings that suit a character, by the words of its card."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import regex

from offbook.character.schema import Character

_USUAL_WORLD = "modern"
# One stray word must not move a character, but being called an elf or a cat is enough.
_LEAST_SIGNS = 2
_SIGNS_OF_BEING = 3
_READ_CHARS = 20_000


class Setting(NamedTuple):
    scene: str
    trouble: str
    deed: str


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


def world_of(character: Character) -> str:
    text = _described(character)
    name = rf"\{{\{{char\}}\}}|{regex.escape(character.spoken_name)}"
    signs = {
        world: _distinct(about["words"], text)
        + _SIGNS_OF_BEING * bool(regex.search(_said_to_be(name, about["being"]), text))
        for world, about in table("settings").items()
        if world != _USUAL_WORLD
    }
    best = max(signs, key=signs.__getitem__)
    return best if signs[best] >= _LEAST_SIGNS else _USUAL_WORLD


def settings_for(character: Character, language: str) -> list[Setting]:
    """All those of its world, the best suited first."""
    text = _described(character)
    settings = table("settings")[world_of(character)]["settings"]
    ranked = sorted(settings, key=lambda each: -_distinct(rf"(?<![a-z])(?:{each['cues']})", text))
    return [Setting(*each[language]) for each in ranked]


def _described(character: Character) -> str:
    parts = (character.name, character.persona_prompt, character.personality, character.scenario)
    return "\n".join(part[:_READ_CHARS] for part in parts)


def _distinct(pattern: str, text: str) -> int:
    return len({found.lower() for found in regex.findall(pattern, text, regex.IGNORECASE)})


def _said_to_be(name: str, being: str) -> str:
    """Of the character itself: "her pet is a cat" and "she is a cat lover" are not."""
    return rf"""(?xim)
        (?: \b(?:(?:{name}|s?he|it)\s+is|you(?:\sare|['’]re)|i(?:\sam|['’]m))\s+
              (?:{name},\s)?(?:an?|the)\s
              (?:(?!(?:with|who|of|and|to|for|in|at)\b)[\w'’-]+,?\s){{0,4}}
          | (?:{name}),?\s(?:an?|the)\s(?:[\w-]+\s){{0,2}}
          | (?:species|race|occupation|role|種族|職業)\W{{1,4}} )
        (?:{being})\b(?![-'’]|\s(?:lover|owner|person|hunter|researcher|trainer|walker|to)\b)
      | (?:^|。|(?:{name}|あなた|彼女?|私)は)(?:(?![はがを])[^。\n]){{0,16}}
        (?:{being})(?:です|である|だ|。|$)"""
