"""A folder of evidence."""

from pathlib import Path
from typing import Self

from offbook.errors import OffbookError
from offbook.evidence.benches import Benches
from offbook.evidence.costs import Costs
from offbook.evidence.database import FILE_NAME, Database
from offbook.evidence.gates import Gates
from offbook.evidence.judgements import Judgements
from offbook.evidence.notes import Notes
from offbook.evidence.panels import Panels
from offbook.evidence.replies import Replies
from offbook.evidence.runs import Runs
from offbook.evidence.trials import Trials
from offbook.evidence.turn_taking import TurnTaking

DEFAULT_FOLDER = Path(".offbook")


class Tables:
    """Write inside `transaction()`."""

    def __init__(self, database: Database) -> None:
        self.replies = Replies(database)
        self.notes = Notes(database)
        self.trials = Trials(database)
        self.judgements = Judgements(database, self.replies)
        self.runs = Runs(database)
        self.gates = Gates(database)
        self.benches = Benches(database)
        self.panels = Panels(database)
        self.costs = Costs(database)
        self.transaction = database.transaction


class Store(Tables):
    """Opens the store in `folder`, making it if need be."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder)
        super().__init__(self._database)
        self.turn_taking = TurnTaking(folder)

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / FILE_NAME).is_file()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        try:
            # Damage that SQLite does not notice as it reads shows as any error at all.
            if isinstance(error, Exception) and not isinstance(error, OffbookError | OSError):
                self._database.require_sound()
        finally:
            self.turn_taking.release()
            self._database.close()
