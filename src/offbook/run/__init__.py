"""Planning trials, sampling them and grading them."""
