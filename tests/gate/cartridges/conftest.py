import pytest

from tests.support.lock_keeper import LockKeeper


@pytest.fixture
def keeper(bench):
    return LockKeeper(bench)
