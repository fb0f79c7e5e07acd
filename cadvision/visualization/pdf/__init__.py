"""A result as a marked-up PDF."""

from cadvision.visualization.pdf.document import write_pdf

__all__ = ["write_pdf"]
