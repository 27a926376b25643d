"""A trial's report beside decoding its photographs, and the errors of pictures with warnings.

AGRISEG_SPLIT=train measures the warnings on the half that their limits were chosen on.
"""
import json
import os
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np
from bench_command import SEGMENT, fill, peak_megabytes
from measure import ENVIRONMENT, cpu_milliseconds, pictures, table, time_peer
from PIL import Image

TWELVE_MEGAPIXELS = (4000, 3000)
SETS = ["coffee", "tomato", "plantdoc", "rice", "soybean-rust"]
SPLIT = os.environ.get("AGRISEG_SPLIT", "test")
FAULTS = {
    "As taken": lambda photo: photo,
    "Blurred by 1% of the width": lambda photo: cv2.GaussianBlur(
        photo, (0, 0), len(photo[0]) / 100
    ),
    "Levels × 0.15": lambda photo: cv2.convertScaleAbs(photo, alpha=0.15),
    "Levels × 2.5": lambda photo: cv2.convertScaleAbs(photo, alpha=2.5),
    "A third cut off": lambda photo: photo[:, len(photo[0]) // 3 :],
}


def speed(data, scratch):
    """Enlarged pictures get a sensor's noise, which makes their files as large as a camera's."""
    noise = np.random.default_rng(0).normal(0, 3, TWELVE_MEGAPIXELS[::-1]).astype(np.int16)
    photos = []
    for frame in pictures(data / "coffee/test/images", TWELVE_MEGAPIXELS, 6):
        photos.append(scratch / f"{len(photos)}.jpg")
        noisy = np.clip(frame + noise[..., None], 0, 255).astype(np.uint8)
        Image.fromarray(noisy).save(photos[-1], quality=92)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(photos[0]).save(scratch / "portrait.jpg", quality=92, exif=exif)
    rows = []
    for name, files in [
        ("Coffee leaves", photos),
        ("The same, to be turned upright", [scratch / "portrait.jpg"]),
        ("Canopy", [data / "large/mango-canopy.jpg"]),
    ]:
        copies = [Path(scratch / f"{name}-{n}.jpg") for n in range(len(files))]
        for copy, file in zip(copies, files):
            copy.write_bytes(file.read_bytes())
        folder = fill(scratch / name, copies, 30)
        outputs = ["--csv", scratch / "t.csv", "--table", "leaves", "--report", scratch / "r.html"]
        ours = cpu_milliseconds([*SEGMENT, "--recursive", *outputs, folder]) / 30
        decode = time_peer(lambda path: Image.open(path).load(), copies)
        rows.append([name, copies[0].stat().st_size / 1e6, ours, decode, ours / decode])
    header = ["Photographs", "MB", "Command, ms", "Pillow decoding, ms", "Ratio"]
    table("CPU time a 12-megapixel JPEG, with the report and start-up", header, rows)
    report = ["--report", scratch / "r.html"]
    rows = [
        [n, peak_megabytes(fill(scratch / str(n), photos, n), scratch, *report)] for n in (60, 180)
    ]
    table("Memory", ["Pictures", "Peak, MB"], rows)


def records(*arguments):
    command = [SEGMENT[0], *arguments, "--json", "-"]
    lines = subprocess.run(command, env=ENVIRONMENT, capture_output=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


def compare(name, errors, warned):
    errors, warned = np.array(errors), np.array(warned)
    means = [errors[part].mean() if part.any() else None for part in (warned, ~warned)]
    return [name, len(errors), int(warned.sum()), *means]


def warnings_as_taken(data, scratch):
    rows, all_errors, all_warnings = [], [], []
    for name in SETS:
        folder, masks = data / name / SPLIT, scratch / name
        found = records("segment", "--save-masks", masks, folder / "images")
        errors = []
        for record in found:
            file = Path(record["source"]).stem + ".png"
            ours, truth = (
                cv2.imread(str(path / file), 0) > 127 for path in (masks, folder / "masks")
            )
            errors.append(100 * (ours ^ truth).mean())
        rows.append(compare(name, errors, [bool(record["warnings"]) for record in found]))
        all_errors += errors
        all_warnings += [record["warnings"] for record in found]
    rows.append(compare("All", all_errors, [bool(codes) for codes in all_warnings]))
    for code in sorted({code for codes in all_warnings for code in codes}):
        rows.append(compare(code, all_errors, [code in codes for codes in all_warnings]))
    header = ["Set or code", "Pictures", "Warned", "Error if warned", "If not"]
    table("Percent of a picture's pixels that are wrong", header, rows)


def warnings_with_faults(data, scratch):
    folder, rows = data / "coffee" / SPLIT, []
    paths = sorted((folder / "images").glob("*.jpg"))[::3]
    truth = {}
    for path in paths:
        mask, leaf = (
            cv2.imread(f"{folder}/{kind}/{path.stem}.png", 0) > 127 for kind in ("masks", "leaves")
        )
        truth[path.stem] = 100 * mask.sum() / (mask | leaf).sum()
    for n, (name, fault) in enumerate(FAULTS.items()):
        (scratch / f"fault{n}").mkdir()
        for path in paths:
            cv2.imwrite(str(scratch / f"fault{n}" / path.name), fault(cv2.imread(str(path))))
        found = records("segment", scratch / f"fault{n}")
        errors = [abs((r["severity"] or 0) - truth[Path(r["source"]).stem]) for r in found]
        rows.append(compare(name, errors, [bool(record["warnings"]) for record in found]))
    header = ["Coffee leaves", "Pictures", "Warned", "Error if warned", "If not"]
    table("Mean error of severity, in points", header, rows)


def run(data):
    for part in speed, warnings_as_taken, warnings_with_faults:
        with tempfile.TemporaryDirectory() as scratch:
            part(data, Path(scratch))
