"""What the bench shows."""
