"""What answers a gate's trials: models, or builds of an app."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from offbook.checks.judges.roster import Judges
from offbook.conversation.app import App
from offbook.conversation.scene import room_of
from offbook.errors import ConfigError
from offbook.evidence.store import Store
from offbook.gate.entry import Entry
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.spending import Purse
from offbook.prompt.setting import Room
from offbook.run.apps.connecting import connected, open_app
from offbook.run.apps.layout import AppLayout
from offbook.run.apps.open_run import AppRun
from offbook.run.job import Job
from offbook.run.layout import Layout
from offbook.run.open_run import OpenRun, Run


class Players:
    """Each is opened once, and closed by `opened`."""

    def __init__(self, entries: Sequence[Entry], purse: Purse, opened: ExitStack) -> None:
        self._models = {
            pack: opened.enter_context(closing(open_model(pack, purse))) for pack in _packs(entries)
        }
        self._rooms = {pack: room_of(model) for pack, model in self._models.items()}
        adapters = dict.fromkeys(job.adapter for job in _jobs(entries) if job.adapter)
        self._apps = {each.spec: opened.enter_context(open_app(each)) for each in adapters}

    def named(self, entry: Entry) -> Entry:
        """On an app, with what its builds say of themselves."""
        if not entry.candidate.adapter:
            return entry
        ours, theirs = self._app(entry.candidate), self._app(entry.baseline or entry.candidate)
        now, then = ours.info, theirs.info
        alike = now.version and (now.name, now.version) == (then.name, then.version)
        if alike and ours is not theirs:
            raise ConfigError(
                f"--adapter and --against-adapter both say that they are {now.name} {now.version}, "
                "so one's trials would be reused for the other. Give each build its own version."
            )
        # Were one given filler and the other not, the histories would be what is compared.
        real_turns = not (now.accepts_history and then.accepts_history)
        candidate = connected(entry.candidate, now, real_turns=real_turns)
        baseline = entry.baseline and connected(entry.baseline, then, real_turns=real_turns)
        origin = entry.origin
        if baseline and ours is not theirs:
            origin = replace(origin, text=f"{origin.text} on {baseline.pack.label}")
        return replace(entry, candidate=candidate, baseline=baseline, origin=origin)

    def rooms(self, entry: Entry) -> tuple[Room, Room]:
        """The candidate's and the baseline's. Nothing is known of an app's."""
        ours, theirs = entry.candidate, entry.baseline or entry.candidate
        if ours.adapter:
            return Room(), Room()
        return self._rooms[ours.pack], self._rooms[theirs.pack]

    def open_run(
        self,
        layout: Layout,
        store: Store,
        judges: Judges,
        *,
        draw: int | None = None,
        beside: Run | None = None,
    ) -> Run:
        job = layout.job
        if isinstance(layout, AppLayout):
            return AppRun(layout, self._app(job), store, judges, draw=draw, beside=beside)
        model = self._models[job.pack]
        return OpenRun(job, model, store, draw=draw, beside=beside, layout=layout, judges=judges)

    def keep_only_for(self, entries: Sequence[Entry]) -> None:
        """Embedded weights are large, so each model goes once nothing more needs it."""
        for pack in self._models.keys() - _packs(entries):
            self._models.pop(pack).close()

    def _app(self, job: Job) -> App:
        assert job.adapter is not None
        return self._apps[job.adapter.spec]


def _jobs(entries: Sequence[Entry]) -> list[Job]:
    return [job for entry in entries for job in (entry.candidate, entry.baseline) if job]


def _packs(entries: Sequence[Entry]) -> list[ModelPack]:
    return list(dict.fromkeys(job.pack for job in _jobs(entries) if not job.adapter))
