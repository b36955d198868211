"""What an approval covers, and how today's card, pack and app differ from it. No model is asked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, fields
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from offbook.approvals.edits import record_edits, settings_of, title_of
from offbook.approvals.knowledge import kept_knowledge
from offbook.approvals.record import Approval
from offbook.cartridge.knowledge import Knowledge
from offbook.character.document import quoted
from offbook.character.identity import card_hash
from offbook.character.schema import SCHEMA_VERSION, Character
from offbook.character.traits import MARKERS
from offbook.errors import BaselineError, ConfigError
from offbook.models.pack import ModelPack
from offbook.prompt.apps import APPS, AppProfile
from offbook.prompt.setting import TEMPLATE_VERSION

_LONGEST_SHOWN = 60
_RECORDS_NAMED = 3


def in_slot(
    approvals: Iterable[Approval], pack: ModelPack, app: AppProfile
) -> tuple[Approval, ...]:
    """Those for this pack's label and this app's name, under any gate profile, in order."""
    slot = (pack.label, app.name)
    return tuple(a for a in approvals if (a.scope.pack.label, a.scope.app_name) == slot)


def differences(approval: Approval, pack: ModelPack, app: AppProfile) -> tuple[str, ...]:
    """Each is a clause, such as "the pack's temperature was 0.8 and is now 1.1"."""
    return (
        *pack_differences(approval, pack),
        *app_differences(approval, app),
        *version_differences(approval),
    )


def pack_differences(approval: Approval, pack: ModelPack) -> Iterator[str]:
    then = approval.scope.pack
    sizes = ("context_tokens", "turns")
    names = ("model", "quantisation", "provider", *sizes)
    stated = {name: getattr(then, name) for name in names} | asdict(then.sampler)
    used = {name: getattr(then.reported, name) for name in sizes} | asdict(then.reported.sampler)
    today = {name: getattr(pack, name) for name in names} | asdict(pack.sampler)
    # To spell out the value that was used anyway changes nothing.
    other = {name: now for name, now in today.items() if now is None or now != used.get(name)}
    return changed("the pack's", stated, other)


def app_differences(approval: Approval, app: AppProfile) -> Iterator[str]:
    try:
        then = approved_app(approval)
    except BaselineError as error:
        return iter([str(error)])
    return changed("the app's", app_settings(then), app_settings(app))


def version_differences(approval: Approval) -> Iterator[str]:
    scope = approval.scope
    then = {"prompt template": scope.template_version, "card schema": scope.schema_version}
    now = {"prompt template": TEMPLATE_VERSION, "card schema": SCHEMA_VERSION}
    return changed("the version of the", then, now)


def card_differences(
    approval: Approval, character: Character, knowledge: Knowledge | None = None
) -> Iterator[str]:
    """With a cartridge's `knowledge`, the records that differ are named."""
    if card_hash(character) == approval.scope.card.hash:
        return
    was, slotted = approval.character.cartridge, character.cartridge
    versions = (approval.character, character)
    if was and slotted:
        if was.knowledge != slotted.knowledge:
            yield f"the knowledge has changed{_edited_records(approval, knowledge)}"
        yield from changed("the cartridge's", settings_of(was), settings_of(slotted))
        old, new = (version.persona_prompt for version in versions)
        if markers := [each.id for each in MARKERS if (each.text in old) != (each.text in new)]:
            yield f"the Big Five's markers have changed ({', '.join(markers)})"
            versions = (_unmarked(versions[0]), _unmarked(versions[1]))
    elif was or slotted:
        yield f"it was approved as a {'cartridge' if was else 'card'}, and is no longer one"
    then, now = (c.model_dump(by_alias=True, exclude={"cartridge"}) for c in versions)
    if names := ", ".join(name for name in now if repr(then[name]) != repr(now[name])):
        yield f"the {'persona' if slotted else 'card'} has changed ({names})"
    elif not (was or slotted):
        yield "the card has changed"


def _unmarked(character: Character) -> Character:
    said = character.persona_prompt
    for marker in MARKERS:
        said = said.replace(marker.text, "")
    return character.model_copy(update={"persona_prompt": said.strip()})


def _edited_records(approval: Approval, knowledge: Knowledge | None) -> str:
    try:
        edits = record_edits(kept_knowledge(approval), knowledge) if knowledge else []
    except BaselineError:  # That is damage, which `status` and the gate report.
        return ""
    named = [f"{title_of(edit.records[-1])} was {edit.kind}" for edit in edits[:_RECORDS_NAMED]]
    more = [f"and {len(edits) - len(named):,} more"] if edits[_RECORDS_NAMED:] else []
    return f": {', '.join(named + more)}" if named else ""


def changed(whose: str, then: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    """A clause for each setting in `now` that differs."""
    for name, value in now.items():
        if (old := then.get(name)) == value:
            continue
        if max(len(repr(old)), len(repr(value))) > _LONGEST_SHOWN:
            yield f"{whose} {name} has changed"
        else:
            yield f"{whose} {name} was {_shown(old)} and is now {_shown(value)}"


def app_settings(app: AppProfile) -> dict[str, Any]:
    return dict(to_jsonable_python(app))


def approved_app(approval: Approval) -> AppProfile:
    """A setting that came in since takes the layout's own value, as it does in `offbook.toml`.

    Raises BaselineError, with a clause, if this release cannot follow every setting.
    """
    stored = approval.scope.app
    settings = app_settings(APPS.get(str(stored.get("layout")), APPS["plain"])) | stored
    faults = sorted(settings.keys() - {setting.name for setting in fields(AppProfile)})
    try:
        app = TypeAdapter(AppProfile).validate_python(settings)
    except ValidationError as error:
        faults.append(str(error.errors()[0]["loc"][0]))
    except ConfigError:
        faults.append("settings")
    else:
        if not faults:
            return app
    raise BaselineError(
        f"the approved app's {', '.join(faults)} can be used only by a newer Offbook"
    )


def _shown(value: object) -> str:
    if value is None:
        return "unset"
    return str(value).lower() if isinstance(value, bool) else quoted(value)
