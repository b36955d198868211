import pkgutil
import shutil
from pathlib import Path

import pytest

from tests.support.dask_cluster import DaskCluster

KEY = "sk-only-the-workers-have-this"


@pytest.fixture(scope="session")
def running_cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    site = folder / "site"
    (info := site / "scripted_backend-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: scripted-backend\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[offbook.backends]\nscripted=scripted_backend:Scripted")
    shutil.copy(Path(__file__).with_name("scripted_backend.py"), site)
    with DaskCluster(folder, {"PYTHONPATH": str(site), "OPENAI_API_KEY": KEY}) as cluster:
        yield cluster


@pytest.fixture
def cluster(running_cluster):
    """With two workers, whatever the last test did to them."""
    if missing := 2 - len(running_cluster.workers):
        running_cluster.add_workers(missing)
    return running_cluster


@pytest.fixture
def on_workers(cluster):
    """Reads a module's variable on each worker."""
    return lambda name: list(cluster.client.run(pkgutil.resolve_name, name).values())


@pytest.fixture
def alter(cluster):
    """Sets a module's variable on some workers, until the test ends."""
    undo = []

    def swap(module, name, value):
        import importlib

        found = importlib.import_module(module)
        old = getattr(found, name)
        setattr(found, name, value)
        return old

    def alter(workers, module, name, value):
        for worker, old in cluster.client.run(swap, module, name, value, workers=workers).items():
            undo.append((worker, module, name, old))

    yield alter
    for worker, *change in reversed(undo):
        cluster.client.run(swap, *change, workers=[worker])
