"""The same promises in a folder, a real object store and a real registry."""

import hashlib
import json
import socket
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from botocore.loaders import create_loader

from offbook.cartridge.transport import pushing
from offbook.cartridge.transport.address import read_address
from offbook.cartridge.transport.registry_client import Client
from offbook.cartridge.transport.stores import open_store
from offbook.cartridge.transport.versions import ObjectStore
from tests.cartridge.transport.carrying import edit, files_of, hash_of, put
from tests.support import object_store as s3
from tests.support import registry as oci
from tests.support.scripted_server import Answer, ScriptedServer

NUMBERS = count()


@pytest.fixture(scope="module")
def s3_server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # Each command would read S3's description again, which is most of its time.
        patch.setattr("botocore.session.create_loader", cache(create_loader))
        # This is set up before any test's own variables are.
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with s3.object_store(tmp_path_factory.mktemp("s3")) as endpoint:
            yield endpoint


@pytest.fixture(scope="module")
def oci_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oci")
    with oci.registry(folder) as host:
        yield host, folder


@pytest.fixture
def bucket(s3_server, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_server)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", s3.KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", s3.SECRET)
    return f"s3://{s3.BUCKET}/agents/orla{next(NUMBERS)}"


@pytest.fixture
def repository(oci_server, monkeypatch):
    monkeypatch.setenv("ORAS_USER", oci.USER)
    monkeypatch.setenv("ORAS_PASS", oci.PASSWORD)
    return f"oci://{oci_server[0]}/agents/orla{next(NUMBERS)}"


@pytest.fixture(params=["folder", "bucket", "repository"])
def target(request):
    return "shelf" if request.param == "folder" else request.getfixturevalue(request.param)


@pytest.fixture
def front(oci_server, repository):
    with oci.TokenFront(oci_server[0]) as front:
        front.target = repository.replace(oci_server[0], front.host)
        yield front


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_versions_are_kept_listed_pinned_and_never_silently_replaced(bench, keeper, target):
    first, original = bench.json("push", keeper, f"{target}:1.0"), files_of(keeper)
    edit(keeper)
    assert "published already" in bench.run("push", keeper, f"{target}:1.0", exit_code=2).output
    second = bench.json("push", keeper, target, "--version", "1.1")
    again = bench.json("push", keeper, f"{target}:1.1")
    assert (again["uploaded"], again["digest"]) == (False, second["digest"])

    listed = bench.json("pull", target, "--list")["versions"]
    assert [(each["tag"], each["latest"]) for each in listed] == [("1.1", True), ("1.0", False)]
    assert bench.json("pull", target, "new")["content_hash"] == hash_of(keeper)
    bench.run("pull", f"{target}@{first['digest']}", "old")
    assert files_of(Path("old")).items() > original.items()
    assert "1.0, 1.1" in bench.run("pull", f"{target}:9", "x", exit_code=2).output
    assert "no archive" in bench.run("pull", f"{target}@sha256:{'0' * 64}", "x", exit_code=2).output
    assert "no cartridge" in bench.run("pull", f"{target}-not", "x", exit_code=2).output

    assert not bench.json("push", "old", f"{target}:1.0")["latest"]
    bench.run("push", keeper, f"{target}:1.0", "--force")
    moved = bench.run("pull", f"{target}:1.0@{first['digest']}", "x", exit_code=2)
    assert second["digest"] in moved.output
    assert not Path("x").exists()


def test_a_damaged_download_is_refused(bench, keeper, target, request):
    edit(keeper, f"damaged {next(NUMBERS)}")
    digits = bench.json("push", keeper, target)["digest"].removeprefix("sha256:")
    name = f"{target}/archives/{digits}.cartridge"
    if target.startswith("s3"):
        files = s3.files_at(request.getfixturevalue("s3_server"))
        files.pipe_file(name, files.cat_file(name)[:-40])
    else:
        if target.startswith("oci"):
            name = next(request.getfixturevalue("oci_server")[1].glob(f"**/blobs/**/{digits}/data"))
        Path(name).write_bytes(Path(name).read_bytes().replace(b"persona", b"Persona"))
    before = files_of(keeper)
    assert "match its digest" in bench.run("pull", target, keeper, "--force", exit_code=2).output
    assert files_of(keeper) == before


def test_a_push_that_stops_leaves_no_half_version(bench, keeper, target, monkeypatch):
    first = bench.json("push", keeper, f"{target}:1")
    edit(keeper)
    store = type(open_store(read_address(target)))
    upload = store.upload

    def interrupted(self, archive, version):
        upload(self, archive, version)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(store, "upload", interrupted)
        bench.run("push", keeper, f"{target}:2", exit_code=130)
    bench.run("pull", f"{target}:2", "got", exit_code=2)
    assert bench.json("pull", target, "got")["digest"] == first["digest"]
    assert bench.json("push", keeper, f"{target}:2")["latest"]


@pytest.mark.parametrize("target", ["folder", "bucket"], indirect=True)
def test_of_two_pushes_at_once_only_one_gets_the_version(bench, keeper, target):
    bench.run("push", keeper, f"{target}:1")
    store = open_store(read_address(target))
    ours = store.find("1").model_copy(update={"size": 1})
    with pytest.raises(FileExistsError):
        store.name("1", ours, replace=False)
    assert store.find("1") != ours


def test_a_version_taken_during_the_upload_is_not_replaced(bench, keeper, monkeypatch):
    upload = ObjectStore.upload

    def overtaken(self, archive, version):
        upload(self, archive, version)
        self.name("1", version.model_copy(update={"files_hash": "0" * 32}), replace=False)

    monkeypatch.setattr(ObjectStore, "upload", overtaken)
    assert "published already" in bench.run("push", keeper, "shelf:1", exit_code=2).output


def test_with_no_version_named_latest_follows_the_content(bench, keeper, embedded, monkeypatch):
    first = bench.json("push", keeper, "shelf")
    edit(keeper)
    assert bench.json("push", keeper, "shelf:latest")["tag"] != first["tag"]
    monkeypatch.setattr(pushing, "add_vectors", None)
    assert bench.json("push", embedded, "shelf") == first | {"uploaded": False}
    assert bench.json("pull", "shelf", "got")["digest"] == first["digest"]


def test_a_bucket_explains_itself_and_shows_no_key(bench, keeper, bucket, closed_port, monkeypatch):
    missing = bench.run("pull", "s3://no-such-bucket/orla", "got", exit_code=2)
    assert "no bucket named no-such-bucket" in missing.output
    assert "no bucket" in bench.run("push", keeper, "s3://no-such-bucket/a", exit_code=2).output
    nowhere = ["--endpoint-url", f"http://127.0.0.1:{closed_port}"]
    assert "cannot be reached" in bench.run("pull", bucket, "got", *nowhere, exit_code=4).output
    bench.run("push", keeper, f"s3://{s3.PUBLIC_BUCKET}/orla")

    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong-secret")
    refused = bench.run("push", keeper, bucket, exit_code=4).output
    assert "refused the keys" in refused
    assert "wrong-secret" not in refused and s3.KEY not in refused
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert "AWS settings" in bench.run("pull", bucket, "got", exit_code=2).output
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    assert "no keys were found" in bench.run("pull", bucket, "got", exit_code=4).output
    bench.run("pull", f"s3://{s3.PUBLIC_BUCKET}/orla", "got")


def test_a_registry_takes_dockers_login_and_shows_no_password(
    bench, keeper, repository, oci_server, closed_port, monkeypatch
):
    nowhere = bench.run("pull", f"oci://127.0.0.1:{closed_port}/orla", "got", exit_code=4)
    assert "cannot be reached" in nowhere.output
    monkeypatch.setenv("ORAS_PASS", "wrong-password")
    refused = bench.run("push", keeper, repository, exit_code=4).output
    assert "Check the user" in refused and "wrong-password" not in refused
    monkeypatch.delenv("ORAS_PASS")
    config = bench.folder / "DOCKER_CONFIG"
    put(config, {"config.json": json.dumps({"auths": {"other.test": {"auth": oci.LOGIN}}})})
    assert "Run `docker login" in bench.run("push", keeper, repository, exit_code=4).output
    put(config, {"config.json": json.dumps({"auths": {oci_server[0]: {"auth": oci.LOGIN}}})})
    bench.run("push", keeper, repository)
    put(config, {"config.json": "{"})
    assert "cannot be read" in bench.run("pull", repository, "got", exit_code=2).output


def test_a_registrys_own_digest_pins_too_and_an_image_is_not_replaced(bench, keeper, repository):
    pushed = bench.json("push", keeper, f"{repository}:1")
    client, kind = Client(read_address(repository)), "application/vnd.oci.image.manifest.v1+json"
    manifest = client.ask("GET", "manifests/1", {"Accept": kind}).content
    pinned = f"{repository}@sha256:{hashlib.sha256(manifest).hexdigest()}"
    assert bench.json("pull", pinned, "got")["digest"] == pushed["digest"]

    image = manifest.replace(b"vnd.offbook.cartridge.v1+zip", b"vnd.oci.image.layer.v1.tar")
    client.ask("PUT", "manifests/image", {"Content-Type": kind}, image)
    assert "not a cartridge" in bench.run("push", keeper, f"{repository}:image", exit_code=2).output
    assert [each["tag"] for each in bench.json("pull", repository, "--list")["versions"]] == ["1"]


def test_credentials_go_only_to_the_host_named(bench, keeper, front, monkeypatch):
    bench.run("push", keeper, front.target)
    with ScriptedServer(routes={"/token": Answer(status=401), "/blob": Answer(body=b"x")}) as other:
        front.blobs_at = other.root
        assert "match its digest" in bench.run("pull", front.target, "got", exit_code=2).output
        front.realm = f"{other.root}/token".replace("127.0.0.1", "localhost")
        assert "OFFBOOK_TOKEN_HOST" in bench.run("pull", front.target, "got", exit_code=4).output
        assert [headers.get("Authorization") for *_, headers in other.calls] == [None, None]
        monkeypatch.setenv("OFFBOOK_TOKEN_HOST", "localhost")
        bench.run("pull", front.target, "got", exit_code=4)
        assert other.calls[-1][2]["Authorization"] == f"Basic {oci.LOGIN}"


def test_a_broken_connection_changes_nothing(bench, keeper, front):
    bench.run("push", keeper, front.target)
    front.cut = True
    assert "cut short" in bench.run("pull", front.target, "got", exit_code=4).output
    assert not Path("got").exists()


@pytest.mark.parametrize(
    ("kind", "module", "code"), [("bucket", "bucket", 2), ("repository", "registry_client", 4)]
)
def test_plain_http_beyond_loopback_needs_consent(
    bench, keeper, request, monkeypatch, kind, module, code
):
    target = request.getfixturevalue(kind)
    # The server stays on loopback; only Offbook is told otherwise.
    monkeypatch.setattr(f"offbook.cartridge.transport.{module}.is_loopback", lambda host: False)
    assert "--insecure" in bench.run("push", keeper, target, exit_code=code).output
    assert bench.json("push", keeper, target, "--insecure")["uploaded"]
