"""The SQLite store of prompts, replies and grades."""
