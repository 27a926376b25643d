"""What light and a camera do to a scene."""

import cv2
import numpy as np
from numpy.random import Generator

from sets import Array


def light_colour(random: Generator, grow_lamps: float) -> Array:
    if random.random() < grow_lamps:
        return np.array(
            [random.uniform(1, 1.4), random.uniform(0.55, 0.85), random.uniform(0.9, 1.4)]
        )
    return np.exp(random.normal(0, (0.06, 0.025, 0.09)))


def photograph(random: Generator, image: Array, grey: float = 0.07, lamps: float = 0.05) -> Array:
    """Changes exposure, white balance, saturation, sharpness and noise. Bytes in and out."""
    gains = light_colour(random, lamps) * np.exp(np.clip(random.normal(-0.03, 0.2), -0.7, 0.4))
    saturation = 0 if random.random() < grey else np.exp(random.normal(0, 0.18))
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([[0.299, 0.587, 0.114]])
    image = cv2.transform(image, mixing * gains)
    haze = random.uniform(0, 0.15) if random.random() < 0.2 else 0
    curve = np.linspace(0, 1, 256) ** np.exp(random.normal(0, 0.15)) * (1 - haze) + haze * 0.8
    image = cv2.LUT(image, np.round(curve * 255).astype(np.uint8))
    if random.random() < 0.15:
        image = cv2.GaussianBlur(
            image, (5, 5), random.uniform(0.4, 1.3), sigmaY=random.uniform(0.4, 1)
        )
    if random.random() < 0.3:
        grain = random.standard_normal((*image.shape[:2], 3 if saturation else 1), np.float32)
        image = np.clip(image + grain * random.uniform(1, 6), 0, 255).astype(np.uint8)
    if random.random() < 0.15:
        _, saved = cv2.imencode(
            ".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 95))]
        )
        image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))
    return image
