"""Which model plays characters best, on a fixed corpus."""
