"""Images with boundary truth."""
