"""Panels in the evidence."""

import json
import os
from pathlib import Path

from offbook.errors import InputError, StoreError
from offbook.evidence.keeping import Keep
from offbook.evidence.panels import StoredPanel
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.panel.privacy import only_failures
from offbook.panel.results import Panel


def save_panel(store: Store, panel: Panel, keep: Keep) -> None:
    record = None if keep == "none" else _text(panel if keep == "all" else only_failures(panel))
    # So that it is found by its target from any working folder.
    paths = [os.path.realpath(path) for path in panel.target.paths]
    with store.transaction():
        store.panels.add(
            panel.run, target_id=panel.target.id, paths=paths, keep=keep, record=record
        )


def load_panel(folder: Path | None, name: str | None) -> Panel:
    """`name` is a run's, or a target's path for its latest panel. None is the latest of all."""
    folder = folder or DEFAULT_FOLDER
    if not Store.exists(folder):
        raise _none_yet(folder)
    with Store(folder) as store:
        run = _chosen(store.panels.all(), name, folder).name
        record = store.panels.record(run)
    if record is None:
        raise InputError(
            f"{folder}: the findings of panel {run} are not stored, since `keep` was `none` when "
            "it ran or was pruned. Run it again with --keep failures."
        )
    return _parsed(record, folder)


def stored_panels(folder: Path) -> list[Panel]:
    """Oldest first, without those that were not kept."""
    if not Store.exists(folder):
        return []
    with Store(folder) as store:
        records = [store.panels.record(each.name) for each in store.panels.all()]
    return [_parsed(record, folder) for record in records if record]


def reviewed_paths(folder: Path) -> list[tuple[str, str]]:
    """Each target's id, with each real path at which a panel has read it."""
    if not Store.exists(folder):
        return []
    with Store(folder) as store:
        return [(each.target_id, path) for each in store.panels.all() for path in each.paths]


def record_of_failures(record: str, folder: Path) -> str:
    """What `keep: failures` would have stored in place of `record`."""
    whole = _parsed(record, folder)
    left = only_failures(whole)
    return record if left == whole else _text(left)


def _chosen(panels: list[StoredPanel], name: str | None, folder: Path) -> StoredPanel:
    if not panels:
        raise _none_yet(folder)
    if name is None:
        return panels[-1]
    path = os.path.realpath(name)
    matches = [each for each in panels if each.name == name]
    matches = matches or [each for each in panels if each.paths == (path,)]
    matches = matches or [each for each in panels if path in each.paths]
    if not matches:
        raise InputError(
            f"{folder}: no panel is called {name}, or reviewed a target at that path. "
            f"The latest is {panels[-1].name}."
        )
    return matches[-1]


def _none_yet(folder: Path) -> InputError:
    return InputError(
        f"{folder}: no panel is stored here. Run `offbook panel TARGET` first, "
        "or name the folder with --store."
    )


def _text(panel: Panel) -> str:
    # pydantic's own writer refuses a file name that is not UTF-8.
    return json.dumps(panel.model_dump(), separators=(",", ":"))


def _parsed(record: str, folder: Path) -> Panel:
    try:
        return Panel.model_validate(json.loads(record))
    except ValueError as error:
        raise StoreError(
            f"{folder}: a panel's record is damaged, or a newer Offbook wrote it. "
            "Upgrade Offbook, or choose another --store."
        ) from error
