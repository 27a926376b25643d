"""What the fruit network's windows are cut from: orchards with outlined fruit, and sprites.

The orchard sets give only boxes. The fruit in each is outlined by comparing the colours at its
middle with those around it, and the roundest outlines also serve as cut-outs.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

import drawing
from drawing import X, Y, blend, colour, filled, noise, soft
from sets import Array, Picture, resize
from teacher import Example

CUT_SIDE = 48
CUT_REACH = 0.75  # of a box's size, from its centre
PLANTDOC_WITH_FRUIT = ("leaf_00010",)


@dataclass
class Scene:
    levels: list[Array]  # R, G, B and the fruit mask in bytes; each level is half of the last
    boxes: Array


def with_levels(image: Array, mask: Array, boxes: Array) -> Scene:
    levels = [np.dstack([image, mask])]
    while min(levels[-1].shape[:2]) > 100:
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return Scene(levels, boxes)


def outline(patch: Array, boxed: Array) -> tuple[Array, bool]:
    """How likely each pixel around a box is fruit, and whether the fruit is whole and round.
    `boxed` marks the pixels in any fruit's box."""
    places = np.linspace(-2 * CUT_REACH, 2 * CUT_REACH, CUT_SIDE, dtype=np.float32)
    reach = np.hypot(*np.meshgrid(places, places))
    lab = cv2.cvtColor(
        resize(patch, (CUT_SIDE, CUT_SIDE)).astype(np.float32) / 255, cv2.COLOR_RGB2Lab
    )
    colours = (lab - lab.mean((0, 1))) * np.array([0.35, 1, 1], np.float32)
    colours /= 0.8 + 0.3 * colours.std()
    colours = colours.reshape(-1, 3)

    def density(where: Array) -> Array:
        samples = colours[where.ravel()][:: where.sum() // 80 + 1]
        squares = (colours**2).sum(1)[:, None] + (samples**2).sum(1) - 2 * colours @ samples.T
        total: Array = (1 / (1 + squares / 4) ** 3).sum(1) / max(len(samples), 1)
        return total.reshape(reach.shape) + 1e-4

    outside = (reach > 1.05) & (resize(boxed, (CUT_SIDE, CUT_SIDE)) == 0)
    by_colour = np.log(density(reach < 0.65) / density(outside)).clip(-4, 3)
    by_place = np.interp(reach, (0, 0.6, 0.85, 1.05, 1.25), (0.7, 0.3, -0.4, -1.8, -6))
    likely = 1 / (1 + np.exp(-3 * cv2.GaussianBlur(by_colour + by_place, (5, 5), 0.9)))
    found = likely > 0.5
    if found.sum() < 0.5 * (reach < 1).sum() or by_colour[found].mean() < 1.7:
        return likely.astype(np.float32), False
    # Of all shapes with the same spread, an ellipse has the largest area.
    ellipse = 4 * np.pi * np.linalg.det(np.cov(np.nonzero(found))) ** 0.5
    return likely.astype(np.float32), bool(found.sum() > 0.985 * ellipse)


def trimmed(sprite: Array) -> Array:
    x, y, width, height = cv2.boundingRect((sprite[..., 3] > 64).astype(np.uint8))
    return np.ascontiguousarray(sprite[y : y + height, x : x + width, :4])


def orchard_scene(picture: Picture, cut_outs: list[Array]) -> Scene:
    """Adds its whole fruit to `cut_outs`."""
    image, boxes, margin = picture.read(), picture.boxes(), 128
    padded = cv2.copyMakeBorder(image, *[margin] * 4, cv2.BORDER_CONSTANT)
    mask = np.zeros(padded.shape[:2], np.uint8)
    boxes = boxes[(boxes[:, 2:] - boxes[:, :2]).min(1) >= 4]
    boxed = mask.copy()
    for x0, y0, x1, y1 in boxes.astype(int) + margin:
        boxed[y0:y1, x0:x1] = 255
    for box in boxes:
        centre, size = (box[:2] + box[2:]) / 2, box[2:] - box[:2]
        corners = np.round([centre - CUT_REACH * size, centre + CUT_REACH * size]).astype(int)
        (x0, y0), (x1, y1) = corners + margin
        patch = padded[y0:y1, x0:x1]
        found, whole = outline(patch, boxed[y0:y1, x0:x1])
        opacity = (soft(cv2.resize(found, patch.shape[1::-1]) - 0.5, 0.8) * 255).astype(np.uint8)
        mask[y0:y1, x0:x1] = np.maximum(mask[y0:y1, x0:x1], opacity)
        if (
            whole
            and size.min() > 44
            and corners.min() >= 0
            and (corners < image.shape[1::-1]).all()
        ):
            cut_outs.append(trimmed(np.dstack([patch, cv2.erode(opacity, np.ones((3, 3)))])))
    return with_levels(image, mask[margin:-margin, margin:-margin], boxes)


def shows_fruit(example: Example) -> bool:
    """A few pictures of leaves have a tomato or a strawberry behind them."""
    if example.picture.set_name != "strawberry-leaves":
        return example.picture.path.stem in PLANTDOC_WITH_FRUIT
    red, green = (example.image[..., channel].astype(int) for channel in (0, 1))
    return bool(((red > 130) & (red > 2.5 * green)).sum() > 20)


def leaf_scene(example: Example) -> Scene:
    nothing = np.zeros(example.image.shape[:2], np.uint8)
    return with_levels(example.image, nothing, np.zeros((0, 4), np.float32))


def skin_colour(random: Generator) -> Array:
    kinds = (
        ((-12, 12), (0.65, 1), (0.45, 1)),  # red
        ((15, 38), (0.7, 1), (0.75, 1)),  # orange
        ((40, 62), (0.5, 1), (0.7, 1)),  # yellow
        ((62, 110), (0.35, 0.85), (0.3, 0.85)),  # green
        ((215, 350), (0.2, 0.7), (0.15, 0.55)),  # plum and blueberry
        ((20, 45), (0.35, 0.7), (0.4, 0.7)),  # russet
    )
    return colour(random, *kinds[random.integers(len(kinds))])


def shaped_fruit(random: Generator) -> Array:
    """Round, oval or tapering, with a smooth, dimpled or seeded skin. The stalk's end is on top."""
    seeded = random.random() < 0.3
    taper = random.uniform(0.15, 0.4) if seeded else random.normal(-0.03, 0.14)
    width = random.uniform(0.6, 0.93) * (1 - taper * Y) / (1 + abs(taper) / 4)
    across = (X - random.normal(0, 0.06) * (Y**2 - 0.3)) / width
    depth = 1 - across**2 - (Y / 0.94) ** 2 + 0.03 * noise(random, 4)
    skin, blush = skin_colour(random), skin_colour(random)
    if seeded:
        skin = colour(random, (-6, 12), (0.7, 0.95), (0.55, 0.95))
        blush = colour(random, (45, 80), (0.2, 0.55), (0.65, 0.9))
        skin = skin if random.random() < 0.7 else blush
    ripeness = soft(noise(random, 3) - Y - random.uniform(0, 3), 2.5)
    picture = blend(filled(skin), blush, ripeness)
    if seeded:
        pitch = random.uniform(11, 18)
        pits = np.sin(np.arcsin(np.clip(across, -1, 1)) * pitch + noise(random, 5)) * np.sin(
            Y * pitch + noise(random, 5)
        )
        picture *= 1 - 0.25 * soft(pits - 0.45, 0.6)[..., None]
        seeds = colour(random, (15, 55), (0.5, 0.9), (0.4, 0.9))
        picture = blend(picture, seeds, soft(pits - 0.88, 0.15))
    x, y = random.normal((0, -0.25), 0.35)
    facing = (across * x + Y * y + np.sqrt(np.clip(depth, 0, 1))) / np.sqrt(x * x + y * y + 1)
    picture *= (1 - random.uniform(0.25, 0.75) * (1 - facing)).clip(0.15)[..., None]
    glint = np.clip(facing, 0, 1) ** random.uniform(8, 90) * random.uniform(0, 0.8)
    picture = blend(
        picture, np.full(3, 255), glint * (1 + 0.3 * seeded * noise(random, 40)).clip(0, 1)
    )
    opacity = soft(depth, 0.04)
    if seeded:
        sepals = 0.2 + 0.35 * np.abs(np.sin(np.arctan2(Y + 0.9, X) * 4 + random.uniform(0, 3))) ** 2
        calyx = soft(sepals - np.hypot(X * 0.8, Y + 0.9), 0.04)
        picture = blend(picture, colour(random, (75, 110), (0.5, 0.8), (0.3, 0.6)), calyx)
    return drawing.finish(random, picture, opacity, random.uniform(0.005, 0.05))


def rotted(random: Generator, sprite: Array) -> Array:
    rot = soft(drawing.rough_noise(random, random.uniform(2, 5)) - random.uniform(0.3, 1.3), 0.4)
    dead = drawing.dead_colour(random) * (1 + 0.12 * drawing.rough_noise(random, 14))[..., None]
    return np.dstack([blend(sprite[..., :3], dead, rot), sprite[..., 3]])


def in_bytes(sprite: Array) -> Array:
    return trimmed(np.clip(sprite * (1, 1, 1, 255), 0, 255).astype(np.uint8))


def drawn_fruit(random: Generator) -> Array:
    sprite = drawing.fruit(random) if random.random() < 0.3 else shaped_fruit(random)
    return in_bytes(rotted(random, sprite) if random.random() < 0.15 else sprite)
