"""What an approval covers, and how today's card, pack and app differ from it. No model is asked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, fields
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from offbook.approvals.record import Approval
from offbook.character.document import quoted
from offbook.character.identity import card_hash
from offbook.character.schema import SCHEMA_VERSION, Character
from offbook.errors import BaselineError, ConfigError
from offbook.models.pack import ModelPack
from offbook.prompt.apps import APPS, AppProfile
from offbook.prompt.setting import TEMPLATE_VERSION

_LONGEST_SHOWN = 60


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


def card_differences(approval: Approval, character: Character) -> Iterator[str]:
    if card_hash(character) != approval.scope.card.hash:
        then, now = (c.model_dump(by_alias=True) for c in (approval.character, character))
        names = ", ".join(name for name in now if repr(then[name]) != repr(now[name]))
        yield f"the card has changed ({names})"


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
