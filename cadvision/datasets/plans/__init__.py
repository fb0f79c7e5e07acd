"""A generator of labelled floor plans. Lengths are metres."""
