"""Makes demo/photo.png, a still life under heavy noise, and the picture of its results."""

from pathlib import Path

import cv2
import numpy as np

import cadvision
from cadvision.io.writers.png import write_png

HERE = Path(__file__).parent
SIDE, FINE, ZOOM = 192, 8, 2


def still_life() -> np.ndarray:
    canvas = np.full((SIDE * FINE, SIDE * FINE, 3), (0.82, 0.78, 0.66), np.float32)

    def polygon(color: tuple, *xy: int) -> None:
        cv2.fillPoly(canvas, [np.reshape(xy, (-1, 2)).astype(np.int32) * FINE], color)

    def oval(color: tuple, x: int, y: int, a: int, b: int, turn: int = 0, arc: int = 360) -> None:
        cv2.ellipse(canvas, (x * FINE, y * FINE), (a * FINE, b * FINE), turn, 0, arc, color, -1)

    polygon((0.25, 0.3, 0.4), 100, 10, 182, 14, 182, 92, 100, 86)
    polygon((0.5, 0.75, 0.95), 108, 18, 174, 22, 174, 84, 108, 79)
    oval((1, 0.9, 0.35), 153, 41, 11, 11)
    polygon((0.2, 0.55, 0.35), 108, 79, 128, 48, 146, 71, 156, 62, 174, 84)
    polygon((0.5, 0.3, 0.18), 0, 138, 192, 128, 192, 192, 0, 192)
    polygon((0.1, 0.4, 0.3), 36, 26, 52, 26, 52, 62, 66, 84, 66, 160, 22, 160, 22, 84, 36, 62)
    polygon((0.92, 0.9, 0.85), 22, 102, 66, 102, 66, 134, 22, 134)
    oval((0.85, 0.15, 0.15), 113, 126, 19, 19)
    oval((1, 0.6, 0.1), 146, 128, 19, 19)
    oval((0.2, 0.3, 0.75), 130, 134, 46, 34, arc=180)
    oval((0.95, 0.88, 0.25), 76, 167, 21, 13, turn=-15)
    return cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def main() -> None:
    photo = HERE.parents[1] / "demo" / "photo.png"
    noisy = (still_life() + np.random.default_rng(0).normal(0, 0.3, (SIDE, SIDE, 3))).clip(0, 1)
    write_png(photo, noisy)
    result = cadvision.find_boundaries(photo, ZOOM)

    def fixed_point(points: np.ndarray) -> np.ndarray:
        return np.rint(((points + 0.5) * ZOOM - 0.5) * 16).astype(np.int32)

    lines = np.full(result.smooth.shape, 255, np.uint8)
    cv2.polylines(
        lines, [fixed_point(p) for p in result.curves.polylines], False, (0, 0, 0), 1, cv2.LINE_AA, 4
    )
    for points, color in ((result.curves.corners, (0, 114, 178)), (result.curves.junctions, (213, 94, 0))):
        for point in fixed_point(points).tolist():
            cv2.circle(lines, point, 48, color, -1, cv2.LINE_AA, 4)
    gap = np.ones((SIDE * ZOOM, 8, 3))
    panels = [noisy.repeat(ZOOM, 0).repeat(ZOOM, 1), gap, result.smooth, gap, lines / 255]
    write_png(HERE / "boundaries.png", np.hstack(panels))


if __name__ == "__main__":
    main()
