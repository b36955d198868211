"""What `offbook panel` is to do: its target, its cast and its procedure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from offbook.cartridge.reading import read_character
from offbook.config.file import did_you_mean, read_config
from offbook.config.options import Options
from offbook.config.panels import resolve_packs, setup_of, split_tiers
from offbook.config.resolving import resolve_app, resolve_character
from offbook.errors import CardError, ConfigError, PersonaError
from offbook.files import PROSE_SUFFIXES
from offbook.panel.containers import LAST_READER, STARTERS, Member, read_cast, starter
from offbook.panel.job import PanelJob, Playing
from offbook.panel.lifecycle import find_member
from offbook.panel.results import Procedure
from offbook.panel.seats import Setup
from offbook.panel.skills.files import load_skill
from offbook.panel.target import (
    Target,
    TargetKind,
    character_target,
    is_plainly_a_character,
    text_target,
)
from offbook.prompt.setting import DEFAULT_USER


@dataclass(frozen=True, slots=True, kw_only=True)
class PanelFlags:
    """None leaves a setting to the skill or the default."""

    read_as: TargetKind | None = None
    personas: Sequence[str] = ()
    only: bool = False
    skill: str | None = None
    search_hook: str | None = None
    stance_of: str | None = None
    turns: int | None = None
    synthesize: int | None = None
    patience: int | None = None
    budget: int | None = None
    stance_check: bool | None = None


def resolve_panel(
    paths: Sequence[Path], flags: PanelFlags, given: Mapping[str, object]
) -> PanelJob:
    tiers, options = split_tiers(given)
    config = read_config(options.get("config"))
    packs = resolve_packs(tiers, config, options)
    setup = setup_of(packs, config, options)
    target = _target(paths, flags.read_as, options)
    skill = load_skill(flags.skill, setup.home) if flags.skill else None
    chosen = {name: getattr(flags, name) for name in Procedure.model_fields}
    procedure = (skill.procedure if skill else Procedure()).model_copy(
        update={name: value for name, value in chosen.items() if value is not None}
    )
    usual = _by_name([*map(starter, STARTERS), *read_cast(setup.home)])
    members = _members(flags, usual, _by_name(skill.members) if skill else usual, setup)
    playing, notices = None, list(setup.notices)
    if target.card and procedure.turns:
        playing = Playing(
            pack=packs["character"],
            app=resolve_app(config, options),
            user=options.get("user") or DEFAULT_USER,
            greeting=options.get("greeting") or 0,
        )
        if options.get("model") is None:
            notices.append(f"{playing.pack.label} plays the character. Name another with --model.")
    if skill and skill.provisional:
        notices.append(f"The skill {skill.name} is provisional.")
    return PanelJob(
        target=target,
        setup=replace(setup, notices=tuple(notices)),
        procedure=procedure,
        members=tuple(members.values()),
        left_out=tuple(each for name, each in usual.items() if name not in members),
        playing=playing,
        search_hook=flags.search_hook,
        stance_of=flags.stance_of,
        skill=skill.name if skill else None,
        fresh=options.get("fresh", False),
    )


def _target(paths: Sequence[Path], read_as: TargetKind | None, options: Options) -> Target:
    may_be_a_prompt = len(paths) == 1 and paths[0].suffix.lower() in PROSE_SUFFIXES
    is_played = is_plainly_a_character(paths) or (may_be_a_prompt and options.get("model"))
    if (read_as or ("character" if is_played else "text")) == "text":
        target = text_target(paths)
        hint = "It was read as text. If it is a system prompt to talk to, add --as character."
        return replace(target, notices=(hint,)) if may_be_a_prompt and not read_as else target
    if len(paths) > 1:
        raise ConfigError("A character is one card or cartridge. Give one, or add --as text.")
    try:
        card = read_character(paths[0])
    except CardError as error:
        if read_as or not paths[0].is_file():
            raise
        raise CardError(f"{error}\nIf it is not a card, add --as text.") from error
    return character_target(replace(card, character=resolve_character(card, options)))


def _members(
    flags: PanelFlags, usual: dict[str, Member], base: dict[str, Member], setup: Setup
) -> dict[str, Member]:
    """A persona that the user names takes the place of any that has its name."""
    named = [find_member(name, setup.home, setup.store) for name in flags.personas]
    for member in named:
        if member.persona.output != "review":
            raise PersonaError(
                f"{member.place}, slot `output`: it is {member.persona.output}, and a panel seats "
                "only personas that review. Use it with `offbook panel ask`."
            )
    names = [member.persona.name for member in named]
    if twice := next((name for name in names if [*names, LAST_READER].count(name) > 1), None):
        raise PersonaError(f"Two personas are called {twice}. Give each a `name` of its own.")
    if flags.only and not named:
        raise ConfigError(f"--only needs a --persona, such as {', '.join(usual)}.")
    members = ({} if flags.only else base) | _by_name(named)
    if flags.stance_of and flags.stance_of not in members:
        raise ConfigError(
            f"--stance-of: {flags.stance_of} is not on this panel. "
            + did_you_mean(flags.stance_of, members)
        )
    return members


def _by_name(members: Sequence[Member]) -> dict[str, Member]:
    return {each.persona.name: each for each in members if each.persona.output == "review"}
