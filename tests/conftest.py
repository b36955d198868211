import gc
import os
import shutil
import signal
from functools import partialmethod
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from jinja2 import Environment, FileSystemBytecodeCache

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# With a worker on each core, a model's second thread would only wait for the other worker.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")

# A shell's background job ignores Ctrl-C, and so would each command that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# At its default, the search for cycles takes about a tenth of the tests' time.
gc.set_threshold(50_000, 10, 100)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_collection_modifyitems(items):
    """The tutorial is by far the longest, so it starts first and the rest run beside it."""
    items.sort(key=lambda item: item.path.name != "test_tutorial.py")


def pytest_collection_finish():
    gc.freeze()  # The tests and their imports last to the end.


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once(tmp_path_factory):
    """A command renders one page, but the tests render hundreds, each in a new environment."""
    compiled = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with pytest.MonkeyPatch.context() as patch:
        caching = partialmethod(Environment.__init__, bytecode_cache=compiled)
        patch.setattr(Environment, "__init__", caching)
        yield


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Cartridges' indexes stay out of the user's cache folder."""
    os.environ["OFFBOOK_CACHE"] = str(tmp_path_factory.mktemp("cache"))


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


@pytest.fixture(scope="module")
def browser():
    """For a module only, since Playwright keeps an event loop running in this thread."""
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
