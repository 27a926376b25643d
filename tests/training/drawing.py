"""Draws what no open set shows: insects, flowers, single fruit, plain leaves and lab equipment.

A sprite is a square float picture of R, G, B (0 to 255) and opacity (0 to 1).
"""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from sets import Array

SIDE = 160
Y, X = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j].astype(np.float32)  # type: ignore[misc]
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)

Range = tuple[float, float]


def colour(random: Generator, hue: Range, saturation: Range, value: Range) -> Array:
    """Hues are in degrees."""
    rgb = colorsys.hsv_to_rgb(
        random.uniform(*hue) / 360 % 1, random.uniform(*saturation), random.uniform(*value)
    )
    return np.array(rgb, np.float32) * 255


def any_colour(random: Generator) -> Array:
    return colour(random, (0, 360), (0, 1), (0.05, 1))


def dead_colour(random: Generator) -> Array:
    kinds = (
        ((10, 38), (0.45, 0.85), (0.25, 0.7)),  # brown
        ((10, 38), (0.45, 0.85), (0.25, 0.7)),
        ((25, 45), (0.25, 0.6), (0.55, 0.85)),  # tan
        ((-10, 35), (0.05, 0.5), (0.06, 0.25)),  # black
        ((15, 50), (0.02, 0.2), (0.3, 0.6)),  # grey
        ((20, 46), (0.7, 0.95), (0.7, 0.95)),  # orange
        ((42, 56), (0.55, 0.9), (0.7, 0.95)),  # yellow
        ((-10, 35), (0.05, 0.5), (0.06, 0.25)),
    )
    return colour(random, *kinds[random.integers(len(kinds))])


def rot_colour(random: Generator) -> Array:
    if random.random() < 0.75:
        return colour(random, (8, 34), (0.4, 0.85), (0.12, 0.6))
    return colour(random, (40, 170), (0.03, 0.3), (0.35, 0.85))  # mould


def noise(random: Generator, cells: float, side: int = SIDE, stretch: float = 1) -> Array:
    """A smooth field of about unit deviation, with `cells` bumps from top to bottom."""
    shape = (max(round(cells), 2), max(round(cells * stretch), 2))
    coarse = random.standard_normal(shape, np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def rough_noise(random: Generator, cells: float, side: int = SIDE) -> Array:
    field: Array = noise(random, cells, side) + 0.5 * noise(random, cells * 2.5, side)
    return field + 0.25 * noise(random, min(cells * 7, side), side)


def blend(under: Array, over: Array, opacity: Array) -> Array:
    if over.ndim == 1:
        over = cv2.repeat(np.tile(over.astype(np.float32), (1, under.shape[1], 1)), len(under), 1)
    under, over, opacity = (
        np.ascontiguousarray(part, np.float32) for part in (under, over, opacity)
    )
    return cv2.blendLinear(under, over, 1 - opacity, opacity)


def soft(distance: Array, width: float = 0.015) -> Array:
    """1 where `distance` is positive, with a smooth edge."""
    edge: Array = np.clip(distance / width + 0.5, 0, 1).astype(np.float32)
    return edge


def filled(paint: Array) -> Array:
    return np.tile(paint, (SIDE, SIDE, 1))


def pixel(x: float, y: float) -> tuple[int, int]:
    return round((x + 1) * SIDE / 2), round((y + 1) * SIDE / 2)


def finish(random: Generator, picture: Array, opacity: Array, grain: float) -> Array:
    light = 1 + 0.12 * noise(random, 3) + grain * rough_noise(random, 18)
    return np.dstack([np.clip(picture * light[..., None], 0, 255), opacity]).astype(np.float32)


def insect_colour(random: Generator) -> Array:
    kinds = (
        ((15, 40), (0.75, 1), (0.7, 1)),
        ((15, 45), (0.2, 0.7), (0.2, 0.7)),
        ((0, 360), (0, 0.4), (0.03, 0.2)),
        ((30, 65), (0, 0.7), (0.75, 1)),
        ((185, 235), (0.3, 0.9), (0.5, 1)),
        ((0, 360), (0.3, 1), (0.3, 1)),
    )
    return colour(random, *kinds[random.integers(len(kinds))])


def add_spots(random: Generator, picture: Array, where: Array, count: int, largest: float) -> None:
    places, paint = np.argwhere(where), insect_colour(random)
    paint = np.full(3, 240.0) if random.random() < 0.5 else paint
    for y, x in places[random.integers(len(places), size=count)].tolist() if len(places) else ():
        cv2.circle(picture, (x, y), round(random.uniform(1, largest)), paint.tolist(), -1)


def winged_insect(random: Generator) -> Array:
    dark = colour(random, (0, 40), (0, 0.6), (0.02, 0.25))
    picture, opacity, base = filled(dark), np.zeros_like(X), insect_colour(random)
    folded = random.random() < 0.45
    root = -0.65 if folded else 0.0
    radius, angle = np.hypot(X - root, Y), np.arctan2(Y, X - root)
    for middle, spread, length in (
        (random.uniform(0.4, 0.9), random.uniform(0.5, 0.75), random.uniform(0.55, 0.8)),
        (random.uniform(-0.6, -0.15), random.uniform(0.4, 0.6), random.uniform(0.85, 1)),
    ):
        across = (angle - middle * (0.7 if folded else 1)) / (spread * (0.8 if folded else 1))
        outline = np.clip(1 - across**2, 1e-4, 1) ** random.uniform(0.12, 0.35)
        outline *= 1 - random.uniform(-0.1, 0.2) * across + 0.02 * np.sin(across * 14)
        along = radius / np.maximum(outline * length * (1.4 if folded else 0.97), 1e-3)
        along = np.where(np.abs(across) < 1, along, 9) + 0.03 * noise(random, 8)
        wing = blend(filled(base), insect_colour(random), soft(noise(random, 6) - 0.7, 0.5))
        if random.random() < 0.5:
            band = np.sin(along * random.uniform(5, 22) + noise(random, 9)) - random.uniform(0, 0.8)
            wing = blend(wing, insect_colour(random), soft(band, 0.5))
        veins = np.abs(np.sin(across * random.uniform(6, 14) + 0.4 * noise(random, 5)))
        wing = blend(wing, dark, soft(0.3 - veins, 0.25) * random.choice([0.15, 0.4, 1]))
        margin = along - random.uniform(0.62, 1)
        wing = blend(wing, dark, soft(margin, random.uniform(0.03, 0.25)))
        add_spots(random, wing, (margin > 0) & (along < 0.97), random.integers(45), 2.4)
        for size in range(random.integers(3)):
            add_spots(random, wing, np.abs(along - 0.65) < 0.1, 2, 5 + 4 * size)
        inside = soft(1 - along, 0.03)
        picture, opacity = blend(picture, wing, inside), np.maximum(opacity, inside)
    body = soft(1 - np.hypot((X - root) / random.uniform(0.05, 0.1), (Y - 0.08) / 0.38), 0.2)
    picture, opacity = blend(picture, dark * 1.5, body), np.maximum(opacity, body)
    cv2.line(opacity, pixel(root, -0.25), pixel(root + 0.2, -0.7), (0.8,))
    if not folded:
        picture[:, : SIDE // 2] = picture[:, : SIDE // 2 - 1 : -1]
        opacity[:, : SIDE // 2] = opacity[:, : SIDE // 2 - 1 : -1]
    return finish(random, picture, opacity, random.uniform(0.03, 0.2))


def crawling_insect(random: Generator) -> Array:
    """A beetle, an aphid or a larva."""
    larva = random.random() < 0.35
    width = random.uniform(0.12, 0.28) if larva else random.uniform(0.35, 0.65)
    across = (Y + larva * random.uniform(-0.5, 0.5) * (X**2 - 0.4)) / width
    depth = 1 - across**2 - np.abs(X / (0.95 if larva else 0.72)) ** (5 if larva else 2)
    picture = filled(insect_colour(random))
    if larva or random.random() < 0.3:
        stripes = np.sin(X * random.uniform(15, 35) if larva else across * 9) - 0.4
        picture = blend(picture, insect_colour(random), soft(stripes, 0.5) * random.random())
    add_spots(random, picture, depth > 0.1, random.choice([0, 0, 6, 20]), 7)
    picture *= 0.55 + 0.5 * np.sqrt(np.clip(depth, 0, 1))[..., None]
    glint = np.exp(-((X - 0.1) ** 2 + (Y + 0.3 * width) ** 2) * 50) * random.random()
    opacity, limbs = soft(depth, 0.1), np.zeros_like(X)
    if not larva:
        cv2.circle(limbs, pixel(0.7, 0), round(width * 35), (1,), -1)
        for side in -1, 1:
            for x in -0.6, 0, 0.5, 0.95:
                tip = pixel(x, side * (width + 0.3) * random.uniform(0.8, 1.1))
                cv2.line(limbs, pixel(x / 2, 0), tip, (1,), int(random.integers(1, 4)))
    picture = blend(
        filled(picture[SIDE // 2, SIDE // 2] * 0.4), picture + 200 * glint[..., None], opacity
    )
    return finish(random, picture, np.maximum(opacity, limbs), 0.06)


def flower(random: Generator) -> Array:
    """One bloom, or a cluster of florets."""
    petal = colour(random, (250, 420), (0, 1), (0.7, 1))
    heart = colour(random, (20, 60), (0.6, 1), (0.3, 1))
    ripple = np.abs(np.cos(ANGLE * random.choice([5, 5, 6, 12, 20, 28]) / 2 + noise(random, 4) / 2))
    opacity = soft(0.95 - RADIUS - random.uniform(0.15, 0.6) * (1 - ripple**0.5), 0.04)
    picture = filled(petal) * (0.6 + 0.25 * ripple + 0.25 * RADIUS)[..., None]
    picture = blend(picture, heart, soft(random.uniform(0.08, 0.35) - RADIUS, 0.08))
    bloom = finish(random, picture, opacity, 0.07)
    if random.random() < 0.5:
        return bloom
    size = int(random.integers(12, 44))
    floret, cluster = cv2.resize(bloom, (size, size), interpolation=cv2.INTER_AREA), bloom * 0
    cluster[..., :3] = petal * 0.4
    for _ in range(22000 // size**2):
        y, x = np.clip(random.normal(0.5, (0.17, 0.27)), 0, 1) * (SIDE - size)
        part = cluster[int(y) : int(y) + size, int(x) : int(x) + size]
        shaded = floret * np.array([*[random.uniform(0.55, 1)] * 3, 1], np.float32)
        part[:] = blend(part, shaded, floret[..., 3])
    return cluster


def fruit(random: Generator) -> Array:
    reach = RADIUS / (0.9 + 0.025 * noise(random, 3) - 0.1 * np.exp(-((ANGLE + 1.57) ** 2) * 14))
    skin = colour(
        random, (-8, 50) if random.random() < 0.7 else (50, 90), (0.45, 1.1), (0.55, 1.05)
    )
    picture = filled(np.maximum(skin, 5))
    if random.random() < 0.6:
        streaks = noise(random, 3) + random.uniform(0, 0.5) * noise(random, 5, stretch=10)
        picture = blend(picture, colour(random, (-10, 65), (0.4, 0.9), (0.6, 1)), soft(streaks, 3))
    if random.random() < 0.6:
        pores = soft(noise(random, random.uniform(50, 130)) - random.uniform(1, 2.5), 0.6)
        picture = blend(picture, np.array([240, 215, 150]), pores * random.uniform(0.1, 0.5))
    x, y = random.uniform(-0.45, 0.45, 2)
    lit = (X - x) ** 2 + (Y - y) ** 2
    picture *= (1 - random.uniform(0.05, 0.3) * lit - 0.15 * np.minimum(reach, 1) ** 6)[..., None]
    glint = np.exp(-lit * random.uniform(5, 60)) * random.uniform(0, 0.8)
    picture = blend(picture, np.full(3, 255), glint)
    opacity, stalk = soft(1 - reach), np.zeros_like(X)
    if random.random() < 0.5:
        foot = random.uniform(-0.8, -0.5)
        cv2.line(stalk, pixel(0, foot), pixel(random.uniform(-0.2, 0.2), -0.98), (1,), 3)
        picture *= 1 - 0.4 * np.exp(-(X**2) * 25 - (Y - foot) ** 2 * 90)[..., None]
    picture = blend(picture, colour(random, (20, 60), (0.4, 0.7), (0.2, 0.4)), stalk)
    return finish(random, picture, np.maximum(opacity, stalk), random.uniform(0.005, 0.07))


def plain_leaf(random: Generator) -> Array:
    """Oval, lobed or a blade of grass, as a scanner or a renderer shows it."""
    width = random.choice([random.uniform(0.06, 0.2), random.uniform(0.3, 0.7)], p=[0.3, 0.7])
    depth = width * np.clip(1 - (X / 0.97) ** 2, 0, 1) ** random.uniform(0.5, 1) - np.abs(Y) - 0.008
    veins = np.abs(np.sin((X - np.abs(Y) * random.uniform(0.5, 1.2)) * random.uniform(6, 16))) / 12
    if width < 0.2:
        veins = np.abs(np.sin(Y * 70)) / 60
    elif random.random() < 0.3:
        lobes = np.abs(np.sin(ANGLE * random.choice([3, 5, 7]) / 2))
        depth, veins = 0.97 - RADIUS - random.uniform(0.2, 0.7) * lobes, lobes * RADIUS / 2
    elif random.random() < 0.3:
        oval = 0.9 - np.hypot(X, Y * random.uniform(1, 1.6))
        flat = filled(colour(random, (85, 130), (0.5, 0.8), (0.35, 0.65)))
        return np.dstack([flat, soft(oval)]).astype(np.float32)
    green = colour(random, (70, 135), (0.35, 0.9), (0.3, 0.8))
    pale = green + (np.array([215, 230, 150]) - green) * random.uniform(0, 0.7)
    picture = blend(filled(green), pale, soft(0.007 - veins, 0.015) * random.random())
    picture = blend(picture, pale, soft(0.014 - np.abs(Y)))
    return finish(random, picture, soft(depth), random.uniform(0, 0.04))


def equipment(random: Generator) -> Array:
    """A colour card, a ruler, a label, a printed tag or a marker."""
    kind, height = random.integers(6), random.uniform(0.55, 0.75)
    picture = filled(colour(random, (0, 360), (0, 0.15), (0.75, 1)))
    if kind <= 1:
        picture *= random.uniform(0.05, 0.35)
        for column in range(6):
            for row in range(4):
                x, y = column * 0.31 - 0.9, (row * 0.46 - 0.88) * height
                paint = colour(random, (0, 360), (0.2, 0.9) if row else (0, 0.05), (0.3, 1))
                cv2.rectangle(
                    picture, pixel(x, y), pixel(x + 0.25, y + 0.37 * height), paint.tolist(), -1
                )
    elif kind == 2:
        height = random.uniform(0.05, 0.2)
        picture = picture if random.random() < 0.6 else filled(any_colour(random))
        picture[: SIDE // 2, :: random.choice([4, 8, SIDE])] = 30
    elif kind == 3:
        for y in -0.15, 0.35:
            text = "".join(chr(code) for code in random.integers(48, 91, 8))
            ink = cv2.putText(
                np.zeros((SIDE, SIDE), np.uint8), text, pixel(-0.9, y), 0, 0.8, (1,), 2
            )
            picture[ink > 0] = 30
    elif kind == 4:
        height, cells = 1, np.pad(np.pad(random.integers(2, size=(6, 6)), 1), 1, constant_values=1)
        picture *= 0.08 + 0.92 * np.kron(cells, np.ones((SIDE // 10, SIDE // 10)))[..., None]
    else:
        marker = filled(colour(random, (170, 320), (0, 1), (0.3, 1)))
        return finish(random, marker, soft(0.9 - RADIUS), 0.01)
    return finish(random, picture, soft(height - np.abs(Y)) * soft(0.98 - np.abs(X)), 0.01)
