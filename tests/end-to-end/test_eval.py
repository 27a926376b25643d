"""`agriseg eval` against figures worked out here from the saved masks."""
import html.parser
import json

import numpy as np
import pytest
from drawn import SPOTS, discs, leaf, read_mask, save
from PIL import Image
from programs import agriseg, json_lines

# What is drawn, and what the labels claim.
CASES = {
    "exact": (SPOTS, SPOTS),
    "shifted <b>": (SPOTS, [(116, 105, 14)]),
    "missed": ([], SPOTS),
    "healthy": ([], []),
    "alarm": (SPOTS, []),
}
MASKS = ["--images", "images", "--masks", "masks"]


@pytest.fixture(autouse=True)
def labelled_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (drawn, claimed) in CASES.items():
        save(leaf(drawn), tmp_path / f"images/{name}.png")
        save(discs(claimed), tmp_path / f"masks/{name}.png")


def evaluate(*arguments, **options):
    return json_lines(agriseg("eval", "--json", "-", *arguments, **options).stdout)


def test_figures():
    agriseg("segment", "--save-masks", "found", "images")
    rows, both, total = [], 0, 0
    for name, (drawn, claimed) in CASES.items():
        want, got = discs(claimed), read_mask(f"found/{name}.png")
        hits, grey = (want & got).sum(), np.array(leaf(drawn).convert("L"), float)
        both, total = both + hits, total + want.sum() + got.sum()
        if claimed:
            norms = np.linalg.norm(grey) * np.linalg.norm(grey * got)
            rows.append(
                dict(
                    iou=hits / (want | got).sum(),
                    dice=2 * hits / (want.sum() + got.sum()),
                    recall=hits / want.sum(),
                    precision=hits / max(got.sum(), 1),
                    accuracy=(want == got).mean(),
                    nc=(grey * grey * got).sum() / max(norms, 1),
                )
            )
    [figures] = evaluate(*MASKS)
    for key in rows[0]:
        tolerance = 1e-3 if key == "nc" else 1e-9
        assert figures[key] == pytest.approx(
            np.mean([row[key] for row in rows]), abs=tolerance
        ), key
    assert figures["f1"] == pytest.approx(2 * both / total)
    assert (figures["pictures"], figures["false_alarms"], figures["empty"]) == (5, 1, 2)
    assert figures["ms"] > 0 and len(figures["per_picture"]) == 5


def test_methods_side_by_side():
    methods = ["sffcm", "lesion-segment @preset=published"]
    table = agriseg("eval", *MASKS, "--method", methods[0], "--method", methods[1]).stdout
    alone = [evaluate(*MASKS, "--method", "sffcm"), evaluate(*MASKS, "--preset", "published")]
    for line, method, [figures] in zip(table.splitlines()[1:], methods, alone, strict=True):
        assert line.removeprefix(method).split()[0] == f"{figures['iou']:.3f}"


def test_unlabelled_pixels_do_not_count(tmp_path):
    scribbles = np.full((240, 320), 255, np.uint8)
    scribbles[103:108, 105:115], scribbles[60:70, 150:170] = 1, 0
    for name in CASES:
        save(scribbles, tmp_path / f"masks/{name}.png")
    pictures = {p["source"]: p for p in evaluate(*MASKS)[0]["per_picture"]}
    assert pictures["images/exact.png"]["iou"] == 1


def box_rows(name, spots, label=""):
    return "".join(f"{name},{x - r},{y - r},{x + r},{y + r},{label}\n" for x, y, r in spots)


BOXES = ["--images", "images", "--boxes", "boxes.csv"]
HEADER = "image,x0,y0,x1,y1,class\n"


def test_boxes(tmp_path):
    loose = "alarm,0,0,320,240,\n"
    rows = box_rows("exact", SPOTS) + loose + box_rows("missed", SPOTS[:1])
    (tmp_path / "boxes.csv").write_text(HEADER + rows)
    [figures] = evaluate(*BOXES, "--report", "report.html")
    assert [figures[key] for key in ["recall", "precision", "f1"]] == [0.5] * 3
    assert figures["centroid_f1"] == 0.75 and 0.25 <= figures["ap50"] <= 51 / 101
    assert figures["per_class"]["target"]["f1"] == 0.5
    assert "<rect" in (tmp_path / "report.html").read_text()


def test_boxes_of_each_class(tmp_path):
    rows = box_rows("exact", SPOTS[:1], "lesion") + box_rows("exact", SPOTS[1:], "pest")
    (tmp_path / "boxes.csv").write_text(HEADER + rows)
    [figures] = evaluate(*BOXES)
    lesion, pest = figures["per_class"]["lesion"], figures["per_class"]["pest"]
    assert (figures["f1"], figures["ap50"]) == (1, 1)
    assert (lesion["recall"], lesion["precision"], pest["recall"], pest["ap50"]) == (1, 0.5, 0, 0)
    assert agriseg("eval", *BOXES).stdout.splitlines()[-1].split()[:3] == ["class", "pest", "0.000"]


def test_faults_are_named_and_the_rest_scored(tmp_path):
    (tmp_path / "masks/missed.png").unlink()
    save(discs([], (10, 10)), tmp_path / "masks/alarm.png")
    (tmp_path / "images/healthy.png").write_bytes(b"")
    result = agriseg("eval", *MASKS, "--json", "-", status=1)
    assert json.loads(result.stdout)["pictures"] == 2
    assert all(word in result.stderr for word in ["missed.png", "10x10", "healthy.png"])


def test_labels_are_not_overwritten(tmp_path):
    table = tmp_path / "boxes.csv"
    table.write_text("image,x0,y0,x1,y1\nexact,90,90,130,120\n")
    agriseg("eval", "--images", "images", "--boxes", table, "--json", "boxes.csv", status=2)
    assert table.read_text().startswith("image")


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_report(tmp_path):
    [figures] = evaluate(*MASKS, "--report", "out/report.html")
    page = Page((tmp_path / "out/report.html").read_text())
    story = [text for text in page.texts if text.endswith(".png") or text in ("Worst", "Best")]
    assert story == ["Worst", "missed.png", "shifted <b>.png", "alarm.png", "Best", "exact.png"]
    assert f"{figures['iou']:.3f}" in page.texts
    assert len(page.links) == 4 * 5 and all(link.startswith(("data:", "#")) for link in page.links)


def test_several_classes(tmp_path):
    for n in range(3):
        brown, yellow = discs([(100 + 9 * n, 105, 16)]), discs([(200, 140 - 9 * n, 16)])
        pixels = np.array(leaf([]))
        pixels[brown], pixels[yellow] = (128, 72, 30), (220, 200, 40)
        save(pixels, tmp_path / f"photos/{n}.png")
        save(np.uint8(brown + 2 * yellow), tmp_path / f"numbers/{n}.png")
    labels = ["--images", "photos", "--masks", "numbers"]
    agriseg("train", *labels, "--classes", "rot,rust", "--effort", 3, "-o", "model")

    [right] = evaluate(*labels, "--classes", "rot,rust", "--model", "model")
    [swapped] = evaluate(*labels, "--classes", "rust,rot", "--model", "model")
    assert min(right["class_iou"].values()) > 0.7 and swapped["iou"] == right["iou"]
    assert max(swapped["class_iou"].values()) < 0.05

    agriseg("segment", "--model", "model", "--save-masks", "found", "photos")
    mask = Image.open("found/0.png")
    assert (mask.mode, mask.getpixel((100, 105)), mask.getpixel((200, 140))) == ("P", 1, 2)
    [again] = evaluate(
        "--images", "photos", "--masks", "found", "--classes", "rot,rust", "--model", "model"
    )
    assert again["class_iou"] == {"rot": 1, "rust": 1}


def test_crowd_counts_neither_way(tmp_path):
    crowd = dict(image_id=1, category_id=1, bbox=[0, 0, 320, 240], iscrowd=1)
    labels = dict(images=[dict(id=1, file_name="exact.png")], annotations=[crowd])
    (tmp_path / "all.json").write_text(json.dumps({**labels, "categories": [dict(id=1, name="a")]}))
    [picture] = evaluate("--images", "images", "--boxes", "all.json")[0]["per_picture"]
    assert (
        picture["true_positives"] == picture["false_positives"] == picture["false_negatives"] == 0
    )


def test_leaf_class_is_no_target(tmp_path):
    green = np.array(leaf([])).astype(int)
    on_leaf = green[..., 1] > green[..., 2] + 30
    [plain] = evaluate(*MASKS)
    for name, (_, claimed) in CASES.items():
        save(np.uint8(np.where(discs(claimed), 2, on_leaf)), tmp_path / f"masks/{name}.png")
    (tmp_path / "masks/classes.txt").write_text("leaf\nlesion\n")
    [figures] = evaluate(*MASKS)
    assert figures["iou"] == plain["iou"] and figures["class_iou"]["leaf"] > 0.9
