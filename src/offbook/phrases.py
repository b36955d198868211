"""Numbers, lists and quotations, worded the same way everywhere."""

from collections.abc import Iterable


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def tokens(number: int, *, exact: bool) -> str:
    return f"{'' if exact else 'about '}{counted(number, 'token')}"


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def floor_percent(floor: float) -> str:
    """A floor is the user's own figure, so it is not rounded."""
    return f"{floor * 100:g}%"


def points(share: float) -> str:
    return f"{share * 100:g} points"


def roughly(number: int) -> int:
    """To two figures, for an estimate."""
    return int(float(f"{number:.2g}"))


def listed(items: Iterable[object], most: int | None = None) -> str:
    """As in "a, b and c". Those past the first `most` are only counted."""
    names = list(map(str, items))
    if most and names[most:]:
        names[most:] = [f"{len(names) - most:,} more"]
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, length: int) -> str:
    text = one_line(text)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < 0.01 else f"${amount:,.2f}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"
