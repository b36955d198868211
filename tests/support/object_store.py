"""A real S3 server, SeaweedFS, on loopback."""

import json
from contextlib import contextmanager

from tests.support.registry import find_program, free_ports, is_listening, running

KEY, SECRET = "test-key-5d1e", "test-secret-90ab37"
BUCKET, PUBLIC_BUCKET = "cartridges", "public"

_PORTS = [
    f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
]


def files_at(endpoint):
    from s3fs import S3FileSystem

    return S3FileSystem(key=KEY, secret=SECRET, endpoint_url=endpoint, skip_instance_cache=True)


@contextmanager
def object_store(folder):
    """Yields the endpoint's URL. Anyone may read PUBLIC_BUCKET."""
    program, ports = find_program("weed"), dict(zip(_PORTS, free_ports(len(_PORTS)), strict=True))
    keys = [{"accessKey": KEY, "secretKey": SECRET}]
    identities = [
        {"name": "keeper", "credentials": keys, "actions": ["Admin", "Read", "List", "Write"]},
        {"name": "anonymous", "actions": [f"Read:{PUBLIC_BUCKET}", f"List:{PUBLIC_BUCKET}"]},
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    command = [program, "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=."]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0", "-s3.config=s3.json"]
    # Each bucket takes several volumes, which by default are too large for a small disk.
    command += ["-master.volumeSizeLimitMB=16", "-volume.max=32", "-volume.minFreeSpace=0"]
    command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
    command += [f"{flag}={port}" for flag, port in ports.items()]
    with running(command, folder, lambda: is_listening(ports["-s3.port"])):
        endpoint = f"http://127.0.0.1:{ports['-s3.port']}"
        for bucket in (BUCKET, PUBLIC_BUCKET):
            files_at(endpoint).mkdir(bucket)
        yield endpoint
