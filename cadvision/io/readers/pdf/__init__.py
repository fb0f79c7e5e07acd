"""PDF, plotted or scanned."""

from cadvision.io.readers.pdf.reader import count_pages, read_pdf

__all__ = ["count_pages", "read_pdf"]
