"""What photographs have and flat shapes lack. Each reads ``rng`` and acts with probability ``prob``."""

import cv2
import numpy as np

from cadvision.registry import TRANSFORMS


class Degradation:
    """Rewrites ``img``, and ``gt_clean`` too if the change belongs to the scene and not to the camera."""

    keys: tuple[str, ...] = ("img", "gt_clean")

    def __init__(self, prob: float = 1) -> None:
        self.prob = prob

    def __call__(self, sample: dict) -> dict:
        if sample["rng"].random() >= self.prob:
            return sample
        rng = sample["rng"]
        start = rng.bit_generator.state
        changed = dict.fromkeys(self.keys, self.degrade(sample, rng).clip(0, 1))
        if "gt_clean" in self.keys and sample.get("gt_clean", sample["img"]) is not sample["img"]:
            rng.bit_generator.state = start  # both get the same change
            changed["gt_clean"] = self.degrade(sample | {"img": sample["gt_clean"]}, rng).clip(0, 1)
        return sample | changed

    def degrade(self, sample: dict, rng: np.random.Generator) -> np.ndarray:
        raise NotImplementedError


@TRANSFORMS.register_module()
class Shade(Degradation):
    """Give every region of ``gt_segments`` its own smooth shading and faint texture."""

    def degrade(self, sample: dict, rng: np.random.Generator) -> np.ndarray:
        image, segments = sample["img"], sample["gt_segments"]
        height, width = segments.shape
        for period, strength in ((rng.uniform(20, 60), 0.1), (rng.uniform(1.5, 6), 0.025)):
            lattice = rng.standard_normal((int(height / period) + 2, int(width / period) + 2), np.float32)
            pattern = cv2.resize(lattice, (width, height), interpolation=cv2.INTER_CUBIC)
            regions = int(segments.max()) + 1
            tints = rng.normal(0, 1, (regions, 1)) + rng.normal(0, 0.3, (regions, 3))
            tints = (tints * strength * rng.random()).astype(np.float32)
            image = image + pattern[..., None] * tints.take(segments, axis=0)
        return image


@TRANSFORMS.register_module()
class LowerContrast(Degradation):
    """Fade the colours towards grey, and squeeze them into a random part of the range."""

    def degrade(self, sample: dict, rng: np.random.Generator) -> np.ndarray:
        saturation, contrast = rng.uniform(0.1, 1), 10 ** rng.uniform(-0.9, 0)
        mix = contrast * (saturation * np.eye(3) + (1 - saturation) * np.array([0.2, 0.7, 0.1]))
        return cv2.transform(sample["img"], np.c_[mix, np.full(3, rng.uniform(0, 1 - contrast))])


@TRANSFORMS.register_module()
class Blur(Degradation):
    """Defocus by a σ of 0.4 to 2 pixels."""

    keys = ("img",)

    def degrade(self, sample: dict, rng: np.random.Generator) -> np.ndarray:
        return cv2.GaussianBlur(sample["img"], (0, 0), 0.4 * 5 ** rng.random())


@TRANSFORMS.register_module()
class CompressJPEG(Degradation):
    """Save and load at a quality of 40 to 95."""

    keys = ("img",)

    def degrade(self, sample: dict, rng: np.random.Generator) -> np.ndarray:
        pixels = np.rint(sample["img"][..., ::-1] * 255).astype(np.uint8)
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))])
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.float32)[..., ::-1] / 255
