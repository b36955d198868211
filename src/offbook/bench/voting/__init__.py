"""People's blind votes on two runs, and how far an A/B judge agrees with them."""
