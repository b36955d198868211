"""A chat model as the judge of which of two conversations is the better."""
