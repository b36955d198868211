"""The judges of a job."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from offbook.character.schema import Character
from offbook.checks.building import is_judged
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.shelf import Shelf
from offbook.checks.calibration.trust import Trust
from offbook.checks.judges.roster import Judges
from offbook.checks.language import language_of
from offbook.evidence.keeping import Keep
from offbook.evidence.store import Tables
from offbook.logs.sending import require_private
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.spending import Purse
from offbook.suite.derive.phrasebook import card_language
from offbook.suite.schema import Probe


@dataclass(frozen=True, slots=True, kw_only=True)
class Judging:
    """What a command's options say of judges."""

    pack: ModelPack | None = None
    """The judge of rubrics."""
    calibrations: Path | None = None

    def open(
        self,
        store: Tables | None,
        purse: Purse | None = None,
        *,
        keep: Keep = "all",
        retry_errors: bool = False,
    ) -> Judges:
        if purse and self.pack:
            purse.require_prices(self.pack)
        return Judges(
            model=partial(open_model, self.pack, purse) if self.pack else None,
            shelf=Shelf(self.calibrations),
            store=store,
            keep=keep,
            retry_errors=retry_errors,
        )

    def require_private_for(self, labels: Iterable[Label], *, allowed: bool) -> None:
        """A label from a replayed run holds part of a log."""
        if self.pack and any(label.replayed and "rubric" in label.check for label in labels):
            require_private([self.pack], allowed=allowed)


def trust_in(probe: Probe, character: Character, judges: Judges) -> Trust | None:
    """None for a mechanical check."""
    if not is_judged(probe.check):
        return None
    return judges.trust(probe.check, language_judged(probe, character))


def language_judged(probe: Probe, character: Character) -> str:
    """The one that its replies should be in, which is what a calibration must match."""
    usual = card_language(character)
    asked = language_of("\n".join((*probe.setup, *probe.ask)), expecting=usual)
    return str(probe.check.get("language") or asked or usual)
