from functools import cache

import pytest

from tests.support.tiny_models import write_tiny_model


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    """Tiny products gain nothing from threads, which crawl on a busy machine."""
    torch = pytest.importorskip("torch")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a tiny model, which is shared and so must not be changed."""

    @cache
    def folder(model_type="llama", **options):
        return write_tiny_model(tmp_path_factory.mktemp(model_type), model_type, **options)

    return folder
