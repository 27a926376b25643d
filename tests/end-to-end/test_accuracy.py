"""Floors under the accuracy on the public sets, whose folder AGRISEG_DATA names."""
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import DATA, agriseg, json_lines, needs_data

pytestmark = needs_data

# The set, the options of `agriseg eval`, and bounds on its figures: floors, or for false alarms a
# ceiling. With `train OPTIONS`, a model is first trained on the set's other half.
BOUNDS = [
    ("butterfly", "--set target=pest", {"iou": 0.63}),
    ("coffee", "", {"iou": 0.79, "false_alarms": 0}),
    ("plantdoc", "", {"iou": 0.59}),
    ("rice", "", {"iou": 0.455}),
    ("rotten-fruit", "--set host=fruit", {"iou": 0.415}),
    ("soybean-rust", "", {"iou": 0.81}),
    ("tomato", "", {"iou": 0.505}),
    ("coffee", "--method exg-otsu", {"iou": 0.76, "false_alarms": 1}),
    ("coffee", "--method frfcm", {"iou": 0.765, "false_alarms": 1}),
    ("coffee", "--method ifcm", {"iou": 0.77, "false_alarms": 1}),
    ("butterfly", "--method nr-segment", {"iou": 0.62}),
    ("larvae", "--method nr-segment", {"iou": 0.695}),
    ("apples-bbch76", "--method greenapple-rf", {"f1": 0.72, "centroid_f1": 0.79}),
    ("apples-acfr", "train", {"f1": 0.84}),
    ("apples-acfr", "train --preset published", {"f1": 0.48}),
    ("butterfly", "train", {"iou": 0.825}),
    ("coffee", "train", {"iou": 0.85, "false_alarms": 2}),
    ("plantdoc", "train", {"iou": 0.61}),
    ("rice", "train", {"iou": 0.70}),
    ("tomato", "train", {"iou": 0.57}),
]
SEVERITY_ERROR = 0.95  # in points


def labelled(half):
    kind = "masks" if (half / "masks").is_dir() else "boxes"
    return ["--images", half / "images", f"--{kind}", half / kind]


@pytest.mark.parametrize(
    "name, options, bounds", BOUNDS, ids=[" ".join(row[:2]).strip() for row in BOUNDS]
)
def test_accuracy(name, options, bounds, tmp_path):
    words = shlex.split(options)
    if words[:1] == ["train"]:
        agriseg(*words, *labelled(DATA / name / "train"), "-o", tmp_path / "model")
        words = ["--model", tmp_path / "model"]
    result = agriseg("eval", *words, *labelled(DATA / name / "test"), "--json", "-")
    [figures] = json_lines(result.stdout)
    print(result.stderr)
    for key, bound in bounds.items():
        assert figures[key] <= bound if key == "false_alarms" else figures[key] >= bound, key


def test_severity():
    half = DATA / "coffee/test"

    def area(folder, record):
        return np.count_nonzero(Image.open(half / folder / f"{Path(record['source']).stem}.png"))

    records = json_lines(agriseg("segment", "--json", "-", half / "images").stdout)
    errors = [
        abs((record["severity"] or 0) - 100 * area("masks", record) / area("leaves", record))
        for record in records
    ]
    print(f"Mean absolute error of severity: {np.mean(errors):.2f} points")
    assert len(errors) == len(list((half / "masks").iterdir()))
    assert np.mean(errors) <= SEVERITY_ERROR
