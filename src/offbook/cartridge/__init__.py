"""A character in a folder, with knowledge and memory: format, index, memory and transport."""
