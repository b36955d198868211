import os
import shutil
import subprocess
from pathlib import Path

import pytest

from offbook import limits
from offbook.errors import BaselineError
from offbook.gate.committed import card_at, lorebook_at, suite_at
from offbook.gate.git import resolve

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

LIMIT = limits.MIB
CARD = "name: Orla\npersonaPrompt: |\n" + "".join(f"  Old line {n}.\n" for n in range(9))
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize {{}}\n"


class Repository:
    def __init__(self, root):
        self.root, self.card = root, root / "orla.yaml"
        root.mkdir()
        self.git("init", "--initial-branch=main", "--template=")

    def git(self, *arguments):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True).stdout

    def commit(self, **files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_bytes(text.encode())
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Edit")
        return self.git("rev-parse", "HEAD").decode().strip()


@pytest.fixture(autouse=True)
def _apart_from_this_machine(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repo(tmp_path):
    repo = Repository(tmp_path / "repo")
    repo.first = repo.commit(**{"orla.yaml": CARD})
    return repo


def read(ref, path):
    data = resolve(ref, path).read(path, LIMIT)
    return data and data.decode()


def refusal(ref, path):
    with pytest.raises(BaselineError) as raised:
        card_at(resolve(ref, path), path)
    return str(raised.value)


def test_a_file_reads_as_it_was_at_a_branch_a_tag_or_a_commit(repo):
    repo.git("tag", "--annotate", "--message=One", "v1")
    repo.git("switch", "--create", "edit")
    repo.commit(**{"orla.yaml": "new", "cards/new.yaml": "new"})
    assert {read(ref, repo.card) for ref in ("main", "v1", "HEAD~1", repo.first)} == {CARD}
    assert resolve("v1", repo.card).text == f"v1 ({repo.first[:7]})"
    assert resolve(repo.first, repo.card).text == repo.first[:7]
    assert read("main", repo.root / "cards/new.yaml") is None
    assert read("edit", repo.root / "cards") is None


def test_the_file_s_own_repository_is_used_even_from_another_s_hook(repo, tmp_path, monkeypatch):
    other = Repository(tmp_path / "other")
    other.commit(**{"orla.yaml": "another"})
    monkeypatch.chdir(other.root)
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    assert read("main", Path("../repo/orla.yaml")) == CARD
    revision = resolve("main", repo.card)
    assert not revision.holds(other.card) and revision.read(other.card, LIMIT) is None


def test_a_worktree_has_its_own_head(repo, tmp_path):
    repo.git("worktree", "add", "--detach", str(tmp_path / "tree"))
    repo.commit(**{"orla.yaml": "new"})
    card = tmp_path / "tree" / "orla.yaml"
    assert (read("HEAD", card), read("main", card)) == (CARD, "new")


def test_odd_names_are_only_names(repo, monkeypatch):
    names = ["-p", "o*.yaml", ":(top)a", "a b/灯台守 'x'.yaml", "new\nline\t", "HEAD"]
    repo.commit(**{name: name for name in names})
    monkeypatch.chdir(repo.root)
    revision = resolve("main", Path(names[3]))
    assert [revision.read(Path(name), LIMIT).decode() for name in names] == names
    assert revision.earlier_path(Path("orla.y*")) is None


def test_a_link_is_followed_as_it_led_then(repo, tmp_path):
    (repo.root / "live").symlink_to("v1")
    (link := repo.root / "now.yaml").symlink_to("live/a.yaml")
    repo.commit(**{"v1/a.yaml": "one", "v2/a.yaml": "two"})
    (repo.root / "live").unlink()
    (repo.root / "live").symlink_to("v2")
    assert read("main", link) == "one"


def test_a_link_that_git_does_not_hold_leads_to_the_file(repo, tmp_path):
    for link in (tmp_path / "outside.yaml", repo.root / "untracked.yaml"):
        link.symlink_to(repo.card)
        assert read("main", link) == CARD
    (tmp_path / "door").symlink_to(repo.root)
    assert read("main", tmp_path / "door/orla.yaml") == CARD


def test_a_link_out_of_the_repository_or_in_a_circle_is_refused(repo, tmp_path):
    (tmp_path / "outside.yaml").write_text(CARD)
    (repo.root / "out.yaml").symlink_to("../outside.yaml")
    (repo.root / "loop.yaml").symlink_to("loop.yaml")
    repo.commit()
    assert "a link to ../outside.yaml, outside" in refusal("main", repo.root / "out.yaml")
    assert "in a circle" in refusal("main", repo.root / "loop.yaml")


def test_line_ends_are_as_the_checkout_has_them(repo):
    repo.git("config", "core.autocrlf", "true")
    assert read("main", repo.card) == CARD.replace("\n", "\r\n")


def test_a_rename_is_followed_whether_committed_or_staged_and_after_a_rewrite(repo, monkeypatch):
    repo.git("mv", "orla.yaml", "second.yaml")
    repo.commit()
    repo.commit(**{"second.yaml": "name: Orla\npersonaPrompt: All new.\n", "copy.yaml": CARD[:30]})
    repo.git("mv", "second.yaml", "third.yaml")
    monkeypatch.chdir(repo.root)
    revision = resolve(repo.first, Path("third.yaml"))
    assert revision.earlier_path(Path("third.yaml")) == Path("orla.yaml")
    assert revision.earlier_path(Path("orla.yaml")) == Path("orla.yaml")
    assert revision.earlier_path(Path("copy.yaml")) is None
    assert card_at(revision, Path("third.yaml")).character.persona_prompt.startswith("Old line 0.")


def test_a_copy_is_a_new_card(repo):
    repo.commit(**{"twin.yaml": CARD})
    assert card_at(resolve(repo.first, repo.card), repo.root / "twin.yaml") is None


def test_suites_and_lorebooks_are_read_and_their_faults_name_the_ref(repo):
    suite, lore = repo.root / "s.yaml", repo.root / "lore.json"
    repo.commit(
        **{
            "s.yaml": "probes: [{id: a, ask: Hi., check: {max_words: 9}}]",
            "lore.json": '{"entries": [{"keys": ["lock"], "content": "It leaks."}]}',
        }
    )
    revision = resolve("main", repo.card)
    assert suite_at(revision, suite).probes[0].id == "a"
    assert lorebook_at(revision, lore).entries[0].content == "It leaks."
    repo.commit(**{"s.yaml": "probes: 1", "lore.json": "{", "orla.yaml": "name: [Orla"})
    for at, path in ((suite_at, suite), (lorebook_at, lore), (card_at, repo.card)):
        with pytest.raises(BaselineError, match=rf"(?s)at main \(\w{{7}}\).*{path.name}, line 1"):
            at(resolve("main", path), path)


@pytest.mark.parametrize(
    ("ref", "hint"),
    [
        ("mian", "Did you mean 'main'?"),
        ("master", "Did you mean 'main'?"),
        ("develop~1", "Did you mean 'origin/develop~1'?"),
        ("main~5", "does not go back so far"),
        ("main..HEAD", "one ref alone"),
        ("main:orla.yaml", "one ref alone"),
        *((ref, "Check the name") for ref in ("--all", "--git-dir", "a\0b", "f" * 40, "$(id)")),
    ],
)
def test_an_unknown_ref_gets_a_hint(repo, ref, hint):
    repo.git("update-ref", "refs/remotes/origin/develop", "HEAD")
    said = refusal(ref, repo.card)
    assert "is not a branch, tag or commit" in said and hint in said and "shallow" not in said


def test_a_shallow_clone_is_told_to_fetch_the_rest(repo, tmp_path):
    repo.commit()
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    assert "`fetch-depth: 0`" in refusal("HEAD~1", tmp_path / "clone/orla.yaml")


def test_each_reason_that_git_cannot_help_is_named(repo, tmp_path, monkeypatch):
    assert "is not in a git repository" in refusal("main", tmp_path / "orla.yaml")
    assert "ref is empty" in refusal("", repo.card)
    assert "no commits yet" in refusal("main", Repository(tmp_path / "new").card)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert f"run: git config --global --add safe.directory {repo.root}" in refusal(
        "main", repo.card
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Install git" in refusal("main", repo.card)


def test_a_large_file_is_refused(repo):
    repo.commit(**{"orla.yaml": "a" * (LIMIT + 1), "big.png": POINTER.format(LIMIT + 1)})
    for path in (repo.card, repo.root / "big.png"):
        with pytest.raises(BaselineError, match=r"at main \(\w+\) is over the limit of 1 MiB"):
            read("main", path)


def test_a_git_lfs_pointer_is_read_through_its_filter_or_else_named(repo):
    repo.commit(**{"orla.png": POINTER.format(5), ".gitattributes": "*.png filter=lfs\n"})
    picture = repo.root / "orla.png"
    assert "kept in Git LFS" in refusal("main", picture)
    repo.git("config", "filter.lfs.smudge", "printf whole")
    assert read("main", picture) == "whole"
    repo.git("config", "filter.lfs.smudge", "false")
    repo.git("config", "filter.lfs.required", "true")
    assert "kept in Git LFS" in refusal("main", picture)


def test_a_binary_file_differs_by_its_bytes_and_not_by_its_date(repo):
    repo.commit(**{"chat.jsonl": "{\0}\0"})
    log, revision = repo.root / "chat.jsonl", resolve("HEAD", repo.card)

    os.utime(log, (1, 1))
    assert not revision.differs_at(log)
    log.write_bytes(b"[\0]\0")
    assert revision.differs_at(log)
