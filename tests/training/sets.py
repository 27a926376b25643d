"""The public sets that a bundled network may learn from, and how their folders are laid out."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MASK_SETS = ("coffee", "tomato", "plantdoc", "soybean-rust")
ORCHARD_SETS = ("apples-bbch76", "apples-bbch81", "pears", "cherries", "tomato-fruit")
CLASS_SETS = ("classes-beans", "classes-blackgram", "classes-citrus", "classes-apple")
ALL_SETS = (*MASK_SETS, "strawberry-leaves", *ORCHARD_SETS, *CLASS_SETS)
BOARD_SETS = ("coffee", "tomato", "classes-citrus", "classes-apple")

HELD_OUT_ONE_IN = 8


@dataclass(frozen=True)
class Picture:
    set_name: str
    path: Path

    @property
    def key(self) -> str:
        return f"{self.set_name}/{self.path.parent.name}/{self.path.stem}"

    @property
    def healthy(self) -> bool:
        named = self.path.parent.name == "healthy" or self.path.stem.startswith("healthy_")
        return named or self.set_name in ORCHARD_SETS

    @property
    def held_out(self) -> bool:
        """Whether it is kept from training, to choose settings on."""
        return zlib.crc32(self.key.encode()) % HELD_OUT_ONE_IN == 0

    def read(self) -> Array:
        return read_image(self.path, cv2.IMREAD_COLOR_RGB)

    def mask(self, folder: str) -> Array | None:
        path = self.path.parent.parent / folder / f"{self.path.stem}.png"
        return read_image(path, cv2.IMREAD_GRAYSCALE) if path.exists() else None

    def boxes(self) -> Array:
        """Rows of x0, y0, x1, y1."""
        path = self.path.parent.parent / "boxes" / f"{self.path.stem}.csv"
        rows = csv.DictReader(path.read_text().splitlines()) if path.exists() else ()
        corners = [[float(row[name]) for name in ("x0", "y0", "x1", "y1")] for row in rows]
        return np.array(corners, np.float32).reshape(-1, 4)


def read_image(path: Path, flags: int) -> Array:
    image = cv2.imread(str(path), flags)
    if image is None:
        raise SystemExit(f"{path} is not a picture")
    return image


def list_pictures(data: Path, set_name: str, half: str = "train") -> list[Picture]:
    pattern = "*/*" if set_name.startswith("classes-") else "images/*"
    paths = sorted((data / set_name / half).glob(pattern))
    if not paths:
        raise SystemExit(f"{data / set_name / half} has no pictures")
    return [Picture(set_name, path) for path in paths]


def size_for_area(image: Array, area: float, multiple: int = 1) -> tuple[int, int]:
    """The width and height that keep the shape of the image and hold about `area` pixels."""
    height, width = image.shape[:2]
    scale = (area / (width * height)) ** 0.5 / multiple
    return max(round(width * scale), 1) * multiple, max(round(height * scale), 1) * multiple


def resize(image: Array, size: tuple[int, ...]) -> Array:
    shrinks = size[0] < image.shape[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
