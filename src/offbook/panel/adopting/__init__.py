"""Turning a finding into a probe."""
