"""What is valid in a card, but probably not what its author meant."""

import time
from collections.abc import Iterator

import regex

from offbook import limits
from offbook.character.document import quoted
from offbook.character.examples import parse_examples
from offbook.character.schema import Character, Lorebook, LoreEntry
from offbook.patterns import BadPatternError, compile_pattern

_SINGLE_BRACES = regex.compile(r"(?i)(?<!\{)\{(char|character|user)\}(?!\})")
_UNBALANCED = regex.compile(
    r"(?i)\{\{(?:char|user)(?:\}(?!\})|(?=[ ,.]\s?\w)(?![\w .]*\}\}))"
    r"|(?<!\{)\{(?:char|user)\}\}"
)
_USER_LINE = regex.compile(r"(?im)^(?:\{\{user\}\}|<user>):")
_SLASHED = regex.compile(r"/(.+)/[dgimsuvy]*", regex.DOTALL)
_LIST = regex.compile(r", |[，、]")
_NUMERIC_SETTINGS = (
    *("position", "depth", "role", "selectiveLogic", "probability", "scan_depth"),
    *("group_weight", "sticky", "cooldown", "delay"),
)
_KEYLESS_DECORATOR = regex.compile(r"(?m)^[ \t]*+@@@?activate\b")
_TAKE_ORIGINAL = ("systemPrompt", "postHistoryInstructions")


def card_warnings(character: Character) -> tuple[str, ...]:
    lore = _lore_warnings(character.lore) if character.lore else ()
    return (*_field_warnings(character), *_macro_warnings(character), *lore)


def _field_warnings(character: Character) -> Iterator[str]:
    texts = character.texts()
    if texts.keys() <= {"name", "greeting"}:
        yield "Nothing describes the character, so there is little to test. Write a persona."
    if "greeting" not in texts:
        yield "There is no greeting, so the user speaks first."
    if _USER_LINE.search(character.greeting):
        yield "The greeting has a line for the user, which teaches the model to speak for them."
    if character.name != character.name.strip():
        yield f"The name, {quoted(character.name)}, has space around it."
    names = (character.name, character.spoken_name)
    if "exampleDialogue" in texts and not parse_examples(character.example_dialogue, names):
        yield (
            "No line of exampleDialogue begins with {{user}}: or {{char}}:, "
            "so SillyTavern leaves it out."
        )


def _macro_warnings(character: Character) -> Iterator[str]:
    greetings = enumerate(character.alternate_greetings)
    texts = character.texts() | {f"alternateGreetings.{n}": text for n, text in greetings}
    for field, text in texts.items():
        if found := _SINGLE_BRACES.search(text) or _UNBALANCED.search(text):
            yield (
                f"{field} has {found[0]}, which the model will see as it is. "
                "Write {{char}} or {{user}}, with two braces each side."
            )
        if field not in _TAKE_ORIGINAL and "{{original}}" in text.lower():
            where = " and ".join(_TAKE_ORIGINAL)
            yield f"{field} has {{{{original}}}}, which works only in {where}."


def _lore_warnings(book: Lorebook) -> Iterator[str]:
    if book.scan_depth == 0 and any(entry.keys for entry in book.entries):
        yield "The lorebook's scanDepth is 0, so no message is searched for its keys."
    give_up = time.thread_time() + limits.LORE_PATTERN_SECONDS
    for number, entry in enumerate(book.entries):
        if not entry.enabled:
            continue
        title = entry.name or entry.comment
        label = f"lore.{number} ({quoted(title)})" if title else f"lore.{number}"
        if fault := _entry_fault(entry):
            yield f"{label} {fault}."
        for key, source in _patterns(entry):
            try:
                compile_pattern(source)
            except BadPatternError as error:
                yield f"{label} has the key {quoted(key)}, a bad pattern: {quoted(str(error))}."
            if time.thread_time() > give_up:
                yield f"The lore's patterns are too slow to compile. Checking stopped at {label}."
                return


def _entry_fault(entry: LoreEntry) -> str | None:
    settings = entry.extensions
    if not entry.content.strip():
        return "has no content"
    if settings.get("probability") == 0 and settings.get("useProbability") is not False:
        return "can never fire: its probability is 0"
    for name in _NUMERIC_SETTINGS:
        if isinstance(settings.get(name), str) and settings[name].strip().isdecimal():
            return f"has its {name} in quotes, so that is not used. Remove them"
    if entry.constant or _KEYLESS_DECORATOR.search(entry.content):
        return None
    if not any(key.strip() for key in entry.keys):
        return "can never fire: it has no keys. Give it some, or make it constant"
    if any(key.strip() for key in entry.secondary_keys) and not entry.selective:
        return "has secondary keys, which count only if selective is true"
    lists = [key for key in entry.keys if _LIST.search(key) and not key.startswith("/")]
    if lists and not entry.use_regex:
        return f"has {quoted(lists[0])} as one key. Split it at the commas"
    return None


def _patterns(entry: LoreEntry) -> Iterator[tuple[str, str]]:
    # SillyTavern, which writes selectiveLogic, sets use_regex on plain words too.
    all_are = entry.use_regex and "selectiveLogic" not in entry.extensions
    for key in (*entry.keys, *entry.secondary_keys):
        if slashed := _SLASHED.fullmatch(key.strip()):
            yield key, slashed[1]
        elif all_are:
            yield key, key
