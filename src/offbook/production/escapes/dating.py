"""When a fault came, and in which release."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from offbook import limits
from offbook.errors import InputError
from offbook.phrases import one_line
from offbook.production.escapes.ledger import Ledger
from offbook.production.escapes.records import Escape, Label, stamp
from offbook.production.releases import Release, find_release, in_force


def release_of(escape: Escape, releases: Sequence[Release]) -> str | None:
    """A release whose approvals were deleted keeps its escapes."""
    known = find_release(releases, escape.release) if escape.release else None
    if escape.release and (escape.release_named or not known):
        return known.name if known else escape.release
    current = in_force(releases, escape.moment)
    return current.name if current else None


def label_for(
    ledger: Ledger, releases: Sequence[Release], name: str, date: datetime | None
) -> Label:
    """With no date, a new label is dated now, and a known one stays as it is."""
    known = find_release(releases, name := checked_label(name))
    name = known.name if known else name
    label = Label(release=name, date=past(date) or now(), recorded=now())
    earlier = ledger.records.get(label.id)
    return (
        earlier
        if isinstance(earlier, Label) and (not date or earlier.date == label.date)
        else label
    )


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def past(date: datetime | None) -> str | None:
    # It is tomorrow already in some time zones.
    if date and date > datetime.now(UTC) + timedelta(days=1):
        raise InputError(f"{date:%Y-%m-%d} is in the future. Give the day with --date.")
    return stamp(date) if date else None


def checked_label(name: str) -> str:
    if not 0 < len(name := one_line(name)) <= limits.LABEL_CHARS:
        raise InputError(f"A release's label needs 1 to {limits.LABEL_CHARS:,} characters.")
    return name
