"""Pages drawn for the tracer's tests. Positions are pixels from the top left corner."""

from itertools import pairwise

import cv2
import numpy as np
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

FINE = 4  # samples to a pixel, each way


class Page:
    def __init__(self, width=320, height=240):
        self.size = (width, height)
        self.image = Image.new("L", (FINE * width, FINE * height), 255)

    def area(self, corners, grey=0):
        """Exactly the samples whose centres lie in this convex polygon."""
        corners = np.asarray(corners, float) * FINE
        low, high = corners.min(0).astype(int), corners.max(0).astype(int) + 1
        x, y = np.ogrid[low[0] : high[0], low[1] : high[1]]
        sides = [
            (b[0] - a[0]) * (y + 0.5 - a[1]) > (b[1] - a[1]) * (x + 0.5 - a[0])
            for a, b in zip(corners, np.roll(corners, -1, 0))
        ]
        inside = np.all(sides, 0) | ~np.any(sides, 0)
        self.image.paste(grey, tuple(low.tolist()), Image.fromarray(inside.T))
        return self

    def box(self, x0, y0, x1, y1, grey=0):
        return self.area([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], grey)

    def line(self, *points, width=2.0, grey=0):
        points = np.asarray(points, float)
        for a, b in pairwise(points):
            along = (b - a) / np.hypot(*(b - a)) * width / 2
            across = along[::-1] * (1, -1)
            a, b = a - along / 2, b + along / 2
            self.area([a + across, b + across, b - across, a - across], grey)
        return self

    def arc(self, centre, radius, start, sweep, **pen):
        angles = np.linspace(start, start + sweep, int(radius * sweep / 3) + 2)
        return self.line(*(centre + radius * np.c_[np.cos(angles), np.sin(angles)]), **pen)

    def text(self, text, centre, height=16, degrees=0):
        """Turned anticlockwise as it is seen."""
        font = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", FINE * height / 0.73)
        side = int(font.getlength(text)) + 2 * FINE * height
        mask = Image.new("L", (side, side))
        ImageDraw.Draw(mask).text((side / 2, (side + FINE * height) / 2), text, 255, font, "ms")
        self.image.paste(0, tuple(int(FINE * c - side / 2) for c in centre), mask.rotate(degrees))
        return self

    def pixels(self):
        return np.array(self.image.reduce(FINE))


def scanned(pixels, noise=4.0, seed=0):
    """Blurred, on grey paper under uneven light, grainy, and saved as a JPEG."""
    light = np.linspace(0.95, 0.75, pixels.shape[1])
    grey = (30 + 0.85 * cv2.GaussianBlur(pixels, (0, 0), 0.7)) * light
    grey += np.random.default_rng(seed).normal(0, noise, grey.shape)
    packed = cv2.imencode(".jpg", grey.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    return cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)


def room():
    """Three walls of single lines, and a door's leaf and swing."""
    page = Page().line((100, 200), (30, 200), (30, 30), (290, 30), (290, 200), (170, 200))
    return page.line((100, 200), (100, 130)).arc((100, 200), 70, -np.pi / 2, np.pi / 2)
