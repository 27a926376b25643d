"""DINOv2's features of each training picture, from which the teacher labels it."""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel

from sets import ALL_SETS, BOARD_SETS, ORCHARD_SETS, Array, Picture, list_pictures
from sets import resize, size_for_area

MODEL = "facebook/dinov2-small"
PATCH = 14
MEAN = (0.485, 0.456, 0.406)
DEVIATION = (0.229, 0.224, 0.225)

# The pictures of these sets are much alike, so a part of each will do.
LIMITS = {"classes-citrus": 200, "classes-apple": 240} | {name: 90 for name in ORCHARD_SETS}


def chosen_pictures(data: Path) -> list[Picture]:
    chosen = []
    for name in ALL_SETS:
        pictures = list_pictures(data, name)
        count = min(LIMITS.get(name, len(pictures)), len(pictures))
        chosen += [pictures[i * len(pictures) // count] for i in range(count)]
    return chosen


def features_path(work: Path, picture: Picture) -> Path:
    return work / "features" / f"{picture.key}.npy"


def load_features(work: Path, picture: Picture) -> Array:
    """Rows by columns by 384."""
    features: Array = np.load(features_path(work, picture)).astype(np.float32)
    return features


@torch.inference_mode()
def compute_features(work: Path, pictures: list[Picture]) -> None:
    missing = [picture for picture in pictures if not features_path(work, picture).exists()]
    if not missing:
        return
    model = AutoModel.from_pretrained(MODEL).eval()
    for picture in missing:
        image = picture.read()
        side = 17 if picture.set_name in BOARD_SETS else 21
        width, height = size_for_area(image, (side * PATCH) ** 2, PATCH)
        pixels = (resize(image, (width, height)) / 255 - MEAN) / DEVIATION
        batch = torch.from_numpy(pixels).float().permute(2, 0, 1)[None]
        tokens = model(pixel_values=batch).last_hidden_state[0, 1:]
        path = features_path(work, picture)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npy")
        np.save(partial, tokens.reshape(height // PATCH, width // PATCH, -1).half().numpy())
        partial.replace(path)
