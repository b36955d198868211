"""From options and `offbook.toml` to each package's own settings."""
