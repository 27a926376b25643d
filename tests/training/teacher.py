"""Labels the leaf, lesion and fruit pixels that the public sets leave unlabelled.

The teacher is a small classifier of DINOv2's patch features and each pixel's colour. It learns from
the sets' own masks and boxes, and from points.csv, whose points are model-labelled.
"""

import csv
import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from patch_features import load_features
from sets import BOARD_SETS, ORCHARD_SETS, Array, Picture, resize, size_for_area

LESION, LEAF, FRUIT = range(3)
UNKNOWN = -1.0
AREA = 224**2
STORED_AREA = 440**2
PIXELS_PER_PICTURE = 160
PATCH_FEATURES = 384
REDUCED_FEATURES = 32
STEPS = 2500

# The least share of a sick leaf that shows its disease, where only the picture is labelled.
LEAST_SHARE = {"greening": 0.3, "yellow_mosaic": 0.35, "powdery_mildew": 0.15}
USUAL_LEAST_SHARE = 0.03

Points = dict[str, list[tuple[float, float, bool]]]


@dataclass
class Example:
    picture: Picture
    image: Array
    labels: Array  # lesion, leaf and fruit, 0 to 255
    features: Array  # DINOv2's, reduced; the network is taught to predict them


def read_points() -> Points:
    points: Points = defaultdict(list)
    for row in csv.DictReader((Path(__file__).parent / "points.csv").read_text().splitlines()):
        points[row["picture"]].append((float(row["x"]), float(row["y"]), row["label"] == "leaf"))
    return points


def greenness(image: Array) -> Array:
    red, green, blue = cv2.split(image.astype(np.float32))
    index: Array = (2 * green - red - blue) / (red + green + blue + 30)
    return index


def colour_features(image: Array) -> Array:
    lab = cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    light = lab[..., :1] + 16
    tone = np.dstack([np.log(light / 60) * 2, lab[..., 1:] / light * 4])
    sample, green = tone[::4, ::4].reshape(-1, 3), greenness(image[::4, ::4]).ravel()
    foliage = np.median(sample[green >= np.quantile(green, 0.75)], axis=0)
    near, far = cv2.blur(tone, (5, 5)), cv2.blur(tone, (21, 21))
    roughness = cv2.blur(np.abs(tone - near), (5, 5))
    return np.dstack([tone, tone - foliage, 3 * (tone - near), 2 * (tone - far), 5 * roughness])


def box_ellipses(picture: Picture, shape: tuple[int, ...], scale: float, share: float) -> Array:
    inside = np.zeros(shape[:2], np.uint8)
    for x0, y0, x1, y1 in (picture.boxes() * scale).tolist():
        centre, axes = ((x0 + x1) / 2, (y0 + y1) / 2), ((x1 - x0) * share, (y1 - y0) * share)
        cv2.ellipse(inside, (centre, axes, 0.0), (1,), -1)
    return inside > 0


def given_mask(picture: Picture, folder: str, image: Array) -> Array | None:
    mask = picture.mask(folder)
    return None if mask is None else resize(mask, (image.shape[1], image.shape[0]))


def known_labels(picture: Picture, image: Array, scale: float) -> Array:
    labels = np.full((*image.shape[:2], 3), UNKNOWN, np.float32)
    lesion, leaf, fruit = (labels[..., i] for i in range(3))
    masks, leaves = given_mask(picture, "masks", image), given_mask(picture, "leaves", image)

    leaf[greenness(image) > 0.2] = 1
    if picture.set_name != "plantdoc":
        fruit[:] = 0
    if picture.healthy:
        lesion[:] = 0
    if masks is not None:
        lesion[:] = masks > 127
        leaf[cv2.erode(masks, np.ones((3, 3), np.uint8)) > 127] = 1
    if picture.set_name in BOARD_SETS:
        rim = np.pad(np.zeros(np.subtract(leaf.shape, 16), bool), 8, constant_values=True)
        leaf[rim & (np.abs(greenness(image)) < 0.015) & (image[..., 2] >= image[..., 1])] = 0
    if picture.set_name == "coffee" and leaves is not None:
        leaf[:] = leaves > 127
    elif leaves is not None:
        leaf[cv2.erode(leaves, np.ones((5, 5), np.uint8)) > 127] = 1
    if picture.set_name in ORCHARD_SETS:
        around, core = (box_ellipses(picture, image.shape, scale, s) for s in (1.1, 0.7))
        leaf[around], fruit[around] = UNKNOWN, UNKNOWN
        leaf[core], fruit[core] = 0, 1
    return labels


def sample_pixels(
    work: Path, picture: Picture, points: Points, random: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """Features and labels. The first rows are drawn evenly; the rest are the rarer labels."""
    whole = picture.read()
    image = resize(whole, size_for_area(whole, AREA))
    height, width = image.shape[:2]
    labels = known_labels(picture, image, width / whole.shape[1]).reshape(-1, 3)
    chosen = [random.choice(len(labels), PIXELS_PER_PICTURE)]
    for label in LESION, FRUIT:
        if len(marked := np.flatnonzero(labels[:, label] == 1)):
            chosen.append(random.choice(marked, min(len(marked) // 4, PIXELS_PER_PICTURE // 5)))
    for x, y, is_leaf in points[picture.key]:
        index = int(y * height) * width + int(x * width)
        labels[index, LEAF] = is_leaf
        if not is_leaf:
            labels[index, LESION] = 0
        chosen.append(np.full(10, index))

    pixels = np.concatenate(chosen)
    places = np.stack([(pixels % width + 0.5) / width, (pixels // width + 0.5) / height], 1)
    patches = functional.grid_sample(
        torch.from_numpy(load_features(work, picture)).permute(2, 0, 1)[None],
        torch.from_numpy(places * 2 - 1).float()[None, None],
        padding_mode="border",
        align_corners=False,
    )[0, :, 0].T
    colours = torch.from_numpy(colour_features(image).reshape(len(labels), -1)[pixels])
    return torch.cat([patches, colours], 1).half(), torch.from_numpy(labels[pixels])


class Teacher(nn.Module):
    def __init__(self, colours: int) -> None:
        super().__init__()
        self.patch = nn.Linear(PATCH_FEATURES, 48)
        self.colour = nn.Linear(colours, 48)
        self.rest = nn.Sequential(nn.ReLU(), nn.Linear(48, 32), nn.ReLU(), nn.Linear(32, 3))

    def forward(self, rows: Tensor) -> Tensor:
        patches = rows[..., :PATCH_FEATURES] * 0.3
        if self.training:
            # The noise makes it lean on colour, which is sharp, wherever colour can tell.
            patches = patches + 0.5 * torch.randn_like(patches)
        logits: Tensor = self.rest(self.patch(patches) + self.colour(rows[..., PATCH_FEATURES:]))
        return logits

    @torch.inference_mode()
    def label(self, features: Array, image: Array) -> Array:
        coarse = self.patch(torch.from_numpy(features) * 0.3).numpy()
        fine = torch.from_numpy(cv2.resize(coarse, (image.shape[1], image.shape[0])))
        logits: Array = self.rest(
            fine + self.colour(torch.from_numpy(colour_features(image)))
        ).numpy()
        return logits


def sick_leaf_loss(logits: Tensor, shares: Tensor) -> Tensor:
    """Asks that the likeliest share of each sick picture's leaf pixels be lesion."""
    on_leaf = logits[..., LEAF] > 3.5
    ranked = logits[..., LESION].masked_fill(~on_leaf, -30).sort(1, descending=True).values
    wanted = torch.arange(ranked.shape[1]) < (on_leaf.sum(1) * shares)[:, None]
    return (functional.softplus(-ranked) * wanted).sum() / wanted.numel()


def fit_teacher(work: Path, pictures: list[Picture], seed: int) -> Teacher:
    torch.manual_seed(seed)
    random, points = np.random.default_rng(seed), read_points()
    samples = [sample_pixels(work, picture, points, random) for picture in pictures]
    sick = [i for i, p in enumerate(pictures) if not p.healthy and p.set_name.startswith("classes")]
    bags = torch.stack([samples[i][0][:PIXELS_PER_PICTURE] for i in sick])
    shares = torch.tensor(
        [LEAST_SHARE.get(pictures[i].path.parent.name, USUAL_LEAST_SHARE) for i in sick]
    )
    rows, labels = (torch.cat(part) for part in zip(*samples))

    teacher = Teacher(rows.shape[1] - PATCH_FEATURES)
    optimiser = torch.optim.AdamW(teacher.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=STEPS)
    for step in range(STEPS):
        batch, bag = torch.randint(len(rows), (1024,)), torch.randint(len(bags), (4,))
        truth = labels[batch]
        weights = (truth >= 0) * torch.tensor([[1.0, 2.0, 1.0]]).where(truth == 0, 1.0)
        loss = functional.binary_cross_entropy_with_logits(
            teacher(rows[batch].float()), truth.clamp(min=0), weights
        )
        if step > STEPS // 5:
            loss = loss + 0.15 * sick_leaf_loss(teacher(bags[bag].float()), shares[bag])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return teacher.eval()


def snap_outline(image: Array, leaf: Array) -> Array:
    """Gives each pixel near the outline to the side whose colour nearby is more like its own."""
    unit = max(round(leaf.size**0.5 / 90), 2)
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2Lab).astype(np.float32) * (0.35, 1, 1)
    sides, distances, supports = [], [], []
    for side, reach in (leaf > 0.5, 2 * unit), (leaf <= 0.5, unit // 2):
        sure = cv2.erode(side.astype(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8))
        window = (8 * unit + 1,) * 2
        support = cv2.blur(sure.astype(np.float32), window)
        mean = cv2.blur(lab * sure[..., None], window) / (support[..., None] + 1e-6)
        sides.append(sure > 0)
        supports.append(support > 0.01)
        distances.append(np.linalg.norm(lab - mean, axis=2))
    by_colour = np.clip((distances[1] - distances[0]) / (sum(distances) + 4) * 2 + 0.6, 0, 1)
    doubtful = ~sides[0] & ~sides[1] & supports[0] & supports[1]
    return cv2.medianBlur(np.where(doubtful, by_colour, leaf).astype(np.float32), 3)


def without_rims(lesion: Array, leaf: Array) -> Array:
    """Drops lesions that only line the outline, where leaf and background mix."""
    square = np.ones((2 * max(round(leaf.size**0.5 / 90), 2) + 1,) * 2, np.uint8)
    inner = cv2.erode((leaf > 0.5).astype(np.uint8), square)
    kept: Array = np.minimum(lesion * leaf, cv2.dilate(lesion * inner, square, iterations=2))
    return kept


def label_picture(teacher: Teacher, picture: Picture, features: Array) -> tuple[Array, Array]:
    """The picture at its stored size, and its labels. What a set gives overrules the teacher."""
    whole = picture.read()
    area = min(whole.shape[0] * whole.shape[1], STORED_AREA)
    image = resize(whole, size_for_area(whole, area))
    logits = teacher.label(features, resize(whole, size_for_area(whole, AREA)))
    logits = cv2.resize(cv2.GaussianBlur(logits, (0, 0), 0.7), (image.shape[1], image.shape[0]))
    lesion, leaf, fruit = cv2.split(1 / (1 + np.exp(np.clip(-2 * logits, -30, 30))))
    masks, leaves = given_mask(picture, "masks", image), given_mask(picture, "leaves", image)

    if picture.set_name not in (*ORCHARD_SETS, "coffee", "soybean-rust"):
        leaf = snap_outline(image, leaf)
        lesion = without_rims(lesion, leaf)
    if picture.set_name == "coffee" and leaves is not None:
        leaf = leaves / 255
    elif leaves is not None:
        leaf = np.maximum(leaf, cv2.erode(leaves, np.ones((5, 5), np.uint8)) / 255)
        lesion = lesion * (leaves / 255)
    if picture.set_name == "soybean-rust":
        leaf = np.ones_like(leaf)
    if picture.set_name in ORCHARD_SETS:
        scale = image.shape[1] / whole.shape[1]
        around, core = (box_ellipses(picture, image.shape, scale, s) for s in (1.05, 0.6))
        fruit = np.maximum(np.sqrt(fruit) * around, core)
    else:
        fruit = np.zeros_like(fruit)
    lesion = lesion * (not picture.healthy) if masks is None else masks / 255
    if picture.set_name != "coffee":
        leaf = np.maximum(leaf, cv2.erode(lesion, np.ones((3, 3), np.uint8))) * (1 - fruit)
    return image, np.round(np.dstack([lesion, leaf, fruit]) * 255).astype(np.uint8)


def principal_axes(work: Path, pictures: list[Picture]) -> tuple[Array, Array]:
    """The mean of the patch features, and the matrix that reduces them to unit variance."""
    patches = [load_features(work, picture).reshape(-1, PATCH_FEATURES) for picture in pictures]
    rows = np.concatenate([part[::7] for part in patches])
    variances, axes = np.linalg.eigh(np.cov(rows.T))
    kept = slice(-REDUCED_FEATURES, None)
    return rows.mean(0), axes[:, kept] / np.sqrt(variances[kept].mean())


def labelled_examples(work: Path, pictures: list[Picture], seed: int) -> list[Example]:
    path = work / "examples.pickle"
    if not path.exists():
        teacher = fit_teacher(work, [p for p in pictures if not p.held_out], seed)
        mean, axes = principal_axes(work, pictures[::3])
        examples = []
        for picture in pictures:
            features = load_features(work, picture)
            reduced = ((features - mean) @ axes).astype(np.float32)
            examples.append(Example(picture, *label_picture(teacher, picture, features), reduced))
        with path.with_suffix(".partial").open("wb") as file:
            pickle.dump(examples, file)
        path.with_suffix(".partial").replace(path)
    with path.open("rb") as stored:
        loaded: list[Example] = pickle.load(stored)
    return loaded
