import os

import pytest

SERVICES = (
    *("OPENAI_", "OLLAMA_", "ANTHROPIC_", "GEMINI_", "GOOGLE_"),
    *("OPENROUTER_", "VLLM_", "LM_API_"),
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
