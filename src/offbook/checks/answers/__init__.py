"""Whether a reply gives a fact, gets it wrong, or does not answer."""
