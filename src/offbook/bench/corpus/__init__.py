"""The characters and questions of a bench."""
