"""Probes: the suite file, deriving it from a card, and the histories that it runs on."""
