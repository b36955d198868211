"""Applications that hold conversations themselves: the user's, and Offbook's own."""
