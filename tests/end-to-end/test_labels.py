"""Every label format gives the same classes, and every fault is named."""
import json

import cv2
import numpy as np
import pytest
from drawn import leaf, save
from PIL import Image
from programs import BUILD, agriseg, json_lines, run

HEIGHT, WIDTH = 40, 50
VOC = np.array([[0, 0, 0], [128, 0, 0], [0, 128, 0]], np.uint8)
BOXES = [[5, 10, 20, 30, 1], [30, 4, 45, 12, 2]]
TWO = np.zeros((HEIGHT, WIDTH), np.uint8)
TWO[10:30, 5:20], TWO[4:12, 30:45] = 1, 2
ONE = np.minimum(TWO, 1)
RINGS = [[[x0, y0], [x1, y0], [x1, y1], [x0, y1]] for x0, y0, x1, y1, _ in BOXES]


class Folders:
    def __init__(self, root):
        self.images, self.labels = root / "images", root / "labels"
        self.labels.mkdir()
        self.add("a")

    def add(self, stem):
        save(np.zeros((HEIGHT, WIDTH, 3), np.uint8), self.images / f"{stem}.jpg")

    def write(self, name, content):
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        (self.labels / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def run(self, kind, *options, file="", status=0):
        program = BUILD / "tests/end-to-end/print-labels"
        return run(
            program, "--images", self.images, kind, self.labels / file, *options, status=status
        )

    def read_all(self, *arguments, **options):
        pictures = json_lines(self.run(*arguments, **options).stdout)
        for picture in pictures:
            runs = picture["runs"]
            picture["labels"] = np.repeat(runs[::2], runs[1::2]).reshape(HEIGHT, WIDTH)
        return pictures

    def read(self, *arguments, **options):
        return self.read_all(*arguments, **options)[0]

    def error(self, *arguments, **options):
        return self.run(*arguments, status=1, **options).stderr


@pytest.fixture
def folders(tmp_path):
    return Folders(tmp_path)


def palette(indices, colours):
    picture = Image.fromarray(indices, "P")
    picture.putpalette(np.array(colours, np.uint8).tobytes())
    return picture


def rgba(labels, colours):
    return np.array(colours, np.uint8)[labels]


ENCODINGS = {
    "0 and 1": (ONE, ONE),
    "0 and 255": (ONE * 255, ONE),
    "1-bit": (ONE > 0, ONE),
    "16-bit 1": (ONE.astype(np.uint16), ONE),
    "16-bit white": (ONE.astype(np.uint16) * 65535, ONE),
    "RGB white": (rgba(ONE, [[0] * 3, [255] * 3]), ONE),
    "palette, white first": (palette(1 - ONE, [[255] * 3, [0] * 3]), ONE),
    "paint on transparent": (rgba(ONE, [[9, 9, 9, 0], [255, 0, 0, 255]]), ONE),
    "red on white": (rgba(ONE, [[255] * 3, [255, 0, 0]]), ONE),
    "numbers": (TWO, TWO),
    "spread greys": (rgba(TWO, [0, 128, 255]), TWO),
    "16-bit numbers": (TWO.astype(np.uint16) * 300, TWO),
    "VOC palette": (palette(TWO, VOC), TWO),
    "own palette": (palette(TWO, [[250, 250, 200], [0, 0, 250], [250, 0, 9]]), TWO),
    "blank palette": (palette(TWO, [[0] * 3] * 3), TWO),
    "VOC colours": (VOC[TWO], TWO),
    "red and green": (rgba(TWO, [[0] * 3, [255, 0, 0], [0, 255, 0]]), TWO),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_mask_encodings(folders, name):
    saved, labels = ENCODINGS[name]
    save(saved, folders.labels / "a.png")
    read = folders.read("--masks")
    assert np.array_equal(read["labels"], labels) and len(read["classes"]) == labels.max()


def test_one_set_in_mixed_encodings(folders):
    for stem, saved in zip("abcd", [ONE, ONE * 255, ONE > 0, palette(ONE, VOC[:2])]):
        folders.add(stem)
        save(saved, folders.labels / f"{stem}.png")
    pictures = folders.read_all("--masks")
    assert len(pictures) == 4 and all(np.array_equal(p["labels"], ONE) for p in pictures)


def test_classes_in_separate_pictures_stay_apart(folders):
    folders.add("b")
    save(ONE * 3, folders.labels / "a.png")
    save(ONE, folders.labels / "b_mask.PNG")
    first, second = folders.read_all("--masks", "--classes", "rust,blight")
    assert first["classes"] == ["rust", "blight"]
    assert np.array_equal(first["labels"], ONE * 2) and np.array_equal(second["labels"], ONE)


def test_masks_among_the_pictures(folders):
    save(ONE, folders.images / "a_mask.png")
    [read] = folders.read_all("--masks", file="../images")
    assert np.array_equal(read["labels"], ONE)


def test_faint_noise_is_no_class(folders):
    noise = np.random.default_rng(0).integers(0, 2, ONE.shape, np.uint8)
    save(ONE * 255 ^ noise, folders.labels / "a.png")
    assert np.array_equal(folders.read("--masks")["labels"], ONE)


def test_many_classes(folders):
    labels = (np.arange(HEIGHT * WIDTH) % 255).reshape(HEIGHT, WIDTH).astype(np.uint8)
    save(labels, folders.labels / "a.png")
    assert np.array_equal(folders.read("--masks")["labels"], labels)


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_soft_edges_are_one_class(folders, name):
    disc = cv2.circle(np.zeros_like(ONE), (25, 20), 12, 255, -1, cv2.LINE_AA)
    path = save(disc, folders.labels / name)
    assert np.array_equal(folders.read("--masks")["labels"], np.array(Image.open(path)) >= 128)


@pytest.mark.parametrize(
    "colours, options",
    [
        ([0, 1, 255], []),
        ([[0, 0, 0], [128, 0, 0], [224, 224, 192]], []),
        ([[0, 0, 0, 255], [255, 255, 255, 255], [0, 0, 0, 0]], []),
        ([0, 255, 128], ["--unlabelled", "128"]),
        ([1, 2, 0], ["--unlabelled", "0"]),
        ([[0, 0, 255, 255], [255, 0, 0, 255], [0, 0, 0, 0]], ["--background", "#0000ff"]),
    ],
)
def test_scribbles(folders, colours, options):
    scribbles = np.array([2, 1, 0], np.uint8)[TWO]
    save(rgba(scribbles, colours), folders.labels / "a.png")
    assert np.array_equal(folders.read("--masks", *options)["labels"], rgba(TWO, [255, 1, 0]))


def labelme(*shapes):
    shapes = [dict(label=label, shape_type=kind, points=points) for label, kind, points in shapes]
    return dict(shapes=shapes, imageWidth=WIDTH, imageHeight=HEIGHT)


def test_labelme(folders):
    folders.write(
        "a.json", labelme(("锈病", "polygon", RINGS[1]), ("canker", "rectangle", [[20, 30], [5, 10]]))
    )
    read = folders.read("--masks")
    assert read["classes"] == ["canker", "锈病"] and np.array_equal(read["labels"], TWO)
    assert sorted(folders.read("--boxes")["boxes"]) == BOXES


def test_labelme_circles_and_strokes(folders):
    folders.write(
        "a.json",
        labelme(
            ("apple", "circle", [[20, 20], [20, 30]]),
            ("background", "linestrip", [[40, 5], [40, 35]]),
        ),
    )
    labels = folders.read("--masks")["labels"]
    assert (labels == 1).sum() == pytest.approx(314, rel=0.03)
    assert labels[20, 40] == 0 and labels[2, 2] == 255


def coco(segmentations):
    return dict(
        images=[dict(id=7, file_name="C:\\photos\\a.jpg", width=WIDTH, height=HEIGHT)],
        categories=[dict(id=n, name=name) for n, name in enumerate(["unused", "canker", "rust"])],
        annotations=[
            dict(image_id=7, category_id=n, bbox=[x0, y0, x1 - x0, y1 - y0], segmentation=shape)
            for (x0, y0, x1, y1, n), shape in zip(BOXES, segmentations)
        ],
    )


def run_lengths(mask):
    edges = np.flatnonzero(np.diff(mask.T.ravel(), prepend=False))
    return np.diff([0, *edges, mask.size]).tolist()


def packed(lengths):
    text = ""
    for i, length in enumerate(lengths):
        value, more = length - (lengths[i - 2] if i > 2 else 0), True
        while more:
            value, code = value >> 5, value & 31
            more = value != (-1 if code & 16 else 0)
            text += chr(48 + code + 32 * more)
    return text


@pytest.mark.parametrize(
    "encode",
    [
        lambda n: [np.ravel(RINGS[n - 1]).tolist()],
        lambda n: dict(size=[HEIGHT, WIDTH], counts=run_lengths(TWO == n)),
        lambda n: dict(size=[HEIGHT, WIDTH], counts=packed(run_lengths(TWO == n))),
    ],
    ids=["polygons", "runs", "packed runs"],
)
def test_coco(folders, encode):
    folders.write("_annotations.coco.json", coco([encode(1), encode(2)]))
    read = folders.read("--masks", file="_annotations.coco.json")
    assert read["classes"] == ["canker", "rust"] and np.array_equal(read["labels"], TWO)
    assert folders.read("--boxes")["boxes"] == BOXES


def test_coco_runs_of_a_ragged_mask(folders):
    mask = np.random.default_rng(1).random(ONE.shape) < 0.1
    folders.write("all.json", coco([dict(size=ONE.shape, counts=packed(run_lengths(mask)))]))
    assert np.array_equal(folders.read("--masks")["labels"], mask)


def test_boxes_are_not_masks(folders):
    folders.write("all.json", coco([[], []]))
    assert folders.read("--boxes")["boxes"] == BOXES
    assert "--boxes" in folders.error("--masks")


def test_yolo(folders):
    lines = [
        f"{n} " + " ".join(map(str, (np.array(RINGS[n]) / (WIDTH, HEIGHT)).ravel())) for n in (0, 1)
    ]
    folders.write("a.txt", "\n".join(lines))
    assert np.array_equal(folders.read("--masks")["labels"], TWO)

    folders.add("without a file")
    folders.write("a.txt", "0 0.25 0.5 0.3 0.5\r\n\r\n1 0.75 0.2 0.3 0.2 0.93\r\n")
    folders.write("classes.txt", "canker\nrust\n")
    full, empty = folders.read_all("--boxes")
    assert (full["classes"], full["boxes"], empty["boxes"]) == (["canker", "rust"], BOXES, [])


CLEAN = "x0,y0,x1,y1,class\n5,10,20,30,canker\n30,4,45,12,rust\n"
TABLES = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("20", "20,0"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and blank rows": "Row 3\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "other names": CLEAN.replace("x0,y0,x1,y1,class", '"X Min", Y_MIN ,XMax,ymax (px),Label'),
    "from 1": CLEAN.replace("x0,y0,x1,y1", "x1,y1,x2,y2"),
    "sizes": "label,x,y,width,height\ncanker,5,10,15,20\nrust,30,4,15,8",
    "shares": "class,cx,cy,w,h\ncanker,.25,.5,.3,.5\nrust,.75,.2,.3,.2\n",
    "the picture's size too": "image_id,width,height,x,y,w,h,class\n"
    "a,50,40,5,10,15,20,canker\na,50,40,30,4,15,8,rust\n",
    "two files joined": CLEAN.replace("30,4", "x0,y0,x1,y1,class\n30,4"),
}


@pytest.mark.parametrize("name", TABLES)
def test_box_tables(folders, name):
    folders.write("a.csv", TABLES[name])
    read = folders.read("--boxes")
    assert (read["classes"], read["boxes"]) == (["canker", "rust"], BOXES)


def test_one_table_for_all_pictures(folders):
    folders.add("b")
    folders.write(
        "all.csv",
        "filename,width,height,class,xmin,ymin,xmax,ymax\n"
        "a.jpg,50,40,canker,5,10,20,30\nb.jpg,50,40,,,,,\na.jpg,50,40,rust,30,4,45,12\n",
    )
    assert [p["boxes"] for p in folders.read_all("--boxes", file="all.csv")] == [BOXES, []]


def test_spellings_of_one_class(folders):
    names = ["Brûlée", "brûlée.", "BRU\u0302LE\u0301E"]
    folders.write("a.csv", "x0,y0,x1,y1,class\n" + "".join(f"1,1,9,9,{name}\n" for name in names))
    assert folders.read("--boxes")["classes"] == ["Brûlée"]


def test_class_names_in_another_encoding_stay_apart(folders):
    folders.write(
        "a.csv", CLEAN.encode().replace(b"canker", b"\xd0\xe2").replace(b"rust", b"\xd0\xe3")
    )
    read = folders.read("--boxes")
    assert len(set(read["classes"])) == 2 and read["boxes"] == BOXES


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", CLEAN + "1,2,3\n", "Line 4: it has 3 fields, and the header has 5"),
        ("a.csv", CLEAN + "1,2,3,4,rust,6\n", "Line 4: it has 6 fields"),
        ("a.csv", CLEAN + "1,2,x,4,rust\n", '"x" is not a number'),
        ("a.csv", CLEAN + '1,2,"1,234",4,rust\n', "thousands"),
        ("a.csv", CLEAN + "9,9,3,3,rust\n", "negative width"),
        ("a.csv", CLEAN + "90,90,99,99,rust\n", "outside the picture"),
        ("a.csv", "5,10,20,30\n", "no header"),
        ("a.csv", "width,height,x,y,r\n50,40,9,9,3\n", "the picture's size"),
        ("a.csv", "width,height,x,y,w,h\n60,40,9,9,3,3\n", "60x40"),
        ("a.csv", "width,height,x,y,width,height\n50,40,9,9,3,3\n", 'two columns named "width"'),
        ("a.xml", "<annotation><object>", "Bad XML: line 1"),
        ("a.xml", "<annotations><image/></annotations>", "export as Pascal VOC"),
        ("a.xml", "<annotation><object><name>a</name></object></annotation>", "Object 1"),
        ("a.txt", "0 12 20 8 8\n", "between 0 and 1"),
        ("a.txt", "0 .5 .5\n", "Line 1: it has 3 numbers"),
        ("a.json", '{"shapes": [', "Bad JSON"),
        ("a.json", '{"shapes": []}\n{"shapes": []}', "line 2"),
        ("a.json", "[" * 100000, "nested"),
        ("a.json", labelme(("rust", "polygon", [[1, 2], [3]])), "Shape 1"),
        ("a.json", {**labelme(), "imageWidth": 99}, "99x40"),
        ("a.json", coco([dict(size=[HEIGHT, WIDTH], counts=[9, 9999])]), "overflow"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_files_are_named(folders, name, content, cause):
    folders.write(name, content)
    message = folders.error("--boxes")
    assert name in message and cause in message


def test_bad_masks_are_named_and_the_rest_read(folders):
    for stem in ["missing", "truncated"]:
        folders.add(stem)
    folders.write("truncated.png", save(TWO, folders.labels / "a.png").read_bytes()[:-40])
    result = folders.run("--masks", status=1)
    assert "no missing.png" in result.stderr and "truncated.png: Bad PNG" in result.stderr
    assert len(json_lines(result.stdout)) == 1


def test_mask_of_another_size(folders):
    save(ONE[:20], folders.labels / "a.png")
    message = folders.error("--masks")
    assert "a.png" in message and "50x20" in message and "50x40" in message


def test_too_few_names(folders):
    save(palette(TWO, [[0, 0, 0], [9, 99, 200], [0, 128, 0]]), folders.labels / "a.png")
    assert "names 3 classes" in folders.error("--masks", "--classes", "canker,rust,scab")


def test_empty_class(folders):
    save(TWO, folders.labels / "a.png")
    assert '"scab" is empty' in folders.error("--masks", "--classes", "canker,rust,scab")


VOC_NINE = [[128 * (n & 1), 64 * (n & 2), 32 * (n & 4)] for n in range(8)] + [[64, 0, 0]]


@pytest.mark.parametrize("encode", [palette, rgba])
def test_grey_class_of_the_voc_palette(folders, encode):
    labels = np.array([0, 7, 8], np.uint8)[TWO]
    save(encode(labels, VOC_NINE), folders.labels / "a.png")
    folders.write("class_names.txt", "_background_\n" + "".join(f"c{n}\n" for n in range(1, 9)))
    read = folders.read("--masks")
    assert read["classes"] == ["c7", "c8"] and np.array_equal(read["labels"], TWO)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, ">u2", np.int32, np.float32])
@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_tiff_masks(folders, kind, compression):
    Image.fromarray(TWO.astype(kind)).save(folders.labels / "a.tif", compression=compression)
    assert np.array_equal(folders.read("--masks")["labels"], TWO)


def test_deep_masks_without_class_numbers(folders):
    Image.fromarray(np.float32(TWO / 4)).save(folders.labels / "a.tif")
    assert "0.5, which is no class number" in folders.error("--masks")
    (folders.labels / "a.tif").unlink()
    folders.write("a.pgm", b"P5 50 40 65535\n" + TWO.astype(">u2").tobytes())
    assert "over 8 bits" in folders.error("--masks")


def test_coco_rings_unite(folders):
    rings = [[5, 5, 25, 5, 25, 25, 5, 25], [15, 35, 35, 35, 35, 15, 15, 15]]
    folders.write("all.json", coco([rings]))
    union = np.zeros_like(ONE)
    union[5:25, 5:25] = union[15:35, 15:35] = 1
    assert np.array_equal(folders.read("--masks")["labels"], union)
    assert folders.read("--boxes")["boxes"] == [[5, 5, 35, 35, 1]]


def test_coco_crowd_is_unlabelled_around_its_objects(folders):
    labels = coco([[np.ravel(RINGS[0]).tolist()], [[0, 0, 25, 0, 25, 40, 0, 40]]])
    labels["annotations"][1]["iscrowd"] = 1
    folders.write("all.json", labels)
    read = folders.read("--masks")
    assert read["classes"] == ["canker"]
    assert [read["labels"][20, x] for x in (2, 10, 30)] == [255, 1, 0]
    assert sorted(box[4] for box in folders.read("--boxes")["boxes"]) == [1, 255]


def yolo_polygon(number, ring):
    return f"{number} " + " ".join(map(str, (np.array(ring) / (WIDTH, HEIGHT)).ravel())) + "\n"


@pytest.mark.parametrize("step", [1, -1])
def test_leaf_lies_under_its_lesions(folders, step):
    lines = [yolo_polygon(0, [[2, 2], [25, 2], [25, 35], [2, 35]]), yolo_polygon(1, RINGS[0])]
    folders.write("a.txt", "".join(lines[::step]))
    read = folders.read("--masks", "--classes", "Leaf,lesion")
    assert read["classes"] == ["leaf", "lesion"]
    assert np.bincount(read["labels"].ravel())[1:].tolist() == [23 * 33 - 300, 300]


YOLO_BOXES = ["0 .25 .5 .3 .5", "1 .75 .2 .3 .2"]


@pytest.mark.parametrize(
    "points",
    [
        [".2 .4 2 .3 .6 2", ".7 .2 2 0 0 0"],
        [".2 .4 1 .3 .6 1", ".7 .2 1 0 0 0"],
        [".2 .4 2", ".7 .2 2"],
        ["17", "18"],
    ],
    ids=["visible", "occluded", "one point", "tracks"],
)
def test_yolo_pose(folders, points):
    folders.write("a.txt", "".join(f"{box} {more}\n" for box, more in zip(YOLO_BOXES, points)))
    assert folders.read("--boxes")["boxes"] == BOXES


def test_yolo_pose_without_visibility_needs_its_yaml(folders):
    folders.write("a.txt", f"{YOLO_BOXES[0]} .2 .4 .3 .6\n{YOLO_BOXES[1]} .7 .2 .8 .2\n")
    assert "kpt_shape" in folders.error("--boxes")
    folders.write("data.yaml", "kpt_shape: [2, 2]\nnames: [canker, rust]\n")
    assert folders.read("--boxes")["boxes"] == BOXES


def test_yolo_class_without_a_name(folders):
    folders.write("a.txt", "\n".join(YOLO_BOXES))
    assert "class 1" in folders.error("--boxes", "--classes", "canker")


def voc(names=("canker", "rust"), more=""):
    objects = "".join(
        f"<object><name>{name}</name>{more}<part><name>tip</name></part><bndbox><xmin>{x0}</xmin>"
        f"<xmax>{x1}.0</xmax><ymin> {y0} </ymin><ymax>{y1}</ymax></bndbox></object>"
        for name, (x0, y0, x1, y1, _) in zip(names, BOXES)
    )
    return f"<annotation><size><width>50</width><height>40</height></size>{objects}</annotation>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_voc(folders, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + voc(["a &amp; b", "brûlée"])
    folders.write("a.xml", text.encode(encoding))
    read = folders.read("--boxes")
    assert (read["classes"], read["boxes"]) == (["a & b", "brûlée"], BOXES)


def test_voc_difficult_objects_are_ignored(folders):
    folders.write("a.xml", voc(more="<difficult>1</difficult>"))
    assert [box[4] for box in folders.read("--boxes")["boxes"]] == [255, 255]


@pytest.mark.parametrize("kind", ["jpg", "png"])
def test_photographs_beside_the_labels(folders, kind):
    (folders.images / "a.jpg").unlink()
    for folder in folders.images, folders.labels:
        save(np.full((HEIGHT, WIDTH, 3), 90, np.uint8), folder / f"a.{kind}")
    folders.write("a.json", labelme(("rust", "polygon", RINGS[0])))
    assert np.array_equal(folders.read("--masks")["labels"], TWO == 1)


@pytest.mark.parametrize("picture, label", [("cafe\u0301", "caf\xe9"), ("caf\xe9", "cafe\u0301")])
def test_composed_and_decomposed_names(folders, picture, label):
    (folders.images / "a.jpg").rename(folders.images / f"{picture}.jpg")
    folders.write(f"{label}.txt", "\n".join(YOLO_BOXES))
    folders.write("all.csv", f"file,x0,y0,x1,y1\n{label}.jpg,5,10,20,30\n")
    assert folders.read("--boxes")["boxes"] == BOXES
    assert folders.read("--boxes", file="all.csv")["boxes"] == BOXES[:1]


def test_own_table_of_regions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(leaf(), tmp_path / "=images/-a.png")
    agriseg("segment", "--table", "regions", "--csv", "regions.csv", "=images")
    result = agriseg("eval", "--images", "./=images", "--boxes", "regions.csv", "--json", "-")
    [picture] = json_lines(result.stdout)[0]["per_picture"]
    assert (picture["f1"], picture["true_positives"]) == (1, 2)
