"""How much the fast path holds and does at once."""

from dataclasses import dataclass

from offbook.limits import MIB


@dataclass(frozen=True, slots=True, kw_only=True)
class Budget:
    prefix_tokens: int
    """Held in the prefix tree. One prefix alone may be longer."""
    tail_tokens: int
    """Held for questions and replies. The pool grows if one tail alone needs more."""
    rows: int = 256
    """Replies under way. Matrix products gain little from more."""
    pass_tokens: int = 384
    """Read in one forward pass, which bounds both its scratch memory and the wait for Ctrl-C."""
    shortest_segment: int = 32
    """Sharing fewer tokens than this saves less than one more attention call costs."""
    longest_question: int = 64
    """Anything longer joins the prefix, even if no other prompt shares it."""


def budget_for(weight_bytes: int, bytes_per_token: int) -> Budget:
    """Sized to keep a 360M model under 4 GiB, and to grow with a larger one."""
    memory = max(2048 * MIB, weight_bytes // 2)
    tokens = min(memory // bytes_per_token, 2**17)
    return Budget(prefix_tokens=tokens * 3 // 5, tail_tokens=tokens * 2 // 5)
