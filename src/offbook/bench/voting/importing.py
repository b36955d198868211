"""Taking reviewers' files into evidence, all or nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from offbook.bench.loading import load_run
from offbook.bench.results import BenchRun
from offbook.bench.voting.formats import Cast, Key, KeyItem, Votes, person, read_key, read_votes
from offbook.bench.voting.ledger import Ballot, Ballots, store_change, stored_ballots
from offbook.bench.voting.pairs import Pairs, free_text_pairs
from offbook.errors import InputError
from offbook.evidence.store import Tables
from offbook.phrases import one_line


@dataclass(frozen=True, slots=True, kw_only=True)
class Comment:
    reviewer: str
    item: KeyItem
    cast: Cast


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    first: BenchRun
    second: BenchRun
    added: int
    unchanged: int
    replaced: int
    withdrawn: int
    comments: tuple[Comment, ...]


@dataclass(frozen=True, slots=True)
class _Offered:
    file: Path
    item: int
    ballot: Ballot


def import_votes(
    store: Tables, files: Sequence[Path], key_file: Path, *, replace: bool = False
) -> Imported:
    """With `replace`, the files stand for all that their reviewers say of this page's units."""
    key = read_key(key_file)
    read = {file: read_votes(file) for file in files}
    items = {each.item: each for each in key.items}
    for file, votes in read.items():
        _check_belongs(file, votes, key_file, key)
    offered = _merged(each for file in read for each in _offers(file, read[file], items))
    with store.transaction():
        first, second = _runs(store, key, key_file)
        pairs = free_text_pairs(first, second)
        for each in offered:
            _check_unchanged(each, items[each.item], pairs, (first, second), key_file)
        before = stored_ballots(store, key.runs)
        after = dict(before)
        if replace:
            people = {person(votes.reviewer) for votes in read.values()}
            for place in ((who, each.unit) for who in people for each in key.items):
                after.pop(place, None)
        done = Counter(_enter(each, before, after, replace) for each in offered)
        store_change(store, key.runs, before, after)
    comments = {
        (person(votes.reviewer), cast.item, cast.comment): Comment(
            reviewer=votes.reviewer.strip(), item=items[cast.item], cast=cast
        )
        for votes in read.values()
        for cast in votes.votes
        if cast.comment.strip()
    }
    return Imported(
        first=first,
        second=second,
        added=done["added"],
        unchanged=done["unchanged"],
        replaced=done["replaced"],
        withdrawn=len(before.keys() - after.keys()),
        comments=tuple(comments.values()),
    )


def _check_belongs(file: Path, votes: Votes, key_file: Path, key: Key) -> None:
    if votes.review != key.review:
        raise InputError(
            f"{file}: these votes are from another review ({votes.review[:40]}) than {key_file} "
            f"is the key to ({key.review[:40]}). Give the key that was written with their page."
        )
    known, seen = {each.item for each in key.items}, dict[int, str | None]()
    for cast in votes.votes:
        if cast.item not in known:
            raise InputError(
                f"{file}, item {cast.item}: this review has no such item; it has {len(known):,}. "
                "Download the votes again."
            )
        if seen.setdefault(cast.item, cast.vote) != cast.vote:
            raise InputError(
                f"{file}, item {cast.item}: it has two votes, {seen[cast.item] or 'null'} and "
                f"{cast.vote or 'null'}. Keep one."
            )


def _offers(file: Path, votes: Votes, items: dict[int, KeyItem]) -> Iterator[_Offered]:
    for cast in votes.votes:
        if cast.vote:
            item = items[cast.item]
            ballot = Ballot(
                reviewer=one_line(votes.reviewer),
                unit=item.unit,
                review=votes.review,
                vote=cast.vote,
                winner={"A": item.a.run, "B": item.b.run}.get(cast.vote),
                replies={side.run: side.replies for side in (item.a, item.b)},
            )
            yield _Offered(file, cast.item, ballot)


def _merged(offers: Iterator[_Offered]) -> list[_Offered]:
    """A skip is no opinion, so it gives way to a vote and never conflicts with one."""
    merged: dict[tuple[str, str], _Offered] = {}
    for each in offers:
        earlier = merged.setdefault(each.ballot.place, each)
        if earlier.ballot.vote == "skip":
            merged[each.ballot.place] = each
        elif each.ballot.vote not in ("skip", earlier.ballot.vote):
            raise InputError(
                f"{each.file}, item {each.item}: {each.ballot.reviewer} votes {each.ballot.vote} "
                f"here, but {earlier.ballot.vote} in {earlier.file}. Give only the file that "
                "stands; two people need two names."
            )
    return list(merged.values())


def _runs(store: Tables, key: Key, key_file: Path) -> tuple[BenchRun, BenchRun]:
    held = {bench.name for bench in store.benches.all()}
    for name in key.runs:
        if name not in held:
            raise InputError(
                f"{key_file}: this key is not for this evidence, which has no run {name[:80]}. "
                "Name the folder that the review was made from with --store."
            )
    return load_run(store, key.runs[0]), load_run(store, key.runs[1])


def _check_unchanged(
    offered: _Offered, item: KeyItem, pairs: Pairs, runs: Sequence[BenchRun], key_file: Path
) -> None:
    units = pairs.whole.get(item.unit)
    if not units or not all(map(offered.ballot.is_about, runs, units)):
        raise InputError(
            f"{offered.file}, item {offered.item}: the replies of {item.unit[:80]} in evidence are "
            f"not those that {key_file} says were shown. They have changed since, or the key "
            "has. Remove this vote, or make a new review."
        )


def _enter(offered: _Offered, before: Ballots, after: Ballots, replace: bool) -> str:
    new = offered.ballot
    old = before.get(new.place)
    # A vote on replies that are gone says nothing of these.
    if old is None or old.replies != new.replies:
        after[new.place] = new
        return "added"
    if old.meaning == new.meaning or (new.vote == "skip" and not replace):
        after[new.place] = old
        return "unchanged"
    if replace or old.vote == "skip":
        after[new.place] = new
        return "added" if old.vote == "skip" else "replaced"
    # On one page the sides can be named, and that tells a reviewer nothing of the key.
    same_page = old.review == new.review
    stored = f"voted {old.vote}" if same_page else "voted otherwise on another page of these runs"
    raise InputError(
        f"{offered.file}, item {offered.item}: {new.reviewer} votes {new.vote} here, but {stored}, "
        "and that is stored. Add --replace to let this file stand; two people need two names."
    )
