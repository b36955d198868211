"""A live character, for chat and the servers."""
