"""Profiling the target, and making personas from the profile. No reviewer's output is read."""

from collections.abc import Collection, Sequence
from itertools import zip_longest

import regex

from offbook.hashing import seed_from
from offbook.panel import prompts
from offbook.panel.containers import Member
from offbook.panel.forms import Form, Several, Text, fill
from offbook.panel.persona import Grounding, Lifecycle, Logic, Persona
from offbook.panel.results import Profile
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part, split
from offbook.panel.target import Source, Target
from offbook.panel.work import Work, together
from offbook.phrases import one_line
from offbook.text import free_name

TASK_TOKENS = 200

_SYSTEM = f"You choose reviewers for a text. {prompts.DATA_RULE}"
_LINE_CHARS = 120
_LOGIC_LINES = 2
_NAME_WORDS = 3
_PERSONA: Form = {"faults": Several(Text("a kind of fault", _LINE_CHARS), _LOGIC_LINES, least=1)}


def parts_to_profile(target: Target, seat: Seat) -> list[Part]:
    return split(target.sources, seat.prompt_tokens - TASK_TOKENS, seat.model.count_tokens)


def profile_of(parts: Sequence[Part], seat: Seat, most: int, seed: int) -> Work[Profile | None]:
    """None if no answer was usable."""
    form: Form = {
        "about": Text("what it is and whom it is for, in one line", _LINE_CHARS),
        "kinds_of_people": Several(Text("A kind of person who ...", _LINE_CHARS), most, least=1),
    }
    task = (
        f"Say what this is. Then name up to {most} different kinds of real people who might use "
        "it, and be let down or harmed by it."
    )
    answers = yield from together(
        fill(
            seat,
            form,
            system=_SYSTEM,
            user=prompts.joined(prompts.reading(part), task),
            seed=seed_from(seed, "profile"),
        )
        for part in parts
    )
    if not (said := [each.fields for each in answers if each.fields]):
        return None
    # Each part's first choice goes before any part's second.
    in_turn = (
        who for row in zip_longest(*(each["kinds_of_people"] for each in said)) for who in row
    )
    outsiders = dict.fromkeys(_short_line(who) for who in in_turn if who)
    return Profile(about=_short_line(said[0]["about"]), outsiders=tuple(outsiders)[:most])


def synthesize(profile: Profile, outsider: str, seat: Seat, seed: int) -> Work[Member | None]:
    shown = [Source("The text", profile.about), Source("The reviewer", outsider)]
    answer = yield from fill(
        seat,
        _PERSONA,
        system=_SYSTEM,
        user=prompts.joined(
            prompts.fenced("profile", shown),
            "What faults would this reviewer look for in the text?",
        ),
        seed=seed_from(seed, "persona"),
    )
    if not (answer.fields and (lines := answer.fields["faults"])):
        return None
    return _member(outsider, lines)


def longest_member(target: Target, seat: Seat) -> Member:
    """For a plan. It may be written in the target's script, which can cost far more tokens."""
    own = _short_line(max((each.text for each in target.sources), key=len))
    lines = (_short_line(f"{words} " * 2 * _LINE_CHARS) for words in ("word", own))
    line = max(lines, key=seat.model.count_tokens)
    return _member(line, [line] * _LOGIC_LINES)


def _member(outsider: str, lines: Sequence[str]) -> Member:
    persona = Persona(
        name=name_for(outsider),
        lens=outsider,
        logic=Logic(presses_on=tuple(map(_short_line, lines[:_LOGIC_LINES]))),
        grounding=Grounding(),
        output="review",
        tier="floor-local",
        lifecycle=Lifecycle(stage="synthesized"),
    )
    return Member(persona, "synthesized")


def name_for(outsider: str) -> str:
    words = regex.findall(r"[\p{L}\p{Nd}]+", outsider.lower())
    kept = [word for word in words if word not in ("a", "an", "the", "who", "of", "and", "is")]
    return "-".join(kept[:_NAME_WORDS])[:40] or "outsider"


def with_free_name(member: Member, taken: Collection[str]) -> Member:
    name = free_name(member.persona.name, taken)
    return Member(member.persona.model_copy(update={"name": name}), member.origin)


def _short_line(text: str) -> str:
    """The target may have had a hand in it, and it will stand in a system message."""
    return one_line(text)[: 2 * _LINE_CHARS]
