"""An annotation tool's export is read by its top folder, with the names that it gives."""
import json

import numpy as np
import pytest
from drawn import save
from programs import BUILD, agriseg, json_lines, run
from test_labels import BOXES, HEIGHT, TWO, WIDTH, YOLO_BOXES, coco, rgba, voc

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

PHOTO = np.full((HEIGHT, WIDTH, 3), (40, 130, 50), np.uint8)
YOLO = "\n".join(YOLO_BOXES)
COCO = json.dumps(coco([[], []]))
NAMES = "names:\n  1: rust  # orange\n  0: 'canker'\n"


def make(top, files):
    for name, content in files.items():
        if isinstance(content, str):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text(content)
        else:
            save(content, top / name)


def read(*arguments, status=0):
    result = run(BUILD / "tests/end-to-end/print-labels", *arguments, status=status)
    return result.stderr if status else json_lines(result.stdout)


# The folder of pictures, and the other files.
BOX_EXPORTS = {
    "Roboflow YOLO": (
        "train/images",
        {
            "data.yaml": "train: ../train/images\nval: ../valid/images\nnames: ['canker', 'rust']",
            "train/labels/a.txt": YOLO,
        },
    ),
    "Ultralytics, moved": (
        "images/day 1/row",
        {
            "data.yaml": "path: /content/datasets/crop\ntrain: [images/day 1]\n"
            "val: images/day 1\ntest:\n" + NAMES,
            "labels/day 1/row/a.txt": YOLO,
        },
    ),
    "CVAT Ultralytics": (
        "images/Train",
        {
            "data.yaml": "path: .\ntrain: train.txt\n" + NAMES,
            "train.txt": "data/images/Train/a.jpg\n",
            "labels/Train/a.txt": YOLO,
        },
    ),
    "Darknet": ("obj_train_data", {"obj.names": "canker\nrust", "obj_train_data/a.txt": YOLO}),
    "Label Studio": (
        "images",
        {"classes.txt": "canker\nrust", "notes.json": "{}", "labels/a.txt": YOLO},
    ),
    "Pascal VOC": ("JPEGImages", {"Annotations/a.xml": voc()}),
    "Roboflow VOC": ("valid", {"valid/a.xml": voc()}),
    "Roboflow COCO": ("train", {"train/_annotations.coco.json": COCO}),
    "CVAT COCO": ("images/default", {"annotations/instances_default.json": COCO}),
}


@pytest.mark.parametrize("name", BOX_EXPORTS)
def test_boxes(tmp_path, name):
    folder, files = BOX_EXPORTS[name]
    make(tmp_path / "top", {**files, f"{folder}/a.jpg": PHOTO})
    for images in [], ["--images", "top"], ["--images", f"top/{folder}"]:
        [picture] = read("--boxes", "top", *images)
        assert (picture["classes"], picture["boxes"]) == (["canker", "rust"], BOXES)


def test_names_above_the_labels(tmp_path):
    make(tmp_path, {**BOX_EXPORTS["Roboflow YOLO"][1], "train/images/a.jpg": PHOTO})
    for arguments in ["--images", "train/images", "--boxes", "train/labels"], ["--boxes=data.yaml"]:
        assert read(*arguments)[0]["classes"] == ["canker", "rust"]
    (tmp_path / "data.yaml").write_text("names: [canker\n")
    assert "data.yaml: Bad YAML" in read("--boxes", ".", status=1)


def test_scoring_leaves_out_the_training_split(tmp_path):
    for split in "train", "valid", "test":
        make(tmp_path, {f"top/{split}/a.jpg": PHOTO, f"top/{split}/a.xml": voc()})
    for images, split in ("top", "valid"), ("top/test", "test"):
        result = agriseg("eval", "--images", images, "--boxes", "top", "--json", "-")
        [picture] = json_lines(result.stdout)[0]["per_picture"]
        assert picture["source"] == f"top/{split}/a.jpg"
    assert len(read("--boxes", "top")) == 3


LABEL_MAP = (
    "# label:color_rgb:parts:actions\nbackground:0,128,0::\nunused:1,2,3::\n"
    "rust:51,221,255::\nminer:250,50,83::\n"
)
COLOURS = rgba(TWO, [[0, 128, 0], [51, 221, 255], [250, 50, 83]])


def labels_of(picture):
    return np.repeat(picture["runs"][::2], picture["runs"][1::2]).reshape(HEIGHT, WIDTH)


@pytest.mark.parametrize("mask", [COLOURS, rgba(TWO, [0, 2, 3])], ids=["colours", "numbers"])
def test_label_map(tmp_path, mask):
    files = {"labelmap.txt": LABEL_MAP, "SegmentationClass/a.png": mask}
    make(tmp_path, {"photos/a.jpg": PHOTO, **{f"top/{name}": files[name] for name in files}})
    for more in ["top"], ["top/SegmentationClass"], ["top", "--classes", "miner,rust"]:
        [picture] = read("--images", "photos", "--masks", *more)
        assert picture["classes"] == ["rust", "miner"] and np.array_equal(labels_of(picture), TWO)


@pytest.mark.parametrize(
    "text, cause",
    [
        (LABEL_MAP.replace("250,", "251,"), "#fa3253, which"),
        (LABEL_MAP + "scab:250,50,83::", "the same colour"),
        (LABEL_MAP + "scab:red::", "Line 6"),
    ],
    ids=["unlisted", "twice", "garbled"],
)
def test_bad_label_map(tmp_path, text, cause):
    make(
        tmp_path,
        {"labelmap.txt": text, "SegmentationClass/a.png": COLOURS, "JPEGImages/a.jpg": PHOTO},
    )
    assert cause in read("--masks", ".", status=1)


def test_roboflow_masks(tmp_path):
    table = "Pixel Value, Class\n0, background\n1, rust\n2, miner"
    make(tmp_path, {"train/_classes.csv": table, "train/a.jpg": PHOTO, "train/a_mask.png": TWO})
    [picture] = read("--masks", ".")
    assert picture["classes"] == ["rust", "miner"] and np.array_equal(labels_of(picture), TWO)
