"""Rows of plain text, in columns."""

from collections.abc import Iterable, Sequence


def aligned(rows: Iterable[Sequence[str]], indent: str = "  ") -> list[str]:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [f"{indent}{'  '.join(map(str.ljust, row, widths))}".rstrip() for row in table]
