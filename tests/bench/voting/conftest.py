import shutil

import pytest

from tests.support.scripted_server import ScriptedServer
from tests.support.voting import STORE, corpus_of, play_both


@pytest.fixture(scope="package")
def played(tmp_path_factory):
    store = tmp_path_factory.mktemp("played") / "evidence"
    with ScriptedServer() as server:
        return store, play_both(server, corpus_of(12, singles=3), store=store)


@pytest.fixture
def runs(bench, played):
    """Zephyr's and Boreas's, each with 48 free-text units, in this test's own evidence."""
    shutil.copytree(played[0], STORE)
    return played[1]
