"""Pictures and photos, for both jobs."""

from cadvision.io.readers.image.picture import MAX_PIXELS, Picture, as_rgb, check_size
from cadvision.io.readers.image.reader import SUFFIXES, count_pages, read_image, read_picture

__all__ = [
    "MAX_PIXELS",
    "SUFFIXES",
    "Picture",
    "as_rgb",
    "check_size",
    "count_pages",
    "read_image",
    "read_picture",
]
