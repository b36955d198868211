"""Carrying a cartridge: packed for a drive, or pushed to a folder, a bucket or a registry."""
