"""One labelled reply, and the row that a file holds for it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from offbook.checks.judges.seam import JUDGED_KEYS, JudgeKind
from offbook.hashing import digest
from offbook.models.seam import Message

VERSION = 1

OPTIONAL = (
    *("chance", "language", "card", "name", "user", "within", "group", "version"),
    *("cut_off", "draw", "queued", "replayed"),
)


class Draw(NamedTuple):
    """Where `review` drew a reply: from `size` of the `total` replies of a pool."""

    pool: str
    stratum: str
    size: int
    total: int

    def __str__(self) -> str:
        return "-".join(map(str, self))


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    id: str
    messages: tuple[Message, ...]
    reply: str
    check: dict[str, Any]
    passed: bool | None
    """None if it was skipped, or is still to be labelled."""
    chance: float | None = None
    language: str | None = None
    card: str = ""
    name: str = ""
    user: str = ""
    within: int | None = None
    cut_off: bool = False
    """Whether the reply went on past this text."""
    group: str = ""
    draw: Draw | None = None
    queued: str = ""
    """Why a gate picked it for a person. It is then no random sample."""
    replayed: bool = False
    """Whether it is from a run on real chats, which are private."""
    place: str = ""
    """Its file and line."""
    source: str = ""
    """Its file's name."""

    @property
    def content(self) -> str:
        """A hash of all that a check can read."""
        turns = [(message.role, message.content) for message in self.messages]
        scene = (self.card, self.name, self.user, self.within, self.cut_off)
        return digest(self.check, turns, self.reply, scene)

    @property
    def reviewed(self) -> bool:
        return bool(self.draw or self.queued)

    @property
    def judged_kind(self) -> JudgeKind | None:
        """Set if the label is about one judged key alone, and so can calibrate its judge."""
        return next((kind for kind in JUDGED_KEYS if self.check.keys() == {kind}), None)

    def fields(self) -> dict[str, Any]:
        """As a row of a file."""
        optional = {key: getattr(self, key) for key in OPTIONAL if key != "version"}
        return {
            "id": self.id,
            "passed": self.passed,
            "check": self.check,
            "reply": self.reply,
            "messages": [{"role": each.role, "content": each.content} for each in self.messages],
            **{key: value for key, value in optional.items() if value},
            **({"draw": str(self.draw)} if self.draw else {}),
            "version": VERSION,
        }
