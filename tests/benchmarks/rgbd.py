"""Diameters from a real depth camera's frames, beside those that calipers gave."""
import csv
import json
import subprocess

import numpy as np

FOCAL_LENGTH = 1040


def overlaps(box, boxes):
    """Intersection over union, of boxes as x0, y0, x1, y1."""
    common = (np.minimum(box[2:], boxes[:, 2:]) - np.maximum(box[:2], boxes[:, :2])).clip(0).prod(1)
    return common / ((box[2:] - box[:2]).prod() + (boxes[:, 2:] - boxes[:, :2]).prod(1) - common)


def regions_of(picture, depth, segmenter):
    line = (
        f"! jpegdec ! {segmenter} ! seg-regions ! seg-depth name=join fx={FOCAL_LENGTH}"
        " file-timeout=60000 ! seg-export ! fdsink"
    )
    command = ["gst-launch-1.0", "-q", "filesrc", f"location={picture}", *line.split()]
    command += ["filesrc", f"location={depth}", "!", "pngdec", "!", "join.depth"]
    return json.loads(subprocess.check_output(command))["regions"]


def pairs(folder, segmenter="fruit-segment"):
    """Each labelled fruit, and the region that overlaps its box by half or more, or None."""
    for picture in sorted((folder / "images").glob("*.jpg")):
        regions = regions_of(picture, folder / "depth" / f"{picture.stem}.png", segmenter)
        boxes = np.array([[x, y, x + w, y + h] for x, y, w, h in (r["box"] for r in regions)])
        with open(folder / "boxes" / f"{picture.stem}.csv") as file:
            for label in csv.DictReader(file):
                corners = np.array([float(label[k]) for k in ("x0", "y0", "x1", "y1")])
                shares = overlaps(corners, boxes)
                if not label["id"].startswith("BALL"):
                    yield label, regions[shares.argmax()] if shares.max() >= 0.5 else None


def score(folder, segmenter="fruit-segment"):
    """The share of the fruit that get a diameter, and its mean error and bias in millimetres."""
    found = list(pairs(folder, segmenter))
    errors = [
        1000 * region["diameter"] - float(label["diameter_mm"])
        for label, region in found
        if region and region["diameter"]
    ]
    return len(errors) / len(found), np.abs(errors).mean(), np.mean(errors)
