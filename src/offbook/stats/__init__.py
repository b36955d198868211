"""Intervals, and what a curve of them means. Pure functions."""
