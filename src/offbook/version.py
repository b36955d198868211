"""The release number, which evidence records."""

__version__ = "0.1.0"
