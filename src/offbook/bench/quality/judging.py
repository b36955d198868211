"""Opening the judge that a command names, for one run or for two."""

from contextlib import closing
from dataclasses import dataclass

from offbook.bench.quality.ab import judge_pair, units_to_judge
from offbook.bench.quality.results import AbResult, RubricScores
from offbook.bench.quality.rubric import judge_run
from offbook.bench.results import BenchRun
from offbook.checks.judges.pairwise.judge import Progress
from offbook.errors import ConfigError, ModelError
from offbook.evidence.keeping import Keep
from offbook.evidence.store import Tables
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.spending import Purse
from offbook.run.judging import Judging


@dataclass(frozen=True, slots=True, kw_only=True)
class Sitting:
    judging: Judging
    purse: Purse
    keep: Keep = "all"
    retry_errors: bool = False

    def score(self, store: Tables, run: BenchRun, progress: Progress) -> RubricScores:
        self._require_pack()
        judges = self.judging.open(
            store, self.purse, keep=self.keep, retry_errors=self.retry_errors
        )
        judges.on_progress = progress
        with closing(judges):
            return judge_run(store, run, judges)

    def compare(
        self, store: Tables, first: BenchRun, second: BenchRun, progress: Progress
    ) -> AbResult:
        pack = self._require_pack()
        units_to_judge(first, second)  # Its refusal should not wait for a model to open.
        try:
            model = open_model(pack, self.purse)
        except ModelError as error:
            raise ModelError(f"The judge cannot be used. {error}") from error
        with closing(model):
            return judge_pair(
                store,
                first,
                second,
                model,
                retry_errors=self.retry_errors,
                progress=progress,
                keep=self.keep,
            )

    def _require_pack(self) -> ModelPack:
        if not self.judging.pack:
            raise ConfigError("Name a model to judge with --judge, or as `judge` in offbook.toml.")
        return self.judging.pack
