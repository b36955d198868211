"""The faults that any character can show, whatever its card says."""
