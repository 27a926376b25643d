"""Floors under the classifier's accuracy on the public sets, whose folder AGRISEG_DATA names."""
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from programs import DATA, agriseg, json_lines, launch, needs_data

pytestmark = needs_data

CITRUS = DATA / "classes-citrus/test"
FLOORS = {"citrus": 0.92, "rice": 0.9, "apple": 0.97, "beans": 0.94, "blackgram": 0.935}


def classify(*arguments):
    """Each picture's folder, label and confidence."""
    records = json_lines(agriseg("classify", "--json", "-", *arguments).stdout)
    nothing = {"label": "unknown", "confidence": 1}
    return [(Path(r["source"]).parent.name, *(r["disease"] or nothing).values()) for r in records]


def share(title, flags):
    print(f"{title}: {np.mean(flags):.3f} ({sum(flags)} of {len(flags)})")
    return np.mean(flags)


def accuracy(title, answers):
    return share(title, [truth == label for truth, label, _ in answers])


@pytest.mark.parametrize(
    "name, search", [*((name, "cuckoo") for name in FLOORS), ("citrus", "grid"), ("citrus", "bee")]
)
def test_training(name, search, tmp_path):
    folder, model = DATA / f"classes-{name}", tmp_path / "model"
    report = agriseg("train-disease", folder / "train", "--search", search, "-o", model).stderr
    print(re.search("Cross-validated.*", report)[0])
    assert (
        accuracy(f"{name}, {search}", classify("--model", model, folder / "test")) >= FLOORS[name]
    )


def test_the_bundled_model_is_right_and_calibrated():
    answers = classify(CITRUS)
    assert accuracy("Bundled", answers) >= FLOORS["citrus"]

    named = [(truth == label, sure) for truth, label, sure in answers if label != "unknown"]
    for low, high in (0, 0.9), (0.9, 1):
        right, confidences = zip(*(pair for pair in named if low < pair[1] <= high))
        mean = np.mean(confidences)
        error = np.sqrt(mean * (1 - mean) / len(right))
        assert abs(share(f"Right at a mean confidence of {mean:.3f}", right) - mean) < 3 * error


@pytest.mark.parametrize(
    "name",
    ["coffee", "tomato", "plantdoc", "classes-apple", "classes-blackgram"]
    + ["rotten-fruit", "butterfly", "apples-acfr"],
)
def test_other_crops_and_things_are_unknown(name):
    answers = classify(DATA / name / ("test" if name.startswith("classes") else "test/images"))
    assert share(f"Unknown in {name}", [label == "unknown" for _, label, _ in answers]) >= 0.9


def repaint(colour):
    def change(picture, path, scratch):
        source = f"filesrc location={path} ! jpegdec ! leaf-mask ! seg-plane plane=leaf"
        launch(f"{source} ! videoconvert ! pngenc ! filesink location={scratch}/leaf")
        leaf = Image.open(scratch / "leaf").convert("L").resize(picture.size)
        return Image.composite(picture, Image.new("RGB", picture.size, colour), leaf)

    return change


CHANGES = {
    "white backdrop": repaint("white"),
    "blue backdrop": repaint("steelblue"),
    "a stop darker": lambda picture, *_: picture.point(lambda value: 0.73 * value),
    "four times as large": lambda picture, *_: picture.resize((1024, 1024), Image.BICUBIC),
    "turned": lambda picture, *_: picture.transpose(Image.ROTATE_90),
    "blurred": lambda picture, *_: picture.filter(ImageFilter.GaussianBlur(1)),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_of_setting_keeps_the_label(name, tmp_path):
    paths = sorted(CITRUS.glob("*/*"))[::2]
    for number, path in enumerate(paths):
        CHANGES[name](Image.open(path), path, tmp_path).save(tmp_path / f"{number}.bmp")
    pairs = zip(classify(*paths), classify(tmp_path), strict=True)
    assert share(f"Same label, {name}", [before[1] == after[1] for before, after in pairs]) >= 0.88
