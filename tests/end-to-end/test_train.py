"""agriseg train, on drawn leaves."""
import json
import re

import numpy as np
import pytest
from drawn import discs, iou, leaf, read_mask, save
from PIL import Image
from programs import agriseg, json_lines, launch

SIZE = 120, 90
SPOTS = [[(38 + 3 * i, 36 + 2 * i, 9), (82 - 2 * i, 52 - i, 6 + i % 3)] for i in range(5)]
FRESH = [(45, 50, 8), (78, 38, 7)]


@pytest.fixture
def folder(tmp_path):
    for i, spots in enumerate(SPOTS):
        save(leaf(spots, SIZE), tmp_path / f"images/{i}.png")
        save(discs(spots, SIZE), tmp_path / f"masks/{i}.png")
    save(leaf(FRESH, SIZE), tmp_path / "fresh.png")
    return tmp_path


def train(folder, *options, labels="masks", status=0, env=None):
    sources = "--images", folder / "images", f"--{labels}", folder / labels
    output = "-o", folder / "new/model"
    return agriseg(
        "train", "--effort=3", *sources, *output, *options, status=status, env=env
    ).stderr


def model_bytes(folder, *options, **more):
    train(folder, *options, **more)
    return (folder / "new/model").read_bytes()


def segment(folder, *options):
    outputs = "--save-masks", folder / "found", "--json", "-"
    result = agriseg(
        "segment", "--model", folder / "new/model", *outputs, *options, folder / "fresh.png"
    )
    return json_lines(result.stdout)[0]["regions"]


def fresh_iou(folder, *options):
    segment(folder, *options)
    return iou(read_mask(folder / "found/fresh.png"), discs(FRESH, SIZE))


def write_boxes(folder, header="x0,y0,x1,y1", separator=",", ending="\n", encoding="utf-8"):
    (folder / "boxes").mkdir(exist_ok=True)
    for i, spots in enumerate(SPOTS):
        rows = [separator.join(map(str, (x - r, y - r, x + r + 1, y + r + 1))) for x, y, r in spots]
        (folder / f"boxes/{i}.csv").write_bytes(ending.join([header, *rows, ""]).encode(encoding))


def test_learns_masks_and_reports(folder):
    report = train(folder, "--classes", "spot")
    assert float(re.search(r"Held-out pictures: 5, mean IoU ([\d.]+)", report)[1]) > 0.85
    assert "Training: 100%" in report
    assert fresh_iou(folder) > 0.85
    assert [region["class"] for region in segment(folder)] == ["spot", "spot"]
    assert len(segment(folder, "--method", "greenapple-rf")) == 2


def test_labels_that_teach_nothing_give_the_defaults(folder):
    agriseg("segment", "--overwrite", "--save-masks", folder / "masks", folder / "images")
    report = train(folder, "--classes", "spot")
    assert "lesion-segment scores mean IoU 1.000" in report and "not clearly helped" in report
    [untrained] = json_lines(agriseg("segment", "--json=-", folder / "fresh.png").stdout)
    assert len(untrained["regions"]) == 2
    assert segment(folder) == [region | {"class": "spot"} for region in untrained["regions"]]


def test_labels_that_differ_from_the_defaults_are_learnt(folder):
    def with_halo(spots):
        return discs([(x, y, radius + 4) for x, y, radius in spots], SIZE)

    for i, spots in enumerate(SPOTS):
        save(with_halo(spots), folder / f"masks/{i}.png")
    assert "not clearly helped" not in train(folder, "--effort=20")
    segment(folder)
    assert iou(read_mask(folder / "found/fresh.png"), with_halo(FRESH)) > 0.8


def test_specks_from_boxes(tmp_path):
    random = np.random.default_rng(0)
    (tmp_path / "boxes").mkdir()
    for name in [*(f"images/{i}" for i in range(5)), "fresh"]:
        places = np.array([(x, y) for x in (35, 60, 85) for y in (33, 57)])
        places += random.integers(-6, 7, places.shape)
        pixels = np.array(leaf([], SIZE))
        pixels[discs([(x, y, 3) for x, y in places], SIZE)] = 30, 30, 60
        save(pixels, tmp_path / f"{name}.png")
        if name != "fresh":
            boxes = np.hstack([places - 4, places + 5])
            path = tmp_path / f"boxes/{name[-1]}.csv"
            np.savetxt(path, boxes, "%d", ",", header="x0,y0,x1,y1", comments="")
    assert "by centroid" in train(tmp_path, "--effort=10", labels="boxes")
    found = np.array([region["centroid"] for region in segment(tmp_path)])
    assert len(found) == len(places)
    assert all(np.hypot(*(found - place).T).min() < 2 for place in places)


def test_only_the_seed_changes_the_bytes(folder, german):
    model = model_bytes(folder, "--jobs=1")
    assert model_bytes(folder, "--jobs=4", env={"AGRISEG_CPU": "baseline", **german}) == model
    assert model_bytes(folder, "--jobs=100000") == model
    assert model_bytes(folder, "--seed=1") != model


def test_mask_encodings_give_one_model(folder):
    model = model_bytes(folder)
    encodings = [
        lambda mask: mask.astype(np.uint8),
        lambda mask: mask.astype(np.uint8) * 255,
        lambda mask: mask.astype(np.uint16) * 65535,
        lambda mask: np.dstack([mask.astype(np.uint8) * 255] * 3),
        lambda mask: Image.fromarray(mask.astype(np.uint8) * 255).convert("P"),
    ]
    for i, encode in enumerate(encodings):
        save(encode(discs(SPOTS[i], SIZE)), folder / f"masks/{i}.png")
    assert model_bytes(folder) == model


def test_scribbles_on_one_picture(folder):
    for path in folder.glob("*/[1-9].png"):
        path.unlink()
    scribbles = np.full(SIZE[::-1], 128, np.uint8)
    scribbles[70], scribbles[:, 60], scribbles[:, 22] = 0, 0, 0
    scribbles[36, 31:46], scribbles[48:57, 82] = 255, 255
    save(scribbles, folder / "masks/0.png")
    assert "no score" in train(folder, "--unlabelled=128", "--effort=8")
    assert fresh_iou(folder) > 0.6


def test_polygons_of_two_classes(folder):
    for i, spots in enumerate(SPOTS):
        (folder / f"masks/{i}.png").unlink()
        shapes = [
            {"label": name, "shape_type": "circle", "points": [[x, y], [x + r, y]]}
            for name, (x, y, r) in zip(["rust", "mildew"], spots)
        ]
        (folder / f"masks/{i}.json").write_text(json.dumps({"shapes": shapes}))
    for name, spots in [*((f"images/{i}", s) for i, s in enumerate(SPOTS)), ("fresh", FRESH)]:
        pixels = np.array(leaf(spots, SIZE))
        pixels[discs(spots[1:], SIZE)] = 170, 190, 150
        save(pixels, folder / f"{name}.png")
    train(folder)
    regions = sorted(segment(folder), key=lambda region: region["centroid"])
    assert [region["class"] for region in regions if region["area"] > 50] == ["rust", "mildew"]


def test_boxes_however_saved(folder):
    write_boxes(folder)
    model = model_bytes(folder, labels="boxes")
    centroids = sorted(region["centroid"] for region in segment(folder))
    assert np.allclose(centroids, [spot[:2] for spot in FRESH], atol=2)
    write_boxes(folder, "X0;Y0;X1;Y1", ";", "\r\n\r\n", "utf-8-sig")
    assert model_bytes(folder, labels="boxes") == model


@pytest.mark.parametrize("features, least", [("", 0.95), ("colour", 0.95), ("texture", 0.1)])
def test_published(folder, features, least):
    train(folder, "--preset=published", *([f"--features={features}"] if features else []))
    score = fresh_iou(folder, "--preset=published")
    assert score > least and (features != "texture" or score < 0.95)


def test_bad_labels_are_named_and_the_rest_used(folder):
    (folder / "masks/0.png").unlink()
    save(discs(SPOTS[1], (50, 90)), folder / "masks/1.png")
    report = train(folder, status=1)
    assert "0.png" in report and re.search(r"1\.png.*50", report)
    assert fresh_iou(folder) > 0.8


@pytest.mark.parametrize("value, cause", [(0, "empty"), (255, "background")])
def test_nothing_to_learn(folder, value, cause):
    for i in range(len(SPOTS)):
        save(np.full(SIZE[::-1], value, np.uint8), folder / f"masks/{i}.png")
    assert re.search(f"masks.*{cause}", train(folder, "--background=0", status=1))
    assert not (folder / "new/model").exists()


@pytest.mark.parametrize(
    "option", ["--effort=0", "--features=colour", "--preset=other", "-o {}/masks/0.png", "-o {}"]
)
def test_bad_usage(folder, option):
    train(folder, *option.format(folder).split(), status=2)
    assert read_mask(folder / "masks/0.png").any()


def test_damaged_models(folder):
    model = model_bytes(folder)
    flipped = model[:500] + bytes([model[500] ^ 4]) + model[501:]
    newer = model[:12] + b"\x63" + model[13:]
    for content, cause in (model[:-9], "truncated"), (flipped, "damaged"), (newer, "upgrade"):
        (folder / "bad").write_bytes(content)
        line = f"seg-testsrc num-buffers=1 ! pixel-rf model={folder}/bad ! fakesink"
        result = launch(line, status=None)
        assert result.returncode and cause in result.stderr
    result = agriseg("classify", "--model", folder / "new/model", folder / "fresh.png", status=None)
    assert result.returncode and "this is a forest model" in result.stderr
