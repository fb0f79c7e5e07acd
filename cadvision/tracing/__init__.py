"""From pixels to curves, for both jobs."""
