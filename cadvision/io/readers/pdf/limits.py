"""How large a PDF may be. A crowded A0 sheet has a few hundred thousand segments."""

MAX_PAGES = 2_000
MAX_OBJECTS = 2_000_000
MAX_SEGMENTS = 5_000_000
"""On one page. A curve counts as three."""
