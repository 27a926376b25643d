"""Pans of a window over real orchard pictures with known boxes, and the tracker's count on them."""
import csv
import itertools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

BUILD = Path(os.environ.get("AGRISEG_BUILD", Path(__file__).resolve().parents[2] / "build"))
WINDOW = (480, 600)
PICTURES_IN_A_ROW = 6


def feed_boxes(frames, *options):
    """Takes (pixels, boxes) pairs; gives each frame's ms, count and rows of track, xyz, size."""
    height, width = frames[0][0].shape
    stream = b"".join(
        np.int32([len(boxes), *np.ravel(boxes)]).tobytes() + pixels.tobytes()
        for pixels, boxes in frames
    )
    command = [BUILD / "tests/benchmarks/feed-boxes", *map(str, (width, height, *options))]
    lines = subprocess.run(command, input=stream, stdout=subprocess.PIPE, check=True).stdout
    rows = [np.array(line.split(), float) for line in lines.splitlines()]
    return [(row[0], int(row[1]), row[2:].reshape(-1, 5)) for row in rows]


def orchard_rows(folder, colour=cv2.IMREAD_GRAYSCALE):
    """Pictures side by side, with their boxes as x0, y0, x1, y1."""
    paths = sorted((folder / "images").glob("*.jpg"))
    for first in range(0, len(paths), PICTURES_IN_A_ROW):
        pictures, boxes = [], []
        for path in paths[first:][:PICTURES_IN_A_ROW]:
            left = sum(picture.shape[1] for picture in pictures)
            pictures.append(cv2.imread(str(path), colour))
            with open(folder / "boxes" / f"{path.stem}.csv") as file:
                for row in csv.DictReader(file):
                    corners = [float(row[name]) for name in ("x0", "y0", "x1", "y1")]
                    boxes.append(np.add(corners, [left, 0, left, 0]))
        yield np.hstack(pictures), np.array(boxes)


def steady(speed):
    return lambda length, random: [(x, 20) for x in range(0, length + 1, speed)]


def wayward(length, random):
    """Speeds up, stops, and backs up by more than the window's width, shaking all the way."""
    stops = [0, 0.45 * length, 0.45 * length, 0.2 * length, length]
    ease = (1 - np.cos(np.linspace(0, np.pi, 70))) / 2
    xs = np.concatenate([a + (b - a) * ease for a, b in zip(stops, stops[1:])])
    shake = random.normal(0, 4, (len(xs), 2))
    return np.clip(np.c_[xs, np.full(len(xs), 20)] + shake, 0, [length, 40])


@dataclass
class Pan:
    frames: list  # of (pixels, boxes as x, y, width, height)
    apples: list  # for each frame, which apple each box is
    truth: int  # apples that were ever in the window


def film(world, corners, path, random, jitter=0.0):
    """Drops each box from each frame with a chance of a tenth, and moves its sides by `jitter`."""
    width, height = WINDOW
    pan, seen = Pan([], [], 0), set()
    for x, y in path(world.shape[1] - width, random):
        moved = np.float32([[1, 0, -x], [0, 1, -y]])
        sizes = np.tile(corners[:, 2:] - corners[:, :2], 2)
        placed = corners - [x, y, x, y] + random.normal(0, jitter, corners.shape) * sizes
        cut = np.clip(placed.round(), 0, [width, height] * 2).astype(int)
        boxes = np.c_[cut[:, :2], cut[:, 2:] - cut[:, :2]]
        in_view = np.flatnonzero(boxes[:, 2:].min(1) > 0)
        seen.update(in_view)
        kept = random.permutation(in_view[random.random(len(in_view)) >= 0.1])
        pan.frames.append((cv2.warpAffine(world, moved, WINDOW), boxes[kept]))
        pan.apples.append(kept)
    pan.truth = len(seen)
    return pan


def pans(folder, path, jitter=0.0):
    random = np.random.default_rng(0)
    return (film(*row, path, random, jitter) for row in orchard_rows(folder))


def track(pan):
    """The final count, and each frame's ids."""
    results = feed_boxes(pan.frames)
    return results[-1][1], [rows[:, 0] for _, _, rows in results]


def id_changes(pan, ids):
    last, changes = {}, 0
    for apples, tracks in zip(pan.apples, ids):
        changes += sum(last.get(apple, id) != id for apple, id in zip(apples, tracks))
        last.update(zip(apples, tracks))
    return changes


def count_finds(pan, segmenter="fruit-segment"):
    """The final count when `segmenter` finds the apples in a pan's colour frames."""
    line = (
        "fdsrc ! rawvideoparse format=bgr width={} height={}".format(*WINDOW)
        + f" ! {segmenter} ! seg-regions ! seg-track ! seg-export ! fdsink sync=false"
    )
    frames = b"".join(pixels.tobytes() for pixels, _ in pan.frames)
    records = subprocess.check_output(["gst-launch-1.0", "-q", *line.split()], input=frames)
    return json.loads(records.splitlines()[-1])["count"]


def found_and_true(folder, speed, segmenter="fruit-segment", rows=None):
    """Totals over steady pans along the first `rows` of pictures."""
    random, totals = np.random.default_rng(0), np.zeros(2, int)
    for row in itertools.islice(orchard_rows(folder, cv2.IMREAD_COLOR), rows):
        pan = film(*row, steady(speed), random)
        totals += count_finds(pan, segmenter), pan.truth
    return totals.tolist()
