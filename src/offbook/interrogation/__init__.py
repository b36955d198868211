"""A chained interrogation of a character, after PICon."""
