"""How large a PDF may be. A crowded A0 sheet has a few hundred thousand segments."""

MAX_PAGES = 2_000
MAX_OBJECTS = 2_000_000
MAX_SEGMENTS = 5_000_000
"""On one page. A curve counts as three."""
MAX_CONTENT_BYTES = 250_000_000
"""Of one page's streams, unpacked. It bounds PDFium's work, which comes before anything can be counted."""
MAX_DPI, MAX_PIXELS = 600, 300_000_000
"""A scan that is finer or larger is traced at a lower resolution."""
