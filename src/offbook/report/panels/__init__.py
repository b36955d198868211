"""What a panel found, in the terminal, as a page and as JSON."""
