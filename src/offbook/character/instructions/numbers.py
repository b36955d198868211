"""Numbers as cards write them."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), start=2)},
    **{digit: value for value, digit in enumerate("〇一二三四五六七八九")},
    "两": 2,
    "single": 1,
}
_SCALES = {"hundred": 100, "thousand": 1000, "十": 10, "百": 100, "千": 1000}


def whole_number(text: str) -> int | None:
    """The value of "1,200", "thirty-four" or "四十"; None for anything else."""
    digits = text.strip().replace(",", "")
    if digits.isdecimal():
        return int(digits) if len(digits) < 19 else None
    parts = [
        part for part in re.findall(r"[a-z]+|[^\s-]", text.lower()) if part not in ("a", "and")
    ]
    if not parts or any(part not in _VALUES and part not in _SCALES for part in parts):
        return None
    total = pending = 0
    for part in parts:
        if part in _SCALES:
            total, pending = total + (pending or 1) * _SCALES[part], 0
        else:
            pending += _VALUES[part]
    return total + pending
