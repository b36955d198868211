from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """Public cards and labelled replies, which their licences keep out of this repository."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the public sample files are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def bench(tmp_path, monkeypatch):
    from tests.support.scripted_server import ScriptedServer
    from tests.support.workbench import Workbench, fading

    monkeypatch.chdir(tmp_path)
    with ScriptedServer(fading) as server:
        yield Workbench(tmp_path, server)
