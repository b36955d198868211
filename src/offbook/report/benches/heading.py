"""How every report names a bench run."""

from offbook.bench.results import BenchRun
from offbook.report.paths import file_name
from offbook.report.phrases import counted

SCRIPTED = "SCRIPTED: a program wrote these replies to show the workflow. They measure no model."


def model_of(run: BenchRun) -> str:
    """A model's folder is its owner's business, so only the last part of a path is shown."""
    backend, colon, name = run.conditions.model.partition(":")
    return f"{backend}{colon}{file_name(name)}" if name[:1] in ("/", "~") else run.conditions.model


def setting(run: BenchRun) -> str:
    conditions, corpus = run.conditions, run.corpus
    return (
        f"{conditions.track.title()} track · {corpus.name}, revision {corpus.revision} · "
        f"suite {conditions.suite} · {counted(conditions.repeats, 'repeat')}"
    )


def about(run: BenchRun) -> str:
    return f"{model_of(run)} · {setting(run)} · {run.name}"
