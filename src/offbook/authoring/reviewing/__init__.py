"""Asking a person about stored replies, so that judges can be measured against the answers."""
