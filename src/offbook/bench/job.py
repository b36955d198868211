"""What one `bench run` asks for."""

from dataclasses import dataclass
from pathlib import Path

from offbook import limits
from offbook.bench.corpus.schema import Corpus, Selection
from offbook.errors import ConfigError


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    corpus: Corpus
    """Only the items of the suite."""
    suite: Selection
    repeats: int

    def __post_init__(self) -> None:
        if self.replies > limits.TRIALS:
            raise ConfigError(
                f"This run would have {self.replies:,} replies, and the limit is "
                f"{limits.TRIALS:,}. Lower --repeats."
            )

    @property
    def replies(self) -> int:
        return self.corpus.replies * self.repeats

    @property
    def free_text_units(self) -> int:
        return self.corpus.free_text_units * self.repeats


@dataclass(frozen=True, slots=True, kw_only=True)
class BenchJob:
    plan: Plan
    store: Path
    seed: int = 0
    fresh: bool = False
    retry_errors: bool = False
    resume: str | None = None
    """The run that must be continued; empty for the latest."""
