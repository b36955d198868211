import base64

import pytest

from offbook import limits
from offbook.forge.sources.addresses import parse_addresses
from tests.support.sources import Gathered, Site, git, write_files


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    files = {"a.md": "First.", "b.py": "def b(): ...", ".env": "PRIVATE", "c.md": "PRIVATE"}
    files |= {".offbookignore": "c.md", ".gitattributes": "* filter=mark"}
    folder = write_files(tmp_path_factory.mktemp("git") / "locks", files)
    (folder / "link.md").symlink_to(".env")
    git(folder, "init", "-q")
    git(folder, "add", "-f", ".")
    git(folder, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    git(folder, "commit", "-qm", "First")
    git(folder, "tag", "v1")
    write_files(folder, {"a.md": "Second."})
    git(folder, "commit", "-qm", "Second", "a.md")
    return write_files(folder, {"a.md": "Unsaved."})


def test_a_url_or_a_bare_repository_gives_a_commit_and_a_folder_its_files(tmp_path, repository):
    git(tmp_path, "clone", "-q", "--bare", repository, "locks.git")
    url = repository.as_uri()
    wanted = {url: "Second.", f"{url}#v1": "First.", tmp_path / "locks.git": "Second."}
    for source, text in (wanted | {repository: "Unsaved."}).items():
        got = Gathered(tmp_path, source)
        assert got.texts == {"locks/a.md": text, "locks/b.py": "def b(): ..."}
        assert set(got.copies) == set(got.texts) and not got.holds("PRIVATE")


def test_a_clone_that_takes_too_long_is_stopped(tmp_path, repository, monkeypatch):
    monkeypatch.setattr(limits, "CLONE_SECONDS", 0)
    assert "Git took over 0 s" in Gathered(tmp_path, repository.as_uri()).said("failed")


def test_no_hook_filter_or_submodule_runs(tmp_path, repository, monkeypatch):
    mark = tmp_path / "ran"
    for name in ("post-checkout", "reference-transaction"):
        write_files(tmp_path, {f"hooks/{name}": f"#!/bin/sh\ntouch {mark}\n"})
        (tmp_path / "hooks" / name).chmod(0o755)
    settings = f'[core]\nhooksPath={tmp_path}/hooks\n[filter "mark"]\nsmudge=touch {mark}\n'
    write_files(tmp_path, {"config": settings})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))

    got = Gathered(tmp_path, repository.as_uri(), f"ext::touch {mark}", "ext://touch/ran.git")

    assert len(got.texts) == 2 and not mark.exists()
    assert "locks/module: It is a submodule" in got.said("omitted")
    assert "cannot fetch ext://" in got.said("failed")


def test_a_repository_that_cannot_be_cloned_is_named(tmp_path, repository):
    git(tmp_path, "init", "-q", "--bare", "empty.git")
    as_option = f"{repository.as_uri()}#--upload-pack=false"
    got = Gathered(tmp_path, (tmp_path / "none").as_uri(), tmp_path / "empty.git", as_option)
    none, empty, branch = got.said("failed").split("\n")
    assert "does not appear to be a git repository" in none and "no commits" in empty
    assert "branch --upload-pack=false not found" in branch


def test_a_password_reaches_the_server_and_nothing_else(tmp_path):
    with Site({}) as site:
        got = Gathered(tmp_path, site.url.replace("//", "//orla:sword%2Ffish@") + "/locks.git")
    assert site.logins == {f"Basic {base64.b64encode(b'orla:sword/fish').decode()}"}
    assert "not found" in got.said("failed") and not got.holds("sword")


@pytest.mark.parametrize(
    ("source", "kind", "label"),
    [
        ("https://github.com/orla/locks", "git", "locks"),
        ("git@example.org:orla/locks.git", "git", "locks"),
        ("git+https://sword@example.org/orla/locks#main", "git", "locks"),
        ("ssh://git:sword@example.org/locks.git/", "git", "locks"),
        ("https://me:sw@rd/sword#@example.org/locks.git", "unclear", "address"),
        ("https://me:sword/fish@example.org/locks.git", "unclear", "address"),
        ("https://me:sw@sword@example.org/locks.git", "git", "locks"),
        ("https://me:sword@example.org:8443/docs/", "site", "example.org-docs"),
        ("https://example.org:8443/@orla/docs", "site", "example.org-@orla-docs"),
        ("--upload-pack=x", "path", "--upload-pack=x"),
    ],
)
def test_an_argument_is_told_by_its_form(source, kind, label):
    (address,) = parse_addresses([source])
    assert (address.kind, address.label) == (kind, label) and "sword" not in repr(address)
