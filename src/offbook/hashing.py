"""Hashes that are the same on every machine and in every release."""

import hashlib
import json

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(*parts: object) -> str:
    """A 128-bit hash, in hex, of any JSON values."""
    return hashlib.sha256(_canonical(parts).encode()).hexdigest()[:32]


def seed_from(*parts: object) -> int:
    """A seed in 1..2^31-1: some servers take zero to mean the clock, and some take 32 bits."""
    return int(digest(*parts), 16) % (2**31 - 1) + 1
