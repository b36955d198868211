import os

import pytest


@pytest.fixture(autouse=True)
def no_real_accounts(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "OLLAMA_")):
            monkeypatch.delenv(name)


@pytest.fixture
def short_waits(monkeypatch):
    """The same policy, twenty times as fast."""
    from offbook.models import health

    for name in ("FIRST_WAIT", "LONGEST_WAIT"):
        monkeypatch.setattr(health, name, getattr(health, name) / 20)
    for name in ("PATIENCE", "RATE_LIMIT_PATIENCE"):
        monkeypatch.setattr(health, name, tuple(wait / 20 for wait in getattr(health, name)))
