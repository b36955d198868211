"""The projection from a character and a history to messages."""
