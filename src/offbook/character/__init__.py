"""Who the model plays: the schema, a reader for each format, and instructions."""
