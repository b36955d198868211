"""Offbook against its peers, on one machine and many. docs/speed.md gives the method."""
