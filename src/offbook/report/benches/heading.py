"""How every report names a bench run."""

from offbook.bench.results import BenchRun
from offbook.phrases import counted
from offbook.report.paths import Redactor, file_name

SCRIPTED = "SCRIPTED: a program wrote these replies to show the workflow. They measure no model."


def model_of(run: BenchRun) -> str:
    """A model's folder is its owner's business, so only the last part of a path is shown."""
    return without_folders(run, run.conditions.model)


def without_folders(run: BenchRun, text: str) -> str:
    """For what Offbook, a server or an app says of the run; never for a reply."""
    name = run.conditions.model.partition(":")[2]
    if name[:1] in ("/", "~"):
        text = text.replace(name, file_name(name))
    return Redactor()(text)


def setting(run: BenchRun) -> str:
    conditions, corpus = run.conditions, run.corpus
    return (
        f"{conditions.track.title()} track · {corpus.name}, revision {corpus.revision} · "
        f"suite {conditions.suite} · {counted(conditions.repeats, 'repeat')}"
    )


def about(run: BenchRun) -> str:
    return f"{model_of(run)} · {setting(run)} · {run.name}"
