"""Users' memories, as `offbook memory` shows them."""

from collections.abc import Sequence

from offbook.cartridge.memory import Memory
from offbook.cartridge.memory.record import outdated_ids
from offbook.phrases import counted, listed, one_line

_NAMED = 10


def memories_json(memories: Sequence[Memory]) -> list[dict[str, object]]:
    outdated = outdated_ids(memories)
    return [m.model_dump(mode="json") | {"outdated": m.id in outdated} for m in memories]


def memories_text(memories: Sequence[Memory], user: str, users: Sequence[str]) -> str:
    if memories:
        return f"{_counted(len(memories))} of {user}:\n{_rows(memories)}"
    nothing = f"Nothing is remembered of {user}."
    if not users:
        return nothing
    return f"{nothing} There are memories of {listed(users, _NAMED)}: choose with --user NAME."


def added_text(memory: Memory, *, is_new: bool) -> str:
    return f"{'Remembered' if is_new else 'Already remembered'}:\n{_rows([memory])}"


def forgotten_text(count: int, memories: Sequence[Memory], user: str) -> str:
    if not count:
        return f"Nothing is remembered of {user}, so nothing was forgotten."
    return f"Forgot {_counted(count)} of {user}" + (f":\n{_rows(memories)}" if memories else ".")


def users_text(users: Sequence[str]) -> str:
    return "\n".join(map(one_line, users)) or "Nothing is remembered of anyone."


def _counted(count: int) -> str:
    return counted(count, "memory", "memories")


def _rows(memories: Sequence[Memory]) -> str:
    outdated = outdated_ids(memories)
    width = max(len(memory.kind) for memory in memories)
    return "\n".join(
        f"  {one_line(memory.id)}  {memory.time.date() if memory.time else ''!s:10}  "
        f"{memory.kind:{width}}  {one_line(memory.content)}"
        + (" (out of date)" if memory.id in outdated else "")
        for memory in memories
    )
