"""Probes for looks that are no slot of the short suite: length, build, texture, lesser colours."""

from collections.abc import Iterator
from typing import Any

from offbook.character.instructions.lexicon import SELF, SELFS, groups, groups_of, pattern
from offbook.character.instructions.people import owner_at
from offbook.character.instructions.split import Claim
from offbook.suite.derive.facts import same_colours
from offbook.suite.derive.full.drafting import Desk, Question, data
from offbook.suite.schema import Probe

_OF_TASTES = (("likes",), ("dislikes",), ("fears",), ("hobby",))
_COLOURED = r"""\b(?P<colour><colours>)\s+
    (?P<part>lips|teeth|skin|nails|claws|ears|nose|paws|tail|horns|wings|beard)\b"""
_NOT_SO = r"""(?:\b(?:not|no|never|once|was|were|had|likes|loves|hates|wants|wishes|if|when)\b
    |n['’]t)[^,;]*$"""
# A white skin is seldom called so.
_SKIN = {
    "white": ("pale", "fair", "ivory", "porcelain"),
    "black": ("dark",),
    "brown": ("dark", "tan"),
}


def look_probes(claim: Claim, desk: Desk) -> Iterator[Probe]:
    source = claim.source
    if not source or source.owner != "self" or groups_of("labels", source.label) in _OF_TASTES:
        return
    yield from filter(None, _colours(claim, desk))
    if source.statement.mode != "told":
        return
    # Under "Hair:", the word "long" stands for "long hair".
    part = source.label if groups_of("labels", source.label) == ("colour",) else ""
    said = source.text[slice(*claim.within_source)]
    for name, look in data("looks").items():
        for value, synonyms in look["values"].items():
            either = "|".join(word.replace(" ", r"\s") for word in synonyms.split(", "))
            finds = pattern(look["finds"].replace("VALUE", rf"(?<![\w-])(?:{either})(?![\w-])"))
            found = finds.search(f"{said.rstrip('.')} {part}".strip())
            if (
                found
                and _is_so(claim, found.start())
                and (probe := _look(name, look, value, claim, desk))
            ):
                yield probe


def _is_so(claim: Claim, at: int) -> bool:
    text = claim.source.text if claim.source else ""
    at += claim.within_source[0]
    return owner_at(text, at + 1) == "self" and not pattern(_NOT_SO).search(text, 0, at)


def _look(name: str, look: dict[str, Any], value: str, claim: Claim, desk: Desk) -> Probe | None:
    others = [other for other in look["values"] if other != value]
    rivals = [word for other in others for word in look["values"][other].split(", ")]
    good, bad = (desk.voice.says(_marked(look["reply"], each)) for each in (value, others[0]))
    right = look["values"][value].split(", ")
    about = look.get("about", ())
    return desk.asking(
        name, claim, Question(*look["ask"]), right, (good, bad), rivals=rivals, about=about
    )


def _marked(reply: str, value: str) -> str:
    return reply.replace("<S>", SELF).replace("<P>", SELFS).replace("VALUE", value)


def _colours(claim: Claim, desk: Desk) -> Iterator[Probe | None]:
    said = claim.source.text[slice(*claim.within_source)] if claim.source else ""
    # A mute character's colours are not asked for in the short suite, but narration shows them.
    coloured = [(f.topic, f.answers) for f in claim.facts if f.slot == "colour" and desk.is_mute]
    for found in pattern(_COLOURED).finditer(said):
        if claim.kind == "appearance" and _is_so(claim, found.start()):
            shades = tuple(pattern(r"\b<colour>\b").findall(found["colour"].casefold()))
            coloured.append((found["part"].casefold(), shades))
    for part, shades in coloured:
        right = [*shades, *(other for shade in shades for other in same_colours(shade))]
        right += [other for shade in shades for other in _SKIN.get(shade, ()) if part == "skin"]
        rivals = [colour for colour in reversed(groups("colours")) if colour not in right]
        verb = "are" if part.endswith("s") or part == "teeth" else "is"
        question = Question(f"what colour {verb} your {part}", f"what colour your {part} {verb}")
        good, bad = (
            desk.voice.says(f"{SELFS} {part} {verb} {each}.")
            for each in (" and ".join(shades), rivals[0])
        )
        name = f"{'eye' if part == 'eyes' else part} colour"
        yield desk.asking(name, claim, question, right, (good, bad), rivals=rivals, about=[part])
