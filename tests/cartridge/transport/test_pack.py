import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement

from offbook.cartridge.transport import offline, run_agent
from offbook.cartridge.transport.names import Names
from offbook.cartridge.transport.wheel import write_wheel
from offbook.cli import offbook
from tests.cartridge.transport.carrying import edit, files_of, hash_of, memories_of, put, remembered
from tests.support.cartridges import PERSONA

ROOT = Path(__file__).parents[3]
BARE_PYTHON = Path(sys._base_executable)

# Runs inside the namespace, so that the server is on the only network there is.
WITH_NO_NETWORK = """\
import fcntl, socket, struct, subprocess, sys
from importlib.util import find_spec
from tests.support.scripted_server import ScriptedServer, prompt_text

assert [name for _, name in socket.if_nameindex()] == ["lo"] and not find_spec("offbook")
SET_FLAGS, UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
with ScriptedServer(lambda body: str("four shillings" in prompt_text(body))) as server:
    command = [sys.executable, sys.argv[1], "--base-url", server.url, "--say", "What is the toll?"]
    sys.exit(subprocess.run(command, cwd=sys.argv[2]).returncode)
"""


@pytest.fixture
def drive(bench, keeper):
    bench.run("pack", keeper, "--out", "drive")
    return bench.folder / "drive"


@pytest.fixture
def start(drive, monkeypatch):
    """Gives what run_agent.py would run."""

    def become(python, call, environment):
        raise Started(call[4:])

    def start(*arguments):
        with pytest.raises(Started) as started:
            run_agent.main(list(arguments))
        return started.value.args[0]

    monkeypatch.setattr(run_agent, "HERE", drive)
    monkeypatch.setattr(os, "execve", become)
    return start


class Started(BaseException):
    pass


def test_a_pack_is_a_cartridge_that_any_drive_can_hold(bench, keeper):
    put(keeper, {".env": "KEY=SECRET", "run_agent.py": "SECRET", "raw_data/a/b.md": "SECRET"})
    memories_of(keeper).add("SECRET")
    report = bench.json("pack", keeper, "--out", "drive", "--model", "anthropic:claude")
    drive = Path("drive")
    packed, names = files_of(drive), Names()

    assert hash_of(drive) == hash_of(keeper)
    assert {"vectors/model.json", ".env.example", report["wheel"]} < packed.keys()
    assert packed["run_agent.py"] == Path(run_agent.__file__).read_bytes()
    required = [line for line in packed["requirements.txt"].splitlines() if line[:1] != b"#"]
    assert required == [b"-c constraints.txt", f"./{report['wheel']}[anthropic,cartridge]".encode()]
    assert not any(map(names.claim, packed))
    assert not any(
        p.is_symlink() or (p.is_file() and p.stat().st_mode & 0o111) for p in drive.rglob("*")
    )
    assert not any(b"SECRET" in data for data in packed.values())
    with zipfile.ZipFile(drive / report["wheel"]) as wheel:
        everything = b"".join([*packed.values(), *map(wheel.read, wheel.namelist())])
    assert not any(os.fsencode(path) in everything for path in (ROOT, bench.folder, sys.prefix))


def test_packing_again_keeps_what_was_made_on_the_drive(bench, keeper, drive):
    put(drive, {".env": "mine", "wheels/theirs.txt": "mine"})
    memories_of(drive).add("Made on the drive.")
    memories_of(keeper).add("Made at home.")
    edit(keeper)
    bench.run("pack", keeper, "--out", drive, "--memories")
    assert hash_of(drive) == hash_of(keeper)
    assert remembered(drive) == ["Made at home.", "Made on the drive."]
    assert (drive / ".env").read_text() == (drive / "wheels/theirs.txt").read_text() == "mine"


def test_a_pack_can_be_pushed_and_pulled_into(bench, drive):
    before = files_of(drive)
    bench.run("push", drive, "shelf")
    bench.run("pull", "shelf", drive)
    assert files_of(drive).keys() == before.keys()
    bench.run("pack", "keeper", "--out", drive, "--model", "ollama:other")


def test_a_card_is_packed_as_a_cartridge(bench):
    Path("orla.yaml").write_text(PERSONA)
    Path("orla.suite.yaml").write_text("version: 1\n")
    report = bench.json("pack", "orla.yaml", "--out", "drive")
    assert report["content_hash"] == hash_of(Path("drive"))
    assert Path("drive/cartridge.suite.yaml").read_text() == "version: 1\n"


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--out", "keeper"], "the cartridge itself"),
        (["--out", "."], "not a cartridge"),
        (["--model", "my-pack"], "openai:NAME"),
        (["--model", "hf:keeper"], "Add --offline"),
        (["--base-url", "http://localhost:1/v1"], "for a server's model"),
        (["--model", "openai:a", "--base-url", "http://me:SECRET@localhost:1"], "never packed"),
    ],
)
def test_a_pack_that_could_not_run_is_refused(bench, keeper, flags, reason):
    said = bench.run("pack", keeper, "--out", "drive", *flags, exit_code=2).output
    assert reason in said and "SECRET" not in said and not Path("drive").exists()


def test_an_offline_pack_takes_an_embedded_models_weights(bench, keeper, start, monkeypatch):
    wanted = ("config.json", "tokenizer.json", "model.safetensors")
    put(Path("tuned"), dict.fromkeys((*wanted, "modeling.py", "training_args.bin", ".env"), "{}"))
    monkeypatch.setattr(offline, "wheel_files", lambda *given: {})
    monkeypatch.setattr(offline, "embedder_files", lambda name: {})
    model = f"hf:{bench.folder / 'tuned'}"
    report = bench.json("pack", keeper, "--out", "drive", "--offline", "--model", model)
    weights = bench.folder / "drive/models/console"
    assert "local" in report["extras"] and files_of(weights).keys() == {*wanted}
    assert "tuned" not in Path("drive/pack.json").read_text()
    assert start("serve")[2:] == ["--model", f"hf:{weights}"]


def test_an_ordinary_installation_makes_the_same_wheel(tmp_path):
    wheel = write_wheel(tmp_path)
    pip = ["-m", "pip", "--isolated", "install", "--no-index", "--no-deps", "--no-compile", "-q"]
    subprocess.run([sys.executable, *pip, "--target", tmp_path / "site", wheel], check=True)
    again = """if True:
        import pathlib, offbook.plugins, offbook.cartridge.transport.wheel as wheel
        assert pathlib.Path(wheel.__file__).is_relative_to(pathlib.Path.cwd())
        assert "openai" in offbook.plugins.installed("offbook.backends")
        wheel.write_wheel(pathlib.Path.cwd())
    """
    # With no site-packages, the editable installation cannot stand in.
    libraries = os.pathsep.join([".", str(Path(pytest.__file__).parents[1])])
    settings = {"cwd": tmp_path / "site", "env": {"PYTHONPATH": libraries}, "check": True}
    subprocess.run([sys.executable, "-S", "-c", again], **settings)
    assert (tmp_path / "site" / wheel.name).read_bytes() == wheel.read_bytes()


def test_a_moved_pack_chats_from_any_folder_with_its_env(bench, drive):
    moved = drive.rename(bench.folder / "a drive é")
    lines = [
        "\ufeff# Mine",
        "export OFFBOOK_MODEL = 'openai:scripted'",
        "OPENAI_API_KEY=k#1 # Note",
    ]
    put(moved, {".env": "\r\n".join([*lines, f'OFFBOOK_BASE_URL="{bench.server.url}"'])})
    put(bench.folder, {"here/click.py": "raise SystemExit('imported')"})
    command = [sys.executable, moved / "run_agent.py", "--say", "My sister is called Ines."]
    environment = {k: v for k, v in os.environ.items() if k != "OPENAI_API_KEY"}
    done = subprocess.run(command, cwd="here", env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "Well met, neighbour."), done.stderr
    assert bench.server.calls[-1][2]["Authorization"] == "Bearer k#1"
    assert "Ines" in remembered(moved)[0] and [*files_of(Path("here"))] == ["click.py"]
    assert len(files_of(moved.parent / ".offbook/chats")) == 1


def test_a_server_goes_only_with_its_own_model(bench, keeper, drive, start, monkeypatch):
    packed = ["--model", "openai:a", "--base-url", "http://localhost:1/v1"]
    bench.run("pack", keeper, "--out", drive, *packed)
    assert start("serve", "--port", "1") == ["serve", str(drive), *packed, "--port", "1"]
    assert start("search", "tolls") == ["search", str(drive), "tolls"]
    assert start("serve", "--model=ollama:b")[2:] == ["--model=ollama:b"]
    put(drive, {".env": "OFFBOOK_MODEL=ollama:c\nOFFBOOK_BASE_URL= # None"})
    assert start("serve")[2:] == ["--model", "ollama:c"]
    monkeypatch.setenv("OFFBOOK_MODEL", "ollama:d")
    assert start("serve")[2:] == ["--model", "ollama:d"]


def test_nothing_is_installed_for_a_pack_that_cannot_run(drive, start, monkeypatch, capsys):
    def refusal(*arguments):
        with pytest.raises(SystemExit):
            start(*arguments)
        return capsys.readouterr().err

    settings = json.loads((drive / "pack.json").read_text()) | {"offbook_version": "999.0"}
    put(drive, {"pack.json": json.dumps(settings), "wheels/a": ""})
    monkeypatch.setattr(run_agent, "install", None)
    assert "Choose a model" in refusal()
    for platform, reason in [
        ("cpython 3.11 on vax", "are for"),
        (run_agent.this_platform(), "'gemini'"),
    ]:
        wheels = {"offline": {"platform": platform, "extras": ["cartridge"]}}
        put(drive, {"pack.json": json.dumps(settings | wheels)})
        assert reason in refusal("--model", "gemini:a")
    put(drive, {".env": "sk-SECRET"})
    assert "line 1" in (said := refusal()) and "SECRET" not in said
    put(drive, {"pack.json": "{}"})
    assert "damaged" in refusal()


def test_an_offline_pack_runs_with_no_network_and_no_offbook(bench, keeper, monkeypatch):
    isolated = ["unshare", "--net", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("this machine gives no network namespace")
    monkeypatch.setenv("PIP_CONSTRAINT", str(ROOT / "constraints.txt"))
    flags = ["--out", "drive", "--offline", "--model", "openai:scripted"]
    packed = CliRunner().invoke(offbook, ["pack", "keeper", *flags], catch_exceptions=False)
    if "wheels could not be fetched" in packed.output:
        pytest.skip(f"no wheels are to be had: {packed.output}")
    assert packed.exit_code == 0, packed.output
    drive, home = Path("drive").rename(bench.folder / "moved drive"), bench.folder / "home"
    home.mkdir()
    subprocess.run([BARE_PYTHON, "-m", "venv", "--without-pip", "fresh"], check=True)
    python = bench.folder / "fresh/bin/python"
    done = subprocess.run(
        [
            shutil.which("unshare"),
            *isolated[1:],
            python,
            "-c",
            WITH_NO_NETWORK,
            drive / "run_agent.py",
            home,
        ],
        cwd=ROOT,
        env={"HOME": str(home), "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.strip()) == (0, "True"), done.stderr
    assert not any(map(Names().claim, files_of(drive / "wheels")))
    assert not any(path.is_symlink() for path in drive.rglob("*"))
    # Half a gigabyte, which pytest would keep for three runs.
    shutil.rmtree(home)
    shutil.rmtree(drive)


def test_packing_a_card_says_that_its_approvals_stay_behind(bench):
    shutil.copytree(ROOT / "tests/samples/approved-v1", "cards")
    [warning] = bench.json("pack", "cards/mabel.yaml", "--out", "drive")["warnings"]
    assert "approvals stay behind" in warning


def test_a_pack_installs_no_later_series_of_a_library_than_it_was_made_with(drive, monkeypatch):
    lines = (drive / "constraints.txt").read_text().splitlines()
    bounds = {r.name: r.specifier for r in (Requirement(n) for n in lines if n[0] != "#")}
    assert all(bound.contains(metadata.version(n), True) for n, bound in bounds.items())
    major = int(metadata.version("tokenizers").partition(".")[0])
    assert f"{major + 1}.0" not in bounds["tokenizers"] and "offbook" not in bounds

    calls = []
    monkeypatch.setattr(run_agent, "HERE", drive)
    monkeypatch.setattr(run_agent.venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(subprocess, "run", lambda call, **_: calls.append(" ".join(call)))
    run_agent.install(drive, drive / "python", "./offbook.whl", {}, offline=False)
    assert "--constraint constraints.txt" in calls[0]
