"""Checks on replies."""
