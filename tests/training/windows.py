"""The lesion network's training windows: real ones, edited ones, and composites."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

import drawing
from camera import photograph
from drawing import blend, colour, dead_colour, noise, rough_noise, soft
from sets import BOARD_SETS, MASK_SETS, ORCHARD_SETS, Array, resize
from teacher import REDUCED_FEATURES, Example

SIDE = 192
FEATURE_SIDE = SIDE // 16
VIEW_AREA = 272**2  # about what the product shows the network
LESION, LEAF, FRUIT, PEST = range(4)

# How often each set is drawn.
SET_WEIGHTS = {
    "coffee": 22,
    "tomato": 12,
    "plantdoc": 20,
    "soybean-rust": 4,
    "strawberry-leaves": 6,
    "classes-beans": 12,
    "classes-blackgram": 9,
    "classes-citrus": 5,
    "classes-apple": 6,
} | {name: 2.4 for name in ORCHARD_SETS}


@dataclass
class Window:
    image: Array  # float, 0 to 255
    labels: Array  # lesion, leaf, fruit and pest, 0 to 1
    features: Array | None = None  # only where the scene is as the teacher saw it
    exact: bool = True  # the lesion labels are given or drawn, not the teacher's

    def paste(self, sprite: Array, labels: Array | tuple[int, ...], shadow: Array | None) -> None:
        opacity = sprite[..., 3]
        if shadow is not None:
            self.image *= 1 - shadow[..., None]
        self.image = blend(self.image, sprite[..., :3], opacity)
        self.labels = blend(self.labels, np.asarray(labels, np.float32), opacity)
        self.features = None


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def placing(random: Generator, source: Array, target: Array, angle: float, stretch: float) -> Array:
    """The affine map that turns, mirrors and stretches about `source`, and moves it to `target`."""
    cos, sin = np.cos(angle), np.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) * (random.choice([-1, 1]) * stretch, 1 / stretch)
    return np.column_stack([linear, target - linear @ source])


def warp(image: Array, matrix: Array, border: int = cv2.BORDER_CONSTANT) -> Array:
    return cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=border)


def cut_window(random: Generator, example: Example, zoom: float | None = None) -> Window:
    height, width = example.image.shape[:2]
    if zoom is None:
        far = example.picture.set_name in ORCHARD_SETS
        zoom = log_uniform(random, 0.6, 2.4) if far else float(np.exp(random.normal(0, 0.27)))
        zoom *= random.uniform(1.5, 2.5) if not far and random.random() < 0.07 else 1
    scale = zoom * (VIEW_AREA / (width * height)) ** 0.5
    size = (round(width * scale), round(height * scale))
    centre = (
        0.5 + random.uniform(-1, 1, 2) * np.maximum(0.55 - SIDE / 2 / np.array(size), 0.05)
    ) * size
    angle = random.integers(4) * np.pi / 2 + (
        random.uniform(-0.8, 0.8) if random.random() < 0.4 else 0
    )
    matrix = placing(random, centre, np.full(2, SIDE / 2), angle, np.exp(random.normal(0, 0.06)))
    image, labels = (
        warp(resize(layer, size), matrix, cv2.BORDER_REFLECT).astype(np.float32)
        for layer in (example.image, example.labels)
    )
    cells = np.mgrid[0:SIDE:16, 0:SIDE:16][::-1].transpose(1, 2, 0) + 7.5
    places = (cv2.transform(cells, cv2.invertAffineTransform(matrix)) + 0.5) / size
    places = (places * example.features.shape[1::-1] - 0.5).astype(np.float32)
    features = cv2.remap(
        example.features, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    exact = example.picture.healthy or example.picture.set_name in MASK_SETS
    return Window(
        image, np.dstack([labels / 255, np.zeros((SIDE, SIDE), np.float32)]), features, exact
    )


def recolour(image: Array, where: Array, paint: Array, relief: float) -> Array:
    """The picture in one colour, keeping its light and shade."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) + 8
    shade = (grey * (where.sum() + 1e-3) / ((grey * where).sum() + 1e-3)) ** relief
    painted: Array = np.minimum(shade[..., None] * paint, 255).astype(np.float32)
    return painted


def lesion_shapes(random: Generator, host: Array, kind: int) -> Array:
    """Signed depth in pixels, of one large patch (kind 0), some spots (1) or many specks (2)."""
    places, inside = np.argwhere(host > 0.8), np.zeros((SIDE, SIDE), np.uint8)
    reach = len(places) ** 0.5
    radius = (
        reach * random.uniform(0.12, 0.65),
        log_uniform(random, 2.5, 11),
        random.uniform(0.7, 2.2),
    )[kind]
    count = (1, random.integers(1, 9), random.integers(3, 40))[kind]
    count = max(min(count, int(len(places) / 25 / radius**2)), 1)
    long = random.uniform(1, 3) if random.random() < 0.3 else 1
    angle = random.uniform(0, 180)
    for y, x in places[random.integers(len(places), size=count)].tolist():
        across = max(2 * radius * random.uniform(0.7, 1.3) - 1, 0.2)
        cv2.ellipse(inside, ((x, y), (across * long, across), angle), (1,), -1)
    depth = cv2.distanceTransform(inside, cv2.DIST_L2, 3) - cv2.distanceTransform(
        1 - inside, cv2.DIST_L2, 3
    )
    ragged = min(radius, 25) * random.choice([0, 0.1, 0.2])
    shapes: Array = np.clip(depth, -99, 99) + ragged * rough_noise(
        random, SIDE / radius / 1.5 + 2, SIDE
    )
    return shapes


def paint_lesions(
    random: Generator,
    window: Window,
    host: Array,
    kind: int,
    paint: Callable[[Generator], Array] = dead_colour,
) -> None:
    if (host > 0.8).sum() < 200:
        return
    depth = lesion_shapes(random, host, kind)
    opacity = soft(depth, random.uniform(0.8, (5, 2.5, 1.2)[kind])) * host
    if kind < 2 and random.random() < 0.35:
        halo = colour(random, (45, 62), (0.6, 0.9), (0.6, 0.9))
        glow = soft(depth + 1, random.uniform(3, 10)) * host * random.uniform(0.5, 1)
        window.image = blend(window.image, recolour(window.image, glow, halo, 0.7), glow)
    dead = recolour(window.image, opacity, paint(random), random.uniform(0.3, 1))
    if kind < 2 and random.random() < 0.5:
        core = soft(depth + noise(random, 20, SIDE) - random.uniform(1, 8), 4)
        dead = blend(dead, paint(random), core * random.uniform(0.4, 1))
    dead *= 1 + random.choice([0, 0.02, 0.06, 0.14]) * rough_noise(random, 24, SIDE)[..., None]
    window.image = blend(window.image, dead, opacity)
    window.labels[..., LESION] = np.maximum(window.labels[..., LESION], opacity)
    window.features = None


def change_pigment(random: Generator, window: Window) -> None:
    """Makes the living tissue purple, red or another green, or kills all of it."""
    leaf = window.labels[..., LEAF]
    living, kind = leaf * (1 - window.labels[..., LESION]), random.random()
    if kind < 0.5:
        paint = colour(random, (275, 345), (0.35, 0.75), (0.24, 0.5))
    elif kind < 0.75:
        paint = colour(random, (72, 165), (0.2, 0.9), (0.2, 0.75))
    else:
        paint = colour(random, (15, 36), (0.45, 0.8), (0.3, 0.65))
        window.labels[..., LESION], window.features = leaf, None
    window.image = blend(window.image, recolour(window.image, living, paint, 0.9), living)


def wither(random: Generator, window: Window) -> None:
    """Fades a leaf through yellow to dead, from one side."""
    leaf = window.labels[..., LEAF]
    angle, (rows, columns) = random.uniform(0, 6.3), np.indices(leaf.shape)
    along = rows * np.cos(angle) + columns * np.sin(angle)
    if (leaf > 0.5).sum() < 100:
        return
    along = (along - along[leaf > 0.5].mean()) / (along[leaf > 0.5].std() + 1) - random.uniform(
        -0.3, 1
    )
    pale, yellow = colour(random, (65, 95), (0.3, 0.6), (0.5, 0.8)), colour(
        random, (40, 55), (0.4, 0.7), (0.7, 0.95)
    )
    for paint, where in (
        (pale, leaf),
        (yellow, soft(along, 0.7)),
        (dead_colour(random), soft(along - 1, 0.3)),
    ):
        window.image = blend(window.image, recolour(window.image, leaf, paint, 0.5), where * leaf)
    window.labels[..., LESION] = np.maximum(window.labels[..., LESION], soft(along, 0.2) * leaf)


def add_shade_or_glare(random: Generator, window: Window) -> None:
    patch = soft(noise(random, random.uniform(2, 6), SIDE) - 0.3, log_uniform(random, 0.08, 1.5))
    if random.random() < 0.7:
        window.image *= 1 - patch[..., None] * random.uniform(0.25, 0.6) * np.array(
            [1, 1, 0.92], np.float32
        )
    else:
        glare = soft(noise(random, 5, SIDE) - 1.3, 1.5) * random.uniform(0.3, 0.7)
        window.image = blend(window.image, np.array([245, 250, 255], np.float32), glare)


def add_clutter(random: Generator, image: Array) -> None:
    """Frames, straps, stakes and crumbs, as on a bench."""
    for _ in range(random.integers(1, 9)):
        paint = colour(random, (0, 360), (0, 0.2), (0.02, 1)).tolist()
        x, y, angle = random.uniform(0, SIDE), random.uniform(0, SIDE), random.choice([0, 90, 30])
        size = (log_uniform(random, 2, 70), log_uniform(random, 30, 400))
        corners = cv2.boxPoints(((x, y), size, angle + random.normal(0, 2)))
        cv2.fillConvexPoly(image, corners.astype(np.int32), paint)
    crumb = colour(random, (15, 50), (0.1, 0.7), (0.1, 0.7)).tolist()
    for x, y in random.integers(SIDE, size=(random.choice([0, 10, 80]), 2)).tolist():
        cv2.circle(image, (x, y), int(random.integers(3)), crumb, -1)
    cv2.GaussianBlur(image, (3, 3), 0.6, dst=image)


def add_swarm(random: Generator, window: Window) -> None:
    """Aphids, mites, scales or grubs, as plain shapes on the leaves."""
    places = np.argwhere(window.labels[..., LEAF] > 0.9)
    bodies, length = np.zeros((2 * SIDE, 2 * SIDE), np.uint8), log_uniform(random, 2.4, 70)
    for y, x in random.permutation(places[::7])[
        : random.integers(1, 3 + int(250 / length))
    ].tolist():
        axes = (length * random.uniform(0.8, 1.2), length * random.uniform(0.45, 1))
        box = ((2 * x, 2 * y), axes, random.uniform(0, 180))
        if random.random() < 0.15:
            cv2.fillConvexPoly(bodies, cv2.boxPoints(box).astype(np.int32), (255,))
        else:
            cv2.ellipse(bodies, box, (255,), -1)
    opacity = resize(bodies, (SIDE, SIDE)).astype(np.float32) / 255
    pale = random.random() < 0.85
    paint = colour(random, (42, 66), (0.1, 0.6), (0.72, 0.95)) if pale else np.full(3, 25.0)
    window.image = blend(window.image, paint, opacity)
    window.labels[..., PEST] = np.minimum(opacity * 1.6, 1)
    window.labels[..., LESION] *= 1 - opacity
    window.features = None


def add_specks(random: Generator, window: Window) -> None:
    """Young lesions, down to about a pixel wide."""
    places = np.argwhere(window.labels[..., LEAF] > 0.9)
    spots, radius = np.zeros((3 * SIDE, 3 * SIDE), np.uint8), log_uniform(random, 1.7, 9)
    for y, x in random.permutation(places[::7])[
        : random.integers(3, 8 + int(100 / radius))
    ].tolist():
        centre = (3 * x + int(random.integers(3)), 3 * y + int(random.integers(3)))
        cv2.circle(spots, centre, round(radius * random.uniform(0.8, 1.3)), (255,), -1)
    opacity = resize(spots, (SIDE, SIDE)).astype(np.float32) / 255
    paint = (
        colour(random, (15, 38), (0.55, 0.85), (0.35, 0.7))
        if random.random() < 0.7
        else dead_colour(random)
    )
    window.image = blend(window.image, paint, opacity)
    window.labels[..., LESION] = np.maximum(
        window.labels[..., LESION], np.minimum(opacity * 1.6, 1)
    )
    window.features = None


def grass_blades(random: Generator) -> tuple[Array, Array]:
    """A sprite of cereal leaves the size of a window, some of them yellowed, and its labels."""
    layers = np.zeros((SIDE, SIDE, 4), np.uint8)
    dead = np.zeros((SIDE, SIDE), np.uint8)
    green, width = random.uniform(75, 125), log_uniform(random, 1.5, 9)
    heading, sick_share = random.uniform(0, 6.3), random.choice([0, 0.1, 0.25])
    along = np.linspace(-1, 1, 12)[:, None]
    for _ in range(int(random.uniform(30, 170) / width)):
        angle = heading + random.normal(0, 0.4)
        forward = np.array([np.cos(angle), np.sin(angle)])
        across = forward[::-1] * (1, -1)
        spine = random.uniform(0, SIDE, 2) + along * forward * random.uniform(50, 150)
        spine += along**2 * across * random.normal(0, 14)
        half = across * width * random.uniform(0.5, 1.2) * (1 - along**4)
        outline = [(np.vstack([spine + half, (spine - half)[::-1]]) * 16).astype(np.int32)]
        sick = bool(random.random() < sick_share)
        hue, value = ((28, 54), (0.65, 1)) if sick else ((green - 10, green + 10), (0.3, 0.85))
        paint = colour(random, hue, (0.35, 0.85), value).tolist()
        cv2.fillPoly(layers, outline, (*paint, 255), cv2.LINE_AA, 4)
        cv2.fillPoly(dead, outline, (255 * sick,), cv2.LINE_AA, 4)
    opacity = layers[..., 3].astype(np.float32) / 255
    light = (1 + 0.1 * rough_noise(random, 8, SIDE)) / (opacity + 1e-3)
    labels = np.dstack([dead / 255, np.ones_like(opacity), opacity * 0, opacity * 0])
    return np.dstack([layers[..., :3] * light[..., None], opacity]), labels


def cut_out_leaf(example: Example) -> Array | None:
    """A sprite with the lesion label as a fifth channel, if the whole leaf is in the picture."""
    whole = example.labels[..., LEAF] > 127
    x, y, width, height = cv2.boundingRect(whole.astype(np.uint8))
    if min(x, y) == 0 or x + width == whole.shape[1] or y + height == whole.shape[0]:
        return None
    opacity = cv2.erode(whole.astype(np.uint8) * 255, np.ones((3, 3), np.uint8))
    sprite = np.dstack([example.image, opacity, example.labels[..., LESION]])
    return sprite[y : y + height, x : x + width] if opacity.any() else None


class Windows:
    def __init__(self, examples: list[Example], seed: int) -> None:
        self.random = random = np.random.default_rng(seed)
        self.by_set: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            # The healthy leaves are few, and silence on them matters most.
            repeats = 2 if example.picture.healthy else 1
            self.by_set[example.picture.set_name] += [example] * repeats
        on_boards = [e for e in examples if e.picture.set_name in BOARD_SETS]
        self.leaves = [leaf for leaf in map(cut_out_leaf, on_boards) if leaf is not None]
        self.healthy = [
            e for e in examples if e.picture.healthy and e.picture.set_name not in ORCHARD_SETS
        ]
        self.sick = [
            e
            for e in examples
            if e.picture.set_name in MASK_SETS and 2 < e.labels[..., LESION].mean() < 50
        ]
        self.soils = [e for e in self.by_set["classes-beans"] if e.labels[..., LEAF].mean() < 130]
        self.insects = [drawing.winged_insect(random) for _ in range(500)]
        self.insects += [drawing.crawling_insect(random) for _ in range(200)]
        self.flowers = [drawing.flower(random) for _ in range(200)]
        self.equipment = [drawing.equipment(random) for _ in range(120)]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def example(self, among: list[Example] | None = None) -> Example:
        if among is None:
            weights = np.array(list(SET_WEIGHTS.values()))
            among = self.by_set[self.random.choice(list(SET_WEIGHTS), p=weights / weights.sum())]
        return among[self.random.integers(len(among))]

    def place(self, sprite: Array, length: float, spread: float, stretch: float = 1) -> Array:
        """The sprite somewhere in a window, with its longer side `length` pixels long."""
        random, scale = self.random, length / max(sprite.shape[:2])
        size = (max(round(sprite.shape[1] * scale), 1), max(round(sprite.shape[0] * scale), 1))
        target = SIDE * (0.5 + random.uniform(-spread, spread, 2))
        stretch *= np.exp(random.normal(0, 0.1))
        matrix = placing(random, np.array(size) / 2, target, random.uniform(0, 6.3), stretch)
        parts = [
            resize(np.ascontiguousarray(sprite[..., i : i + 4]), size)
            for i in range(0, sprite.shape[2], 4)
        ]
        colours = warp(parts[0], matrix, cv2.BORDER_REPLICATE).astype(np.float32)
        colours[..., 3] = warp(np.ascontiguousarray(parts[0][..., 3]), matrix)
        return np.dstack([colours, *(warp(part, matrix) for part in parts[1:])])

    def shadow(self, sprite: Array, offset: Array, depth: float) -> Array:
        moved = warp(np.ascontiguousarray(sprite[..., 3]), np.column_stack([np.eye(2), offset]))
        shadow: Array = cv2.blur(moved, (int(self.random.integers(1, 8)),) * 2) * depth
        return shadow

    def scatter(
        self,
        window: Window,
        sprites: list[Array],
        count: int,
        length: float,
        labels: tuple[int, ...],
    ) -> None:
        sprite = sprites[self.random.integers(len(sprites))]
        for _ in range(count):
            window.paste(
                self.place(sprite, length * self.random.uniform(0.7, 1.2), 0.48), labels, None
            )

    def backdrop(self) -> Window:
        random, kind = self.random, self.random.random()
        if kind < 0.15:
            return cut_window(random, self.example(self.soils), random.uniform(0.8, 2))
        if kind < 0.27:
            return cut_window(random, self.example(self.by_set[random.choice(ORCHARD_SETS)]))
        grain = random.choice([0, 0.01, 0.04])
        if kind < 0.52:
            paint = colour(random, (0, 360), (0, 0.1), (0.7, 1.15))
        elif kind < 0.72:
            paint, grain = colour(random, (0, 360), (0, 0.3), (0.02, 0.25)), random.uniform(0, 0.3)
        elif kind < 0.88:
            paint, grain = colour(random, (5, 40), (0.25, 0.65), (0.25, 0.8)), random.uniform(
                0.02, 0.25
            )
        else:
            paint = colour(random, (170, 400), (0, 0.9), (0.2, 1))
        light = (
            1
            + random.uniform(0, 0.1) * noise(random, 3, SIDE)
            + grain * rough_noise(random, log_uniform(random, 6, 70), SIDE)
        )
        image = np.clip(light[..., None] * paint, 0, 255).astype(np.float32)
        if self.chance(0.3):
            add_clutter(random, image)
        return Window(image, np.zeros((SIDE, SIDE, 4), np.float32))

    def cereal(self) -> Window:
        soil = self.chance(0.5)
        window = cut_window(self.random, self.example(self.soils), 2) if soil else self.backdrop()
        window.paste(*grass_blades(self.random), None)
        return window

    def loose_leaf(self, length: float, spread: float) -> tuple[Array, Array]:
        """A sprite the size of a window, and its labels."""
        random = self.random
        if self.chance(0.3):
            sprite = self.place(drawing.plain_leaf(random), length * 1.2, spread)
            lesion = np.zeros((SIDE, SIDE), np.float32)
        else:
            stretch = random.uniform(1, 2.2) if self.chance(0.2) else 1
            sprite = self.place(
                self.leaves[random.integers(len(self.leaves))], length, spread, stretch
            )
            sprite[..., 3] /= 255
            lesion = sprite[..., 4] / 255
        if self.chance(0.25):
            holes = rough_noise(random, random.uniform(6, 20), SIDE)
            sprite[..., 3] *= soft(random.uniform(1.3, 2.2) - holes, 0.2)
        elif self.chance(0.3) and (sprite[..., 3] > 0.8).sum() > 2000:
            sprite[..., 3] *= soft(
                -lesion_shapes(random, sprite[..., 3], 1) - random.uniform(0, 6), 1
            )
        leaf = Window(
            np.ascontiguousarray(sprite[..., :3]),
            np.dstack([lesion, sprite[..., 3], lesion * 0, lesion * 0]),
        )
        if self.chance(0.17):
            change_pigment(random, leaf)
        elif self.chance(0.2):
            wither(random, leaf)
        if self.chance(0.5):
            paint_lesions(random, leaf, sprite[..., 3], random.choice([0, 0, 1, 2]))
        leaf.labels[..., LESION] /= np.maximum(sprite[..., 3], leaf.labels[..., LESION]) + 1e-6
        leaf.labels[..., LEAF] = 1
        return np.dstack([leaf.image, sprite[..., 3]]), leaf.labels

    def loose_leaves(self) -> Window:
        random, window = self.random, self.backdrop()
        count = random.choice([0, 1, 1, 1, 1, 1, 2, 4, 7])
        offset, depth = random.normal(0, 5, 2), random.choice([0, 0.2, 0.5, 0.85])
        if self.chance(0.35):
            self.scatter(window, self.equipment, 1, log_uniform(random, 30, 200), (0, 0, 0, 0))
        for _ in range(count):
            length = (
                random.uniform(110, 340) if count == 1 else log_uniform(random, 18, 500 / count)
            )
            sprite, labels = self.loose_leaf(length, 0.15 if count == 1 else 0.45)
            window.paste(sprite, labels, self.shadow(sprite, offset, depth))
        if count == 1 and self.chance(0.35):
            # As a small leaf looks when it is cropped out and enlarged.
            window.image = cv2.GaussianBlur(window.image, (0, 0), random.uniform(0.8, 2))
        return window

    def single_fruit(self) -> Window:
        random = self.random
        window = (
            cut_window(random, self.example(self.healthy)) if self.chance(0.25) else self.backdrop()
        )
        sprite = self.place(drawing.fruit(random), log_uniform(random, 80, 270), 0.15)
        window.paste(
            sprite,
            (0, 0, 1, 0),
            self.shadow(sprite, random.normal(0, 5, 2), random.uniform(0, 0.4)),
        )
        if self.chance(0.65):
            paint_lesions(random, window, sprite[..., 3], int(self.chance(0.3)), drawing.rot_colour)
        return window

    def clean_leaf(self) -> Window:
        if self.chance(0.55):
            return cut_window(self.random, self.example(self.healthy))
        window = self.backdrop()
        leaf = self.place(drawing.plain_leaf(self.random), self.random.uniform(180, 420), 0.15)
        window.paste(leaf, (0, 1, 0, 0), None)
        return window

    def swarming(self) -> Window:
        add_swarm(self.random, window := self.clean_leaf())
        return window

    def speckled(self) -> Window:
        add_specks(self.random, window := self.clean_leaf())
        return window

    def infested(self) -> Window:
        random = self.random
        if self.chance(0.25):
            window = self.loose_leaves()
        else:
            window = cut_window(random, self.example(), log_uniform(random, 0.8, 2.2))
        large = self.chance(0.8)
        if large and self.chance(0.5):
            window.image = cv2.GaussianBlur(window.image, (0, 0), random.uniform(1, 5))
        if self.chance(0.65 if large else 0.2):
            self.scatter(
                window,
                self.flowers,
                int(random.integers(1, 5)),
                log_uniform(random, 35, 170),
                (0, 0, 0, 0),
            )
        if large:
            insect = self.insects[random.integers(len(self.insects))]
            window.paste(self.place(insect, random.uniform(70, 290), 0.2), (0, 0, 0, 1), None)
        else:
            length = log_uniform(random, 5, 45)
            self.scatter(
                window,
                self.insects[400:],
                int(random.integers(1, 9)),
                length,
                (0, length < 12, 0, 1),
            )
        return window

    def infected(self) -> Window:
        """A healthy plant with lesions painted on, or moved over from another crop."""
        random = self.random
        near = self.chance(0.7)
        among = self.healthy if near else self.by_set[random.choice(ORCHARD_SETS[:4])]
        window = cut_window(random, self.example(among), None if near else random.uniform(2, 4))
        leaf = window.labels[..., LEAF].copy()
        if self.chance(0.5):
            paint_lesions(random, window, leaf, int(random.integers(not near, 3)))
            return window
        donor = cut_window(random, self.example(self.sick))
        opacity = cv2.blur(donor.labels[..., LESION], (3, 3)) * leaf
        gain = (window.image.mean() / (donor.image.mean() + 1)) ** 0.5
        window.paste(np.dstack([donor.image * gain, opacity]), (1, 1, 0, 0), None)
        return window

    def real(self) -> Window:
        example = self.example()
        window = cut_window(self.random, example)
        if example.picture.set_name in BOARD_SETS and window.exact:
            if self.chance(0.06):
                change_pigment(self.random, window)
            elif self.chance(0.11):
                paint_lesions(self.random, window, window.labels[..., LEAF].copy(), 0)
        return window

    def scene(self) -> Window:
        shares = {
            self.real: 0.5,
            self.loose_leaves: 0.17,
            self.infected: 0.05,
            self.speckled: 0.05,
            self.infested: 0.095,
            self.swarming: 0.05,
            self.single_fruit: 0.06,
            self.cereal: 0.025,
        }
        return list(shares)[self.random.choice(len(shares), p=list(shares.values()))]()

    def view(self, window: Window) -> tuple[Array, Array, Array, bool]:
        """A picture in bytes, its labels, its features (NaN if unknown), and Window.exact."""
        lit, turns = replace(window, image=window.image.copy()), int(self.random.integers(4))
        if self.chance(0.15):
            add_shade_or_glare(self.random, lit)
        image = photograph(
            self.random,
            np.clip(lit.image, 0, 255).astype(np.uint8),
            grey=0.3 if window.exact and window.features is not None else 0.12,
        )
        unknown = np.full((FEATURE_SIDE, FEATURE_SIDE, REDUCED_FEATURES), np.nan, np.float32)
        features = unknown if window.features is None else window.features
        labels = np.clip(window.labels, 0, 1).astype(np.float32)
        return (
            np.rot90(image, turns),
            np.rot90(labels, turns),
            np.rot90(features, turns),
            window.exact,
        )

    def draw(self) -> tuple[Array, Array, Array, bool]:
        return self.view(self.scene())
