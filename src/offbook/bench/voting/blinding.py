"""Dealing a blind review: what its page may show and, apart from that, its key."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from offbook.bench.corpus.schema import Role, Turn
from offbook.bench.pairing import require_text
from offbook.bench.results import BenchRun, Unit
from offbook.bench.voting.formats import Key, KeyItem, Side
from offbook.bench.voting.naming import Giveaway, giveaways
from offbook.bench.voting.pairs import Pairs, free_text_pairs, mark_of, replies_of
from offbook.errors import InputError, OffbookError
from offbook.files import write_whole


@dataclass(frozen=True, slots=True)
class Exchange:
    turn: Turn
    a: str
    b: str


@dataclass(frozen=True, slots=True)
class Shown:
    number: int
    role: Role
    exchanges: tuple[Exchange, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Blind:
    """All that the page is made from, so nothing in it may tell the runs apart."""

    review: str
    language: str
    rules: str
    scripted: bool
    items: tuple[Shown, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    blind: Blind
    key: Key
    pairs: Pairs
    giveaways: tuple[Giveaway, ...]


def deal(first: BenchRun, second: BenchRun, sample: int | None = None) -> Review:
    pairs = free_text_pairs(first, second)
    require_text(first)
    require_text(second)
    if not pairs.whole:
        raise InputError(
            f"Runs {first.name} and {second.name} have no free-text unit that is whole in both "
            f"({pairs.missing:,} missing). `offbook bench report` "
            "says why."
        )
    luck, review = secrets.SystemRandom(), secrets.token_hex(8)
    count = min(sample or len(pairs.whole), len(pairs.whole))
    drawn = luck.sample(list(pairs.whole.values()), count)
    shown, keyed = [], []
    for number, (ours, theirs) in enumerate(drawn, 1):
        # A coin for each item. Were the sides balanced, the last could be told from the rest.
        (run_a, a), (run_b, b) = luck.sample([(first, ours), (second, theirs)], 2)
        shown.append(Shown(number, a.role, _exchanges(a, b)))
        keyed.append(KeyItem(item=number, unit=a.key, a=_side(run_a, a), b=_side(run_b, b)))
    return Review(
        blind=Blind(
            review=review,
            language=first.corpus.language,
            rules=first.corpus.rules,
            scripted=first.conditions.scripted or second.conditions.scripted,
            items=tuple(shown),
        ),
        key=Key(review=review, runs=(first.name, second.name), items=tuple(keyed)),
        pairs=pairs,
        giveaways=(
            *giveaways(first, [ours for ours, _ in drawn]),
            *giveaways(second, [theirs for _, theirs in drawn]),
        ),
    )


def key_beside(page: Path) -> Path:
    return page.parent / f"{page.stem}.key.json"


def save_review(key: Key, key_file: Path, page: str, page_file: Path) -> None:
    """Both or neither. No file is replaced, since no review can be dealt the same way twice."""
    if os.path.realpath(key_file) == os.path.realpath(page_file):
        raise InputError(f"{key_file}: the page and its key must be two files. Change --key.")
    claimed: list[Path] = []
    try:
        _claim(key_file, 0o600, "If it is a key, its votes could not be read without it", "--key")
        claimed.append(key_file)
        _claim(page_file, 0o666, "If it is a review, someone may be part of the way in", "--out")
        claimed.append(page_file)
        write_whole(key_file, f"{key.model_dump_json(indent=2)}\n".encode())
        write_whole(page_file, page.encode())
    except (OffbookError, KeyboardInterrupt):
        for path in claimed:
            path.unlink()
        raise


def _claim(path: Path, mode: int, harm: str, flag: str) -> None:
    try:
        path.touch(mode, exist_ok=False)
    except FileExistsError:
        raise InputError(
            f"{path}: it is already there. {harm}. Give another name with {flag}."
        ) from None
    except OSError as cause:
        raise InputError(f"{path}: cannot write it ({cause.strerror}). Check the path.") from cause


def _exchanges(a: Unit, b: Unit) -> tuple[Exchange, ...]:
    # White space around a reply is a habit of its back end, and would give that away.
    return tuple(
        Exchange(turn, left.strip(), right.strip())
        for turn, left, right in zip(a.item.turns, replies_of(a), replies_of(b), strict=True)
    )


def _side(run: BenchRun, unit: Unit) -> Side:
    return Side(run=run.name, replies=mark_of(unit))
