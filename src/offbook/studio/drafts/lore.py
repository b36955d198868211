"""Why each lore entry is in a prompt, or is not."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from offbook.character.schema import LoreEntry
from offbook.conversation.scene import Scene
from offbook.models.seam import Message
from offbook.phrases import counted, listed, percent
from offbook.prompt.card_text import CardText
from offbook.prompt.lore.activation import LoreScan
from offbook.prompt.lore.index import lore_index
from offbook.prompt.lore.keys import Key, Word
from offbook.prompt.lore.rules import Rule
from offbook.prompt.setting import Prompt

_NEEDS = {"any": "one of", "all": "all of", "none": "none of", "not_all": "not all of"}
_KEYS_NAMED = 4


class Firing(NamedTuple):
    number: int
    entry: LoreEntry
    fires: bool
    why: str


def firings(scene: Scene, history: Sequence[Message], prompt: Prompt) -> Iterator[Firing]:
    """`prompt` is the scene's for this history, and settles which fire."""
    character, seed = scene.character, scene.seed
    if not character.lore or not (index := lore_index(character, scene.app, scene.user)):
        return
    card = CardText(
        character, history, app=scene.app, user=scene.user, greeting=scene.greeting, seed=seed
    )
    chat = [*([Message("assistant", card.greeting)] if card.greeting else []), *history]
    scan = LoreScan(
        index, chat, char=character.spoken_name, user=scene.user, greeting=scene.greeting, seed=seed
    )
    asked = history[-1].content if history and history[-1].role == "user" else ""
    # The nearest text that has a key is the one to name.
    texts = {"Your message": asked, "The greeting": card.greeting if len(history) < 2 else ""}
    keys_in = {text: index.finder.found_in(content) for text, content in texts.items()}
    fired = set(prompt.lore)
    for number, entry in enumerate(character.lore.entries):
        if not (rule := index.rules.get(number)):
            why = "A @@dont_activate line turns it off." if entry.enabled else "It is turned off."
        elif number in fired:
            why = _why(rule, scan.found_for(rule), keys_in, is_recursive=index.recursive)
        else:
            why = _why_not(rule, scan.found_for(rule), asked)
        yield Firing(number, entry, number in fired, why)


def _why(
    rule: Rule, found: frozenset[Key], keys_in: dict[str, frozenset[Key]], *, is_recursive: bool
) -> str:
    if rule.always:
        return "It is always on."
    if rule.matches(found):
        for text, its_keys in keys_in.items():
            if keys := rule.keys & found & its_keys:
                return f"{text} has {_named(keys)}."
        return f"A recent message, or its speaker's name, has {_named(rule.keys & found)}."
    causes = ["another entry's text has its key"] if is_recursive else []
    causes += ["it stays on from earlier in the chat"] if rule.sticky else []
    return f"{', or '.join(causes).capitalize()}."


def _why_not(rule: Rule, found: frozenset[Key], asked: str) -> str:
    if not rule.content.strip():
        return "It has no text."
    if rule.only_by_recursion:
        return "Only another entry's text can bring it in."
    if not rule.always and rule.keys.isdisjoint(found):
        return _no_key(rule, asked)
    if not rule.matches(found):
        needs = (f"{_NEEDS[logic]} {_named(keys)}" for logic, keys in rule.conditions)
        return f"The chat has {_named(rule.keys & found)}, but it must also have {listed(needs)}."
    is_timed = rule.cooldown or rule.after_messages or rule.after_replies or rule.every_replies > 1
    causes = [
        *([f"it has only a {percent(rule.probability)} chance"] if rule.probability < 1 else []),
        *(["it waits for another point in the chat"] if is_timed else []),
        *(["it is for one greeting only"] if rule.greeting is not None else []),
        *(["another entry of its group won"] if rule.groups else []),
    ]
    if not causes:
        return "It is called for, but there is no room for it."
    return f"It is called for, but {', or '.join(causes)}, or there is no room."


def _no_key(rule: Rule, asked: str) -> str:
    if not rule.keys:
        return "It has no keys, and is not always on."
    if not rule.scan_depth:
        return "It is set to search no messages."
    for key in sorted(key for key in rule.keys if isinstance(key, Word)):
        if key.text.casefold() in asked.casefold():
            is_case = key.case_sensitive and key.text not in asked
            how = "with other capitals" if is_case else "inside a longer word"
            return f"Your message has {_named([key])} only {how}."
    return f"No key is in the last {counted(rule.scan_depth, 'message')}."


def _named(keys: Iterable[Key]) -> str:
    names = sorted(f"“{key.text}”" if isinstance(key, Word) else f"/{key.source}/" for key in keys)
    return listed([*names[:_KEYS_NAMED], *(["more"] if names[_KEYS_NAMED:] else [])])
