"""Saved review procedures, on probation until a person lets them graduate."""
