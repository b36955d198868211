"""Hashes that are the same on every machine and in every release."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A 128-bit hash, in hex, of any JSON values."""
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:32]


def seed_from(*parts: object) -> int:
    """A seed in 1..2^31-1: some servers take zero to mean the clock, and some take 32 bits."""
    return int(digest(*parts), 16) % (2**31 - 1) + 1
