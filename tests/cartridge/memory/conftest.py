import pytest

from offbook.cartridge.memory import Memories
from offbook.cartridge.reading import read_cartridge
from tests.support.cartridges import write_cartridge


@pytest.fixture
def cartridge(tmp_path):
    return read_cartridge(write_cartridge(tmp_path / "keeper"))


@pytest.fixture
def sam(cartridge):
    return Memories(cartridge, "Sam")
