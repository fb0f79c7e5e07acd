"""The noise models of Kaleidoshapes. Each gives what to add to an H×W×3 image at a level σ."""

from collections.abc import Callable

import cv2
import numpy as np

from cadvision.errors import UsageError
from cadvision.registry import TRANSFORMS

NoiseModel = Callable[[np.random.Generator, np.ndarray, float], np.ndarray]


def gaussian(rng: np.random.Generator, image: np.ndarray, level: float) -> np.ndarray:
    return level * rng.standard_normal(image.shape, np.float32)


def sensor(rng: np.random.Generator, image: np.ndarray, level: float) -> np.ndarray:
    """Shot noise, whose variance grows with brightness, and read noise. Together they are σ at mid-grey."""
    shot = rng.uniform(0.3, 0.9)
    return gaussian(rng, image, level) * np.sqrt(2 * shot * image.clip(0, 1) + 1 - shot)


def pooled(rng: np.random.Generator, image: np.ndarray, level: float) -> np.ndarray:
    return cv2.blur(gaussian(rng, image, level), (7, 7))


def perlin(rng: np.random.Generator, image: np.ndarray, level: float) -> np.ndarray:
    """Perlin's gradient noise, with a period of 2 to 16 pixels."""
    period = 2 ** rng.uniform(1, 4)

    def weights(length: int) -> tuple[np.ndarray, np.ndarray]:
        """Each lattice line's fade at each pixel, and that fade times the offset from the line."""
        offset = (np.arange(length)[:, None] / period + rng.random() - np.arange(length / period + 2)).astype(
            "f"
        )
        t = 1 - np.minimum(abs(offset), 1)
        fade = t * t * t * (t * (6 * t - 15) + 10)
        return fade, fade * offset

    (fade_y, ramp_y), (fade_x, ramp_x) = weights(image.shape[0]), weights(image.shape[1])
    angles = rng.random((3, fade_y.shape[1], fade_x.shape[1]), np.float32) * (2 * np.pi)
    planes = fade_y @ np.cos(angles) @ ramp_x.T + ramp_y @ np.sin(angles) @ fade_x.T
    return level * planes.transpose(1, 2, 0)


def perlin_sensor(rng: np.random.Generator, image: np.ndarray, level: float) -> np.ndarray:
    return perlin(rng, image, level / 2) + sensor(rng, image, level / 2)


def grain(rng: np.random.Generator, image: np.ndarray, level: float) -> np.ndarray:
    """Noise that demosaicing or resizing has smeared over neighbouring pixels and channels."""
    noise = cv2.GaussianBlur(gaussian(rng, image, level), (0, 0), rng.uniform(0.4, 1))
    shared = rng.random()
    return shared * noise[..., :1] + (1 - shared) * noise


NOISE_MODELS: dict[str, NoiseModel] = {
    model.__name__: model for model in (gaussian, perlin_sensor, sensor, perlin, pooled, grain)
}
PAPER_SHARES = {"gaussian": 0.45, "perlin_sensor": 0.3, "sensor": 0.1, "perlin": 0.1, "pooled": 0.05}


@TRANSFORMS.register_module()
class AddNoise:
    """Add one kind of noise to ``img`` and clip it. Reads ``rng``.

    Args:
        levels: Range of σ.
        shares: How often each of ``NOISE_MODELS`` is drawn. By default as in the paper.
        skew: Above 1, low levels are drawn more often.
    """

    def __init__(
        self,
        levels: tuple[float, float] = (0.3, 0.8),
        shares: dict[str, float] | None = None,
        skew: float = 1,
    ) -> None:
        shares = shares or PAPER_SHARES
        if unknown := shares.keys() - NOISE_MODELS.keys():
            raise UsageError(
                f"Unknown noise {', '.join(sorted(unknown))}: choose from {', '.join(NOISE_MODELS)}."
            )
        self.levels, self.skew = levels, skew
        self.models = [NOISE_MODELS[name] for name in shares]
        self.shares = np.array(list(shares.values())) / sum(shares.values())

    def __call__(self, sample: dict) -> dict:
        rng, image, (low, high) = sample["rng"], sample["img"], self.levels
        model = self.models[rng.choice(len(self.models), p=self.shares)]
        noise = model(rng, image, low + (high - low) * rng.random() ** self.skew)
        return sample | {"img": (image + noise).clip(0, 1)}
