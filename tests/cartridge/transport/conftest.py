import os
import shutil

import pytest

from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.vectors import update_vectors
from tests.support.cartridges import write_cartridge


@pytest.fixture(autouse=True)
def no_real_credentials(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("AWS_", "ORAS_"))]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "DOCKER_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    folder = write_cartridge(tmp_path_factory.mktemp("embedded"))
    update_vectors(folder, read_cartridge(folder).searchable(), "all-MiniLM-L6-v2")
    return folder


@pytest.fixture
def keeper(bench, embedded):
    return shutil.copytree(embedded, bench.folder / "keeper")
