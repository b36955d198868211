"""Nothing connects anywhere but to what the user named, and the model hub."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from offbook.errors import ModelError
from offbook.models import classifiers, embedders
from offbook.models.classifiers import loading
from offbook.models.endpoint import Endpoint
from tests.support.scripted_server import ScriptedServer
from tests.support.served import opened


def test_the_main_commands_reach_only_the_named_server(tmp_path):
    # Once these are downloaded, not even the hub is asked anything.
    embedders.model_files("all-MiniLM-L6-v2")
    for pinned in (classifiers._NLI, classifiers._MEANING):
        loading._fetch(pinned)
    unhelped = {name: value for name, value in os.environ.items() if "OFFLINE" not in name}
    unhelped.pop("HF_HUB_DISABLE_TELEMETRY", None)

    done = subprocess.run(
        [sys.executable, "-m", "tests.faults.watched", tmp_path],
        cwd=Path(__file__).parents[2],
        env=unhelped,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )

    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["blocked"], seen["hub"], seen["telemetry"]) == ([], [], False)
    assert seen["allowed"] > 0
    assert seen["blocked when tried"] == 1


def test_a_proxy_that_is_down_is_named_and_never_gone_round(monkeypatch):
    with ScriptedServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.root)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setattr(Endpoint, "is_local", False)

    with ScriptedServer() as server, pytest.raises(ModelError, match="by proxy"):
        opened(server.url)

    assert server.calls == []
