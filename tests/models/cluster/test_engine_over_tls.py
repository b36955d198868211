"""One cluster's whole life: with no worker, with the embedded engine, and with no scheduler."""

import io
import json
import logging
import os
import subprocess
import sys
from contextlib import closing

import pytest
from distributed import Security

from offbook.errors import ModelError
from offbook.models import open_model
from offbook.models.cluster import crew
from offbook.models.pack import ModelPack, Sampler
from tests.support.dask_cluster import DaskCluster
from tests.support.served import asking, replies_to
from tests.support.tiny_models import write_tiny_model

WITHOUT_TORCH = """
import sys
sys.modules.update(torch=None, transformers=None)
from offbook.cli import main
main()
"""
TEXTS = ("", "Héllo, 世界", "<|im_end|> typed", "half an emoji \ud83d")


@pytest.fixture
def tls(tmp_path):
    """Dask's own settings, as variables."""
    import dask.config

    made = Security.temporary()
    (cert := tmp_path / "cert.pem").write_text(made.tls_client_cert)
    (key := tmp_path / "key.pem").write_text(made.tls_client_key)
    settings = {"DASK_DISTRIBUTED__COMM__TLS__CA_FILE": str(cert)}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings[f"DASK_DISTRIBUTED__COMM__TLS__{role}__CERT"] = str(cert)
        settings[f"DASK_DISTRIBUTED__COMM__TLS__{role}__KEY"] = str(key)
    dotted = {
        name.removeprefix("DASK_").replace("__", ".").lower(): path
        for name, path in settings.items()
    }
    with dask.config.set(dotted):
        yield settings


def test_the_engine_on_a_cluster_is_the_engine_here(bench, tls, monkeypatch):
    write_tiny_model(bench.folder / "tiny")
    here = ModelPack(model="hf:tiny", sampler=Sampler(max_tokens=4))
    command = ("test", "mabel.yaml", "--model", "hf:tiny", "--max-tokens", "4", "--depths", "0")
    requests = asking("Well?", "And?", repeats=3)

    with DaskCluster(bench.folder / "dask", tls, protocol="tls") as cluster:
        assert cluster.address.startswith("tls://")
        there = ModelPack(model=here.model, sampler=here.sampler, cluster=cluster.address)
        with monkeypatch.context() as patch, pytest.raises(ModelError, match="had no workers"):
            patch.setattr(crew, "EMPTY_SECONDS", 0)
            open_model(there)

        cluster.add_workers(1)
        drawn = subprocess.run(
            [sys.executable, "-c", WITHOUT_TORCH, *command, "--json", "--cluster", cluster.address],
            env=os.environ | tls,
            capture_output=True,
        )
        assert drawn.returncode == 0, drawn.stderr.decode()
        assert json.loads(drawn.stdout)["replies"] == {"generated": 24, "reused": 0}
        assert bench.json(*command)["replies"] == {"generated": 0, "reused": 24}

        # Dask adds such a handler itself, unless it was imported while pytest had one.
        heard = io.StringIO()
        handlers = [logging.StreamHandler(heard)]
        monkeypatch.setattr(logging.getLogger("distributed"), "handlers", handlers)
        with closing(open_model(here)) as local, closing(open_model(there)) as remote:
            assert remote.info == local.info
            assert [*map(remote.count_tokens, TEXTS)] == [*map(local.count_tokens, TEXTS)]
            assert replies_to(remote, requests) == replies_to(local, requests)

            cluster.client.close()
            heard.truncate(0)
            cluster.scheduler.kill()
            with pytest.raises(ModelError, match=r"The Dask scheduler at .* was lost"):
                replies_to(remote, requests)
        assert "Traceback" not in heard.getvalue()
