"""Judges: checks that ask a model or a classifier, and so can be wrong."""
