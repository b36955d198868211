import pytest

from offbook.evidence.store import Store


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "evidence") as opened:
        yield opened
