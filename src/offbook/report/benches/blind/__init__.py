"""The page of a blind review."""
