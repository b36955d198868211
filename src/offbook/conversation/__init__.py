"""A character in conversation: the one way from a history to a prompt."""
