"""Which of a card's approvals is its baseline."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from offbook.approvals.files import read_approvals
from offbook.approvals.places import home_of
from offbook.approvals.record import Approval
from offbook.approvals.scope import approved_app, differences, in_slot, version_differences
from offbook.character.identity import card_hash
from offbook.character.schema import Character
from offbook.config.baseline_jobs import behaving_as
from offbook.config.baselines import Baseline, from_approval
from offbook.config.options import GateOptions
from offbook.errors import BaselineError
from offbook.gate.results import Origin
from offbook.models.pack import ModelPack
from offbook.prompt.apps import AppProfile
from offbook.run.identity import as_prompted


class Approved:
    """A card's approvals on one model pack and in one app. They are read only if needed."""

    def __init__(self, card_path: Path, pack: ModelPack, app: AppProfile) -> None:
        self._card_path, self._pack, self._app = card_path, pack, app
        self._where = f"on {pack.label} in the {app.name} app"

    def with_files(self, options: GateOptions) -> GateOptions:
        """With the lorebook and the suite that the last one named, unless others are given."""
        if not self._here:
            return options
        folder, last = home_of(self._card_path), self._here[-1].record
        lore, suite = (
            folder / name if name and self._may_read(folder / name) else None
            for name in (last.lorebook, last.suite_file)
        )
        return options | {
            "lore": options.get("lore") or lore,
            "suite": options.get("suite") or suite,
        }

    def _may_read(self, path: Path) -> bool:
        """A cartridge brings its approvals with it, and may be a stranger's."""
        card = self._card_path
        return path.is_file() and (
            not card.is_dir() or path.resolve().is_relative_to(card.resolve())
        )

    def no_baseline(self) -> Baseline:
        return Baseline(origin=Origin(kind="none", text=f"no earlier approval {self._where}"))

    def to_gate(self, options: GateOptions) -> Baseline:
        """The latest, if it was made under today's conditions."""
        if not self._here:
            if options.get("allow_new"):
                return self.no_baseline()
            fix = (
                "Its latest was made under other conditions. To run that version under today's, "
                f"add --against {self._all[-1].path}; or approve this one with `offbook approve`."
                if self._all
                else "Name a baseline, as in --against main or --against OLD-CARD; or record one "
                "with `offbook approve`."
            )
            raise BaselineError(
                f"{self._card_path}: it has no approval {self._where}, so there is nothing to "
                f"compare it with. {fix}"
            )
        latest = self._here[-1]
        if changed := "; ".join(differences(latest, self._pack, self._app)):
            raise BaselineError(
                f"{latest.path}: this approval was made under other conditions: {changed}. To run "
                f"the approved version under today's, add --against {latest.path}; or gate the "
                "change itself with `offbook approve`."
            )
        return from_approval(latest)

    def to_approve(
        self, character: Character, margin: float, options: GateOptions
    ) -> Baseline | None:
        """The version that `character` must hold against, as it was run then, if there is one."""
        if self._here:
            last = self._to_hold_against(character, margin)
            return self._as_it_was_run(last, options) if last else None
        # A pack under a new name is still the model that an earlier version was approved on.
        setting = (self._pack.model, self._app.name)
        alike = [a for a in self._all if (a.scope.pack.model, a.scope.app_name) == setting]
        if alike and alike[-1].scope.card.hash != card_hash(character):
            return from_approval(alike[-1])
        return None

    def is_passed_over(self, named: Baseline, character: Character, margin: float) -> bool:
        """Whether `named` would spare `character` the version that it must hold against."""
        if not self._here:
            return False
        given = named.character and as_prompted(named.character)
        last = self._to_hold_against(character, margin)
        if last and given == as_prompted(last.character):
            return False
        if given == as_prompted(character):
            return True
        return last is not None and named.origin.kind != "approval"

    @cached_property
    def _all(self) -> tuple[Approval, ...]:
        return read_approvals(self._card_path)

    @cached_property
    def _here(self) -> tuple[Approval, ...]:
        return in_slot(self._all, self._pack, self._app)

    def _to_hold_against(self, character: Character, margin: float) -> Approval | None:
        today = card_hash(character)
        # Compared with itself a card always holds, which would turn a lesser approval into a pass.
        others = [
            a
            for a in self._here
            if not (a.scope.card.hash == today and (a.overridden or a.scope.gate.margin > margin))
        ]
        # Drops that a looser profile let through must not slip into this one.
        earlier = [a for a in others if a.scope.gate.margin <= margin] or others
        return earlier[-1] if earlier else None

    def _as_it_was_run(self, last: Approval, options: GateOptions) -> Baseline:
        baseline, pack, then = from_approval(last), self._pack, last.scope.pack
        if not (changed := "; ".join(differences(last, pack, self._app))):
            return baseline
        weights_changed = (then.model, then.quantisation) != (pack.model, pack.quantisation)
        out_of_reach = weights_changed and not then.model.startswith("hf:")
        if any(version_differences(last)) or (out_of_reach and not options.get("against_model")):
            if options.get("allow_new"):
                why = f"since the last approval, {changed}"
                return Baseline(origin=Origin(kind="none", text=why))
            raise BaselineError(
                f"{last.path}: this approval was made under other conditions, which cannot be run "
                f"from here: {changed}. Name the old model with --against-model, or add "
                "--allow-new to approve with no baseline."
            )
        return replace(
            baseline,
            pack=None if options.get("against_model") else behaving_as(then, pack),
            app=None if options.get("against_app") else approved_app(last),
            notices=(f"Since the last approval, {changed}. The baseline runs as it was approved.",),
        )
