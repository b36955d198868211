import os
from contextlib import ExitStack

import pytest

from tests.support.hosted_servers import KEY
from tests.support.served import opened

SERVICES = (
    *("OPENAI_", "OLLAMA_", "ANTHROPIC_", "GEMINI_", "GOOGLE_"),
    *("OPENROUTER_", "VLLM_", "LM_API_", "KCPP_"),
)


@pytest.fixture(autouse=True)
def no_real_accounts(monkeypatch):
    for name in list(os.environ):
        if name.startswith(SERVICES):
            monkeypatch.delenv(name)


@pytest.fixture
def short_waits(monkeypatch):
    """The same policy, twenty times as fast."""
    from offbook.models import health

    for name in ("FIRST_WAIT", "LONGEST_WAIT"):
        monkeypatch.setattr(health, name, getattr(health, name) / 20)
    for name in ("PATIENCE", "RATE_LIMIT_PATIENCE"):
        monkeypatch.setattr(health, name, tuple(wait / 20 for wait in getattr(health, name)))


@pytest.fixture
def hosted(monkeypatch):
    """Starts a stand-in for a hosted service, and opens a model on it with the right key."""
    with ExitStack() as stack:

        def start(kind, script=lambda body: "Aye.", server=None, **pack):
            monkeypatch.setenv(kind.key_variable, KEY)
            running = stack.enter_context(kind(script, **server or {}))
            pack.setdefault("model", kind.spec)
            return running, stack.enter_context(opened(running.root, **pack))

        yield start
