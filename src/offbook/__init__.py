"""Regression tests for AI characters."""
