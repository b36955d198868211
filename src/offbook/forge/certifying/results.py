"""What certification found."""

from dataclasses import dataclass
from typing import Literal

State = Literal["passed", "undecided", "failed", "not_run"]
"""Best first."""
CheckName = Literal["names", "layers", "persona"]


@dataclass(frozen=True, slots=True)
class Query:
    passed: bool | None
    """None is unscored."""
    asked: str
    found: tuple[str, ...]
    """Lines for the log."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    check: CheckName
    state: State
    summary: str
    method: tuple[str, ...] = ()
    queries: tuple[Query, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Certificate:
    content_hash: str
    checks: tuple[Checked, ...]

    @property
    def certified(self) -> bool:
        return all(each.state == "passed" for each in self.checks)

    @property
    def searches(self) -> int:
        return sum(len(each.queries) for each in self.checks if each.check != "persona")
