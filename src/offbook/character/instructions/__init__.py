"""Splitting a character into instructions."""
