"""The fruit network's training windows: orchards, plants without fruit, and composites."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import drawing
from camera import photograph
from drawing import colour, noise, rough_noise
from fruit_scenes import Scene, drawn_fruit, in_bytes, leaf_scene, orchard_scene, shows_fruit
from fruit_scenes import skin_colour, trimmed
from sets import BOARD_SETS, Array, list_pictures, resize
from teacher import Example
from windows import cut_out_leaf, log_uniform, placing

USUAL_SCALE = 0.75  # at which the product shows the network a small frame
SMALLEST, LARGEST = 6, 120  # fruit, in the network's pixels
PADDING = (128, 128, 128, 0)

# How often each set is drawn.
ORCHARD_WEIGHTS = {
    "apples-bbch76": 22,
    "apples-bbch81": 18,
    "pears": 22,
    "cherries": 22,
    "tomato-fruit": 16,
}
LEAF_WEIGHTS = {
    "coffee": 5,
    "tomato": 7,
    "plantdoc": 24,
    "soybean-rust": 2,
    "strawberry-leaves": 14,
    "classes-beans": 26,
    "classes-blackgram": 10,
    "classes-citrus": 6,
    "classes-apple": 6,
}


@dataclass
class FruitWindow:
    pixels: Array  # R, G, B and the fruit mask, in bytes
    boxes: Array  # they may reach outside
    complete: bool = True  # every fruit has a box, which is not so of an orchard's far rows


def in_colour(pixels: Array, paint: Array) -> Array:
    """Gives what the fourth channel marks another colour, keeping its light and shade."""
    value = pixels[..., :3].max(2).astype(np.float32) + 4
    shade = value / (cv2.mean(value, pixels[..., 3])[0] + 1)
    painted = np.minimum(shade[..., None] * paint, 255)
    share = pixels[..., 3:] * np.float32(0.85 / 255)
    mixed = pixels[..., :3] + (painted - pixels[..., :3]) * share
    return np.dstack([mixed.astype(np.uint8), pixels[..., 3]])


class FruitWindows:
    def __init__(self, examples: list[Example], data: Path, sets: list[str], seed: int) -> None:
        self.random = random = np.random.default_rng(seed)
        self.side = 0
        self.orchard_weights = {name: ORCHARD_WEIGHTS[name] for name in sets}
        self.cut_outs: list[Array] = []
        self.scenes: dict[str, list[Scene]] = defaultdict(list)
        for name in sets:
            pictures = [picture for picture in list_pictures(data, name) if not picture.held_out]
            self.scenes[name] = [orchard_scene(picture, self.cut_outs) for picture in pictures]
        examples = [e for e in examples if e.picture.set_name in LEAF_WEIGHTS]
        examples = [e for e in examples if not e.picture.held_out and not shows_fruit(e)]
        for example in examples:
            self.scenes[example.picture.set_name].append(leaf_scene(example))
        leaves = [cut_out_leaf(e) for e in examples[::3] if e.picture.set_name in BOARD_SETS]
        self.leaves = [trimmed(leaf) for leaf in leaves if leaf is not None]
        self.drawn = [drawn_fruit(random) for _ in range(700)]
        makers = (drawing.flower, drawing.equipment, drawing.winged_insect, drawing.plain_leaf)
        self.others = [in_bytes(make(random)) for make in makers for _ in range(90)]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def one_of(self, sprites: list[Array]) -> Array:
        return sprites[self.random.integers(len(sprites))]

    def scene(self, weights: dict[str, int]) -> Scene:
        shares = np.array(list(weights.values()))
        among = self.scenes[self.random.choice(list(weights), p=shares / shares.sum())]
        return among[self.random.integers(len(among))]

    def cut(self, scene: Scene, scale: float, near: Array | None = None) -> FruitWindow:
        random, size = self.random, np.array(scene.levels[0].shape[1::-1])
        half = np.minimum(self.side / 2 / scale, size / 2)
        centre = (
            random.random(2) * size if near is None else near + random.uniform(-0.8, 0.8, 2) * half
        )
        angle = random.normal(0, 0.25) if self.chance(0.3) else 0
        angle += random.integers(4) * np.pi / 2 if self.chance(0.15) else 0
        centre = np.clip(centre, half, size - half) * scale
        matrix = placing(
            random, centre, np.full(2, self.side / 2), angle, np.exp(random.normal(0, 0.06))
        )
        linear, shift = matrix[:, :2] * scale, matrix[:, 2]

        level = int(np.clip(np.log2(1.1 / scale), 0, len(scene.levels) - 1))
        from_level = linear * 2**level
        # Boxes count from a pixel's corner, and OpenCV from its centre.
        matrix = np.column_stack([from_level, shift + from_level.sum(1) / 2 - 0.5])
        pixels = cv2.warpAffine(scene.levels[level], matrix, (self.side,) * 2, borderValue=PADDING)
        centres = (scene.boxes[:, :2] + scene.boxes[:, 2:]) / 2 @ linear.T + shift
        radii = np.sqrt(((scene.boxes[:, 2:] - scene.boxes[:, :2]) / 2) ** 2 @ (linear**2).T)
        return FruitWindow(
            pixels, np.hstack([centres - radii, centres + radii]), not len(scene.boxes)
        )

    def orchard(self) -> FruitWindow:
        random, scene = self.random, self.scene(self.orchard_weights)
        scale = USUAL_SCALE * np.exp(random.normal(0, 0.22))
        if not len(scene.boxes) or self.chance(0.2):
            return self.cut(scene, scale if self.chance(0.8) else log_uniform(random, 0.15, 1.6))
        box = scene.boxes[random.integers(len(scene.boxes))]
        if self.chance(0.3) or self.side < 100:
            wanted = log_uniform(random, 8, self.side * 0.65)
            scale = float(np.clip(wanted / (box[2:] - box[:2]).max(), 0.15, 2))
        window = self.cut(scene, scale, (box[:2] + box[2:]) / 2)
        if self.chance(0.1):
            window.pixels = in_colour(window.pixels, skin_colour(random))
        return window

    def plants(self) -> FruitWindow:
        scene = self.scene(LEAF_WEIGHTS)
        filling = self.side / min(scene.levels[0].shape[:2])
        return self.cut(
            scene,
            log_uniform(self.random, 0.8 * filling, max(1.3 * (self.side > 100), 2 * filling)),
        )

    def add_lesions(self, window: FruitWindow) -> None:
        """Round and flat, which few real ones are, so that roundness alone is no fruit."""
        random, paint = self.random, drawing.dead_colour(self.random)
        halo = colour(random, (45, 62), (0.6, 0.9), (0.6, 0.9)) if self.chance(0.3) else paint
        spotted = window.pixels.copy()
        for _ in range(random.integers(1, 6)):
            centre, size = random.uniform(0, self.side, 2).tolist(), log_uniform(random, 6, 45)
            axes, angle = np.array([size, size * random.uniform(0.6, 1.1)]), random.uniform(0, 180)
            for tone, share in (halo, 1), (paint, 0.7):
                shape = centre, (axes * share).tolist(), angle
                cv2.ellipse(spotted, shape, [*tone.tolist(), 0], -1, cv2.LINE_AA)
        opacity = random.uniform(0.75, 1)
        window.pixels = cv2.addWeighted(spotted, opacity, window.pixels, 1 - opacity, 0)

    def backdrop(self) -> FruitWindow:
        random, pale = self.random, self.chance(0.55)
        paint = colour(
            random, (0, 360), *(((0, 0.1), (0.7, 1.2)) if pale else ((0, 0.6), (0, 0.8)))
        )
        light = 1 + random.uniform(0, 0.08) * noise(random, 3, self.side)
        light += random.choice([0, 0.02, 0.12]) * rough_noise(
            random, log_uniform(random, 5, 40), self.side
        )
        pixels = np.clip(light[..., None] * np.append(paint, 0), 0, 255).astype(np.uint8)
        return FruitWindow(pixels, np.zeros((0, 4)))

    def paste(
        self, window: FruitWindow, sprite: Array, centre: Array, length: float, fruit: bool
    ) -> None:
        random, scale = self.random, length / max(sprite.shape[:2])
        size = np.maximum(np.round(np.array(sprite.shape[1::-1]) * scale), 2).astype(int)
        angle = random.normal(0, 0.35) if fruit and self.chance(0.7) else random.uniform(0, 6.3)
        start = np.clip(centre - length * 0.75, 0, self.side - 1).astype(int)
        end = np.clip(centre + length * 0.75, start + 1, self.side).astype(int)
        matrix = placing(random, size / 2, centre - start, angle, np.exp(random.normal(0, 0.06)))
        sprite, shape = resize(sprite, (size[0], size[1])), tuple(end - start)
        opacity = cv2.warpAffine(np.ascontiguousarray(sprite[..., 3]), matrix, shape)
        colours = cv2.warpAffine(sprite, matrix, shape, borderMode=cv2.BORDER_REPLICATE)
        part = window.pixels[start[1] : end[1], start[0] : end[0]]
        gain = ((sum(cv2.mean(part)[:3]) + 60) / 420) ** random.uniform(0.1, 0.7) * random.uniform(
            0.8, 1.15
        )
        colours = cv2.convertScaleAbs(colours, alpha=min(gain, 1.1))
        colours[..., 3] = 255 * fruit
        share = cv2.GaussianBlur(opacity.astype(np.float32) / 255, (3, 3), random.uniform(0.3, 0.8))
        part[:] = cv2.blendLinear(np.ascontiguousarray(part), colours, 1 - share, share)
        x, y, width, height = cv2.boundingRect((opacity > 64).astype(np.uint8))
        if fruit and width:
            # A little loose, as the sets draw them.
            box = np.array([x, y, x + width, y + height]) + np.tile(start, 2)
            box = box + 0.03 * length * np.array([-1, -1, 1, 1])
            window.boxes = np.vstack([window.boxes, box])

    def is_free(self, window: FruitWindow, centre: Array, length: float) -> bool:
        """Whether a sprite there leaves most of each fruit in view."""
        centres = (window.boxes[:, :2] + window.boxes[:, 2:]) / 2
        sizes = (window.boxes[:, 2:] - window.boxes[:, :2]).max(1)
        return bool((np.linalg.norm(centres - centre, axis=1) > 0.45 * length + 0.2 * sizes).all())

    def composite(self) -> FruitWindow:
        """Leaves and other things are pasted as fruit is, so that a pasted edge tells nothing."""
        random, small = self.random, self.side < 100
        makers = (self.plants, self.orchard, self.backdrop)
        window = makers[random.choice(3, p=(0.35, 0.1, 0.55) if small else (0.4, 0.35, 0.25))]()
        share = random.uniform(0.3, 0.95) if small else log_uniform(random, 0.06, 0.7)
        count = int(random.integers(1, np.clip(1.3 / share, 2, 7)))
        spread = 0.5 if count > 1 else max(0.55 - share / 2, 0.05)
        paint = skin_colour(random) if self.chance(0.5) else None
        among = self.drawn if self.chance(0.45) else self.cut_outs
        for aside in [True] * int(random.integers(3) * self.chance(0.5)) + [False] * count:
            fruit = not aside and self.chance(0.75)
            sprites = among if fruit else self.leaves if self.chance(0.55) else self.others
            sprite = self.one_of(sprites)
            if paint is not None and (among is self.cut_outs if fruit else self.chance(0.3)):
                height, width = (side * 80 // max(sprite.shape) + 2 for side in sprite.shape[:2])
                sprite = in_colour(resize(sprite, (width, height)), paint)
            reach = 0.5 if aside else spread
            centre = self.side * (0.5 + random.uniform(-reach, reach, 2))
            size = self.side * share * random.uniform(0.75, 1.1)
            if self.is_free(window, centre, size):
                self.paste(window, sprite, centre, size, fruit)
                if self.chance(0.3):
                    self.hide_a_side(window, centre, size)
        return window

    def hide_a_side(self, window: FruitWindow, centre: Array, size: float) -> None:
        random, turn = self.random, self.random.uniform(0, 6.3)
        place = centre + size * random.uniform(0.5, 0.8) * np.array([np.cos(turn), np.sin(turn)])
        if self.is_free(window, place, size * 0.6):
            leaf = self.one_of(self.leaves)
            self.paste(window, leaf, place, size * random.uniform(0.7, 1.3), fruit=False)

    def draw(self, side: int, late: bool) -> FruitWindow:
        """A small window stands for a whole frame at the coarse end of the product's pyramid."""
        self.side, random = side, self.random
        makers = (self.orchard, self.plants, self.composite)
        shares = (0.64, 0.23, 0.13) if late else (0.7, 0.14, 0.16)
        window = makers[random.choice(3, p=shares if side > 100 else (0.2, 0.35, 0.45))]()
        if late and not len(window.boxes) and self.chance(0.15):
            self.add_lesions(window)
        image = cv2.cvtColor(window.pixels, cv2.COLOR_RGBA2RGB)
        if self.chance(0.06):
            image = np.ascontiguousarray(image[..., random.permutation(3)])
        if self.chance(0.12):
            image = cv2.convertScaleAbs(image, alpha=random.uniform(0.3, 0.7))
        window.pixels[..., :3] = photograph(random, image, grey=0.03, lamps=0.03)
        return window
