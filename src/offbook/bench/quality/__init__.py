"""What a judge makes of a bench's free-text units, kept apart from their mechanics."""
