"""What the commands other than `test` print, as plain text and as JSON."""
