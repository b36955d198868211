"""Opening a job's adapter, and putting what the app says of itself in the model's place."""

import secrets
from contextlib import AbstractContextManager
from dataclasses import replace

from offbook.conversation.app import App, AppInfo
from offbook.hashing import digest
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Capabilities, ModelInfo
from offbook.run.job import Adapter, Job
from offbook.run.results import AppConditions


def open_app(adapter: Adapter) -> AbstractContextManager[App]:
    from offbook.adapters import open_adapter

    return open_adapter(adapter.spec, concurrency=adapter.concurrency)


def connected(job: Job, info: AppInfo, *, real_turns: bool = False) -> Job:
    """`real_turns` gives no history even to an app that accepts one."""
    assert job.adapter is not None
    app = AppConditions(
        name=info.name, version=info.version, real_turns=real_turns or not info.accepts_history
    )
    return replace(
        job,
        pack=ModelPack(model=app.label),
        adapter=replace(job.adapter, app=app),
    )


def app_of(job: Job) -> AppConditions:
    assert job.adapter is not None and job.adapter.app is not None
    return job.adapter.app


def as_a_model(info: AppInfo) -> ModelInfo:
    """What evidence knows the app by. With no version, that is new at every call."""
    return ModelInfo(
        name=info.name,
        identity=f"app:{digest(info.name, info.version or secrets.token_hex())[:16]}",
        weights_known=True,
        context_tokens=None,
        sampler=Sampler(),
        turns="any",
        exact_tokens=False,
        capabilities=Capabilities(seeds=True),
        details=info.details,
        notices=info.notices,
    )
