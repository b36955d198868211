"""Files as they were at a git ref. Nothing here changes a repository."""

import difflib
import os
import posixpath
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from offbook import files, limits
from offbook.errors import BaselineError
from offbook.phrases import one_line

_MOST_LINKS = 20
_LINK_MODE = "120000"
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\n(?:.*\n)*?size (\d{1,20})\s*")
_LFS_POINTER_BYTES = 1024
# Git sets some of these for a hook, and they would outrank the card's own folder.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")


class _Blob(NamedTuple):
    name: str
    id: str
    size: int


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    date: str
    author: str
    subject: str
    is_cut_off: bool
    """Whether a shallow clone may lack what came before it."""


@dataclass(frozen=True, slots=True)
class Revision:
    """One commit of one repository."""

    root: Path
    ref: str
    commit: str

    @property
    def text(self) -> str:
        short = self.commit[:7]
        return short if self.commit.startswith(self.ref) else f"{self.ref} ({short})"

    def holds(self, path: Path) -> bool:
        """Whether `path` lies in this repository at all, committed or not."""
        return bool(self._names(path))

    def read(self, path: Path, limit: int) -> bytes | None:
        """What a checkout would put at `path`; None if nothing."""
        blob = self._blob_for(path)
        if blob is None:
            return None
        files.require_within_reach(self.root / blob.name, BaselineError)
        self._refuse_over(limit, blob.size, path)
        stored = self._git("cat-file", "blob", blob.id) if blob.size < _LFS_POINTER_BYTES else b""
        if pointer := _LFS_POINTER.fullmatch(stored):
            self._refuse_over(limit, int(pointer[1]), path)
        done = _run(self.root, "cat-file", "--filters", f"--path={blob.name}", blob.id)
        if pointer and (done.returncode or _LFS_POINTER.fullmatch(done.stdout)):
            raise BaselineError(
                f"{path} at {self.text} is kept in Git LFS, and only its pointer is here. "
                f"Install Git LFS, then run `git lfs install` and `git lfs fetch origin "
                f"{self.commit}`. In GitHub Actions, give actions/checkout `lfs: true`."
            )
        data = _output(done, self.root)
        self._refuse_over(limit, len(data), path)
        return data

    def files_in(self, folder: Path) -> list[Path]:
        """What the folder held, whether or not it is still there."""
        inside = [f"{name}/" for name in self._names(folder)]
        listing = inside and _fields(
            self._git("ls-tree", "-z", "--name-only", self.commit, "--", *inside)
        )
        return sorted({folder / PurePosixPath(name).name for name in listing})

    def differs_at(self, path: Path) -> bool:
        """Whether a file that git tracks, at or under `path`, is other than it was."""
        names = self._names(path)
        # Unlike `git diff`, this never rewrites the index.
        counts = self._git("diff-index", "--numstat", self.commit, "--", *names) if names else b""
        changes = [line for line in counts.splitlines() if not line.startswith(b"0\t0\t")]
        if changes and all(line.startswith(b"-\t-\t") for line in changes):
            # It lists a binary file, as UTF-16 is to git, even if only its date has changed.
            return bool(self._git("diff-index", "--patch", self.commit, "--", *names))
        return bool(changes)

    def earlier_path(self, path: Path) -> Path | None:
        """Where the file lay then: at `path` unless it has been renamed. None if it is new."""
        if self._blob_for(path):
            return path
        for name in self._names(path) if os.path.lexists(path) else ():
            for earlier in self._earlier_names(name):
                if self._blob(earlier, path):
                    found = self.root / earlier
                    here = Path.cwd()
                    is_near = not path.is_absolute() and found.is_relative_to(here)
                    return found.relative_to(here) if is_near else found
        return None

    def commits_of(self, path: Path, most: int) -> list[Commit]:
        """Those that changed the file, under any of its names. The newest come first."""
        if not (names := self._names(path)):
            return []
        options = ("-z", "--follow", "--topo-order", "--no-show-signature", f"--max-count={most}")
        log = self._git(
            "log", *options, "--format=%H%n%P%n%as%n%an%n%s", self.commit, "--", names[-1]
        )
        is_shallow = _is_shallow(self.root)
        rows = (row.split("\n", 4) for row in log.decode(errors="replace").split("\0")[:-1])
        return [
            Commit(id_, tuple(parents.split()), date, author, subject, is_shallow and not parents)
            for id_, parents, date, author, subject in rows
        ]

    def _git(self, *arguments: str) -> bytes:
        return _output(_run(self.root, *arguments), self.root)

    def _refuse_over(self, limit: int, size: int, path: Path) -> None:
        if size > limit:
            raise BaselineError(
                f"{path} at {self.text} is over the limit of {limit // limits.MIB} MiB. "
                "Compare with another ref, or with a smaller file."
            )

    def _names(self, path: Path) -> list[str]:
        """`path` in the repository: first as given, since a link may once have led elsewhere."""
        full, real = Path(os.path.normpath(path.absolute())), Path(os.path.realpath(path))
        given = [
            full.relative_to(folder)
            for folder in reversed(full.parents)
            if Path(os.path.realpath(folder)) == self.root and os.path.realpath(full) == str(real)
        ]
        reached = [real.relative_to(self.root)] if real.is_relative_to(self.root) else []
        return list(dict.fromkeys(name.as_posix() for name in given[:1] + reached))

    def _blob_for(self, path: Path) -> _Blob | None:
        return next(filter(None, (self._blob(name, path) for name in self._names(path))), None)

    def _blob(self, name: str, path: Path) -> _Blob | None:
        """The file called `name`, by way of the links that the commit holds."""
        for _ in range(_MOST_LINKS):
            steps = [name, *map(str, PurePosixPath(name).parents[:-1])]
            listing = _fields(self._git("ls-tree", "-z", "-l", self.commit, "--", *steps))
            entries = {
                entry: about.split() for about, entry in (row.split("\t", 1) for row in listing)
            }
            link = next((s for s in steps if s in entries and entries[s][0] == _LINK_MODE), None)
            if link is None:
                _, kind, blob, size = entries.get(name, ["", "", "", ""])
                return _Blob(name, blob, int(size)) if kind == "blob" else None
            target = os.fsdecode(self._git("cat-file", "blob", entries[link][2]))
            leads_to = posixpath.join(self.root.as_posix(), posixpath.dirname(link), target)
            full = Path(os.path.normpath(leads_to + name.removeprefix(link)))
            if not full.is_relative_to(self.root):
                raise BaselineError(
                    f"{path} at {self.text} is a link to {target}, outside the repository, so git "
                    "does not know what it held. Give --against a copy of the earlier file."
                )
            name = full.relative_to(self.root).as_posix()
        raise BaselineError(
            f"{path} at {self.text} is a link that leads in a circle. Compare with another ref."
        )

    def _earlier_names(self, name: str) -> Iterator[str]:
        options = ("-z", "--name-status", "--find-renames", "--diff-filter=R")
        # Step by step first: a file that was renamed and later rewritten is unlike its old self.
        if _commit(self.root, "HEAD"):
            staged = _renames(self._git("diff-index", "--cached", *options, "HEAD", "--"))
            steps = self._git(
                *("log", "--format=", "--no-show-signature", "--topo-order", *options),
                *(f"{self.commit}..HEAD", "--"),
            )
            earlier = name
            for old, new in [*staged, *_renames(steps)]:
                if new == earlier:
                    yield (earlier := old)
        at_once = _renames(self._git("diff-index", "--cached", *options, self.commit, "--"))
        yield from (old for old, new in at_once if new == name)


def resolve(ref: str, near: Path) -> Revision:
    """`ref` in the repository that holds the file `near`."""
    if not ref.strip():
        raise BaselineError(
            "The git ref is empty. If it comes from a variable, check that it is set."
        )
    root = _root(near, ref)
    if commit := _commit(root, ref):
        return Revision(root, ref, commit)
    raise BaselineError(_why_unknown(root, ref))


def _root(near: Path, ref: str) -> Path:
    """A link's own repository counts only if the file that it leads to has none."""
    for path in (Path(os.path.realpath(near)), near.absolute()):
        folder = next(each for each in (path, *path.parents) if each.is_dir())
        done = _run(folder, "rev-parse", "--show-toplevel")
        if b"not a git repository (or any" not in done.stderr:
            top = os.fsdecode(_output(done, folder).removesuffix(b"\n"))
            return Path(os.path.realpath(top))
    raise BaselineError(
        f"{near} is not in a git repository, so '{ref}' cannot be a git ref. "
        "Give --against the path of the earlier file, or commit the card to a repository."
    )


def _commit(root: Path, ref: str) -> str | None:
    # No ref starts with a dash, so none is ever handed to git as an option.
    if ref.startswith(("-", "^")) or not ref.isprintable():
        return None
    # In two steps, since a suffix would become part of a search such as ":/fix".
    found = _object(root, ref)
    return found and _object(root, f"{found}^{{commit}}")


def _object(root: Path, name: str) -> str | None:
    return _run(root, "rev-parse", "--verify", "--quiet", name).stdout.decode().strip() or None


def _why_unknown(root: Path, ref: str) -> str:
    listed = _output(_run(root, "for-each-ref", "--format=%(refname:lstrip=2)"), root)
    known = listed.decode(errors="replace").splitlines()
    if not known and not _commit(root, "HEAD"):
        return (
            f"The repository at {root} has no commits yet, so there is no '{ref}' to compare "
            "with. Commit the card first."
        )
    said = [f"{ref!r} is not a branch, tag or commit in the repository at {root}."]
    name = re.split(r"[~^]|@\{", ref)[0]
    usual = {"main": "master", "master": "main"}.get(name.rpartition("/")[2])
    likely = [
        f"origin/{name}",
        *(each for each in known if each.partition("/")[2] == name),
        *difflib.get_close_matches(name[: limits.LABEL_CHARS], known, n=1),
        *(each for each in known if each.rpartition("/")[2] == usual),
    ]
    if ".." in ref or ":" in ref:
        said.append("Give one ref alone, such as main, with no range or path.")
    elif name != ref and _commit(root, name):
        said.append(f"The history of '{name}' does not go back so far here.")
    elif guess := next((each for each in likely if each in known), None):
        said.append(f"Did you mean '{guess}{ref.removeprefix(name)}'?")
    else:
        said.append("Check the name, or run `git fetch`.")
    if _is_shallow(root):
        said.append(
            "This is a shallow clone, so fetch the rest: in GitHub Actions, give "
            "actions/checkout `fetch-depth: 0`."
        )
    return " ".join(said)


def _is_shallow(root: Path) -> bool:
    return _run(root, "rev-parse", "--is-shallow-repository").stdout.strip() == b"true"


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _renames(output: bytes) -> list[tuple[str, str]]:
    fields = _fields(output)
    return list(zip(fields[1::3], fields[2::3], strict=True))


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    # In English, since some causes can be told only by git's own words.
    environment |= {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1"}
    try:
        return subprocess.run(
            ["git", "-C", folder, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            check=False,
        )
    except OSError as error:
        raise BaselineError(
            f"Comparing with a git ref needs the git program, which cannot be run "
            f"({error.strerror}). Install git, or give --against the path of the earlier file."
        ) from error


def _output(done: subprocess.CompletedProcess[bytes], folder: Path) -> bytes:
    if not done.returncode:
        return done.stdout
    said = done.stderr.decode(errors="replace").strip()
    if fix := re.search(r"git config --global --add safe\.directory .*", said):
        raise BaselineError(
            f"Git refuses the repository that holds {folder}, since another user owns it "
            f"(dubious ownership). This is usual in a container. If you trust it, run: {fix[0]}"
        )
    raise BaselineError(
        f"Git cannot read the repository that holds {folder}. Mend it, or give --against the "
        f"path of the earlier file. Git says: {one_line(said)}"
    )
