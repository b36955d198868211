"""Fixed scenarios: probes that fit any character, which a suite takes in by naming them."""
