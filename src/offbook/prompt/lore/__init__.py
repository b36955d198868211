"""Which lorebook entries enter a prompt, and where."""
