"""From a trial's folders and plan to its tables and report, with corrections and a scale."""
import base64
import csv
import io
import json
import os
import shlex
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from drawn import discs, leaf, read_mask, save
from PIL import Image, ImageFilter
from programs import SOURCE, agriseg, json_lines
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from test_docs import commands

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

PLAN = "plot,treatment,block\nplot1,control,1\nplot2,sprayed,1\n"
SPOTS = {"plot1/1": [(150, 120, 30)], "plot1/2": [(120, 110, 22)], "plot2/1": [(170, 125, 12)]}
SPOTS["plot2/2"] = []


@pytest.fixture
def trial(tmp_path):
    for name, spots in SPOTS.items():
        save(leaf(spots), tmp_path / f"trial/{name}.png")
    (tmp_path / "plan.csv").write_text(PLAN)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for argument in "--headless=new", "--no-sandbox", "--disable-background-networking":
        options.add_argument(argument)
    options.add_argument("--window-size=1200,900")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return browser.execute_script(script, selector)


def rows(path):
    return list(csv.DictReader(open(path, newline="")))


def table(*arguments, **options):
    result = agriseg(*arguments, "--csv", "-", **options)
    return list(csv.DictReader(io.StringIO(result.stdout))), result.stderr


def measure(picture, labels, *options, **saving):
    """@labels holds 1 on the leaves and 2 on their lesions."""
    save(picture, Path("images/a.png"), **saving)
    save(labels.astype(np.uint8), Path("masks/a.png"))
    inputs = "--images images --masks masks --classes leaf,lesion --json -".split()
    return json.loads(agriseg("measure", *inputs, *options).stdout)


def ellipse(centre, axes, angle=0, size=(640, 480)):
    return cv2.ellipse(np.zeros(size[::-1], np.uint8), centre, axes, angle, 0, 360, 1, -1) > 0


def paint(labels):
    return np.array([(235, 233, 228), (62, 128, 44), (128, 72, 30)], np.uint8)[labels]


def square(label, x, y, side):
    return {"label": label, "shape_type": "rectangle", "points": [[x, y], [x + side, y + side]]}


def test_the_walk_through(trial, browser):
    page = SOURCE / "docs/trials.md"
    assert PLAN in page.read_text()
    segment, remeasure, train = (shlex.split(line)[1:] for line in commands(page)[:3])

    agriseg(*segment)
    first = rows("leaves.csv")
    assert [(row["folder"], row["treatment"]) for row in first] == [
        *[("plot1", "control")] * 2,
        *[("plot2", "sprayed")] * 2,
    ]
    assert float(first[0]["severity"]) == pytest.approx(7, abs=1.5)

    corrected = Path("labels/plot1/1.json")
    shapes = [square("lesion", 100, 100, 50), square("leaf", 90, 60, 100)]
    corrected.write_text(json.dumps({**json.loads(corrected.read_text()), "shapes": shapes}))
    assert "--overwrite" in agriseg(*segment, status=2).stderr
    agriseg(*remeasure)
    second = rows("leaves.csv")
    severities = [float(row["severity"]) for row in second]
    assert (second[0]["area"], severities[0]) == ("10000", 25)
    assert severities[1:] == pytest.approx([float(row["severity"]) for row in first[1:]], abs=0.4)

    browser.get(Path("trial.html").resolve().as_uri())
    assert texts(browser, "#groups tbody th") == ["control", "sprayed"]
    control, sprayed = (texts(browser, f"#groups tbody tr:nth-child({n}) td") for n in (1, 2))
    assert control[:4] == ["2", "0", "2", "100 (34–100)"] and sprayed[3] == "50 (9–91)"
    assert float(control[4]) == pytest.approx(np.mean(severities[:2]), abs=0.01)
    assert float(control[5]) == pytest.approx(np.std(severities[:2], ddof=1), abs=0.01)

    agriseg(*train, "--effort", "1")
    assert Path("trial.model").exists()


def test_report_in_a_browser(trial, browser):
    markup = "<img src=x onerror=alert(1)>&amp;"
    save(leaf().crop((0, 0, 170, 240)), Path(f"trial/plot2/{markup}.png"))
    Path("trial/plot2/broken.jpg").write_text("not a picture")
    Path("plan.csv").write_text(f"plot,{markup}\nplot1,</script>\nplot2,{'long' * 60}\nplot3,x\n")
    options = [
        "--plan",
        "plan.csv",
        "--group-by",
        markup,
        "--report",
        "r.html",
        "--set",
        "min-area=3",
    ]
    agriseg("segment", "-r", *options, "trial", status=1)

    browser.get(Path("r.html").resolve().as_uri())
    assert texts(browser, "#groups thead th")[0] == markup and "</script>" in texts(browser, "h3")
    assert texts(browser, "figure b")[0] == f"trial/plot2/{markup}.png"
    assert len(texts(browser, "figure")) == len(texts(browser, "img")) == 5
    assert "leaf-cut" in texts(browser, "figure")[0] and len(texts(browser, "#groups circle")) == 5
    assert all(name in "".join(texts(browser, "li")) for name in ("plot3", "broken.jpg"))
    assert "min-area=3" in texts(browser, "pre")[1]
    assert agriseg("--version").stdout.strip() in texts(browser, "p")
    assert browser.execute_script(
        "return document.documentElement.scrollWidth <= innerWidth"
        " && performance.getEntriesByType('resource').length == 0"
    )
    printed = base64.b64decode(browser.print_page())
    assert printed.count(b"/Subtype /Image") == 5


def test_recursion_mirrors_folders_and_reads_nothing_twice(trial):
    assert "--recursive" in agriseg("segment", "trial", status=1).stderr
    os.symlink("..", "trial/plot1/up")
    os.symlink("../..", "trial/plot1/above")
    os.symlink("plot2", "trial/alias")
    save(leaf(), Path("outside.png"))
    outputs = "--save-masks trial/masks --annotated trial".split()
    for options in outputs, outputs, []:
        found, _ = table("segment", "--recursive", *options, "trial")
        assert [row["source"] for row in found] == [f"trial/{name}.png" for name in SPOTS]
        assert [row["folder"] for row in found] == [name[:5] for name in SPOTS]
    for name, row in zip(SPOTS, found):
        assert read_mask(f"trial/masks/{name}.png").sum() == int(row["target_area"])
        assert Path(f"trial/{name}.jpg").exists()


@pytest.mark.parametrize(
    "text, encoding",
    [
        (
            "sep=;\r\nTrial 7\r\n\r\nplot;dose;name\r\nPlot1 ;1,5;café\r\nplot2;-2,5;b\r\n;;\r\n",
            "cp1252",
        ),
        (
            "dose\tname\tFolder\n1,5\tcafé\ttrial\\plot1\\\n-2,5\tb\tplot2",
            "utf-16",
        ),
        (
            '"",folder,file,dose,name\n1,plot1,01,"1,5",café\n2,plot1,2.PNG,"1,5",café\n'
            '3,plot2,1,"-2,5",b\n4,plot2,2,"-2,5",b\n',
            "utf-8-sig",
        ),
    ],
)
def test_plans_as_spreadsheets_save_them(trial, text, encoding):
    Path("plan.csv").write_bytes(text.encode(encoding))
    found, _ = table("segment", "-r", "--plan", "plan.csv", "trial")
    cells = [(row["dose"], row["name"]) for row in found]
    assert cells == [("1,5", "café")] * 2 + [("-2,5", "b")] * 2


def test_plan_names_what_does_not_match(trial):
    Path("plan.csv").write_text("file,severity,note\nplot1/1.png,3,=1+1\nplot9/1.png,4,\n")
    found, message = table("segment", "-r", "--plan", "plan.csv", "--json", "out", "trial")
    assert [row["plan_severity"] for row in found] == ["3", "", "", ""]
    assert (found[0]["note"], json_lines(Path("out").read_text())[0]["note"]) == ("'=1+1", "=1+1")
    assert "plot2/2.png has no row" in message and 'Line 3 of the plan, "plot9/1.png"' in message


@pytest.mark.parametrize(
    "text, cause",
    [
        ("plot,treatment\nplot1,a\nplot1,b\n", "Several rows"),
        ("plot,treatment\nnorth,a\n", "No column names"),
        ("row,block,treatment\n1,2,a\n2,1,b\n", '"row" and "block"'),
        ('plot,treatment\nplot1,"a\nplot2,b\n', "never closed"),
        ("plot,spray\nplot1,a\n", 'no column "treatment"'),
    ],
)
def test_an_ambiguous_plan_is_refused(trial, text, cause):
    Path("plan.csv").write_text(text)
    line = "segment -r --plan plan.csv --group-by treatment trial"
    assert cause in agriseg(*line.split(), status=2).stderr


def test_plan_does_not_lend_a_row_to_another_plot(trial):
    Path("plan.csv").write_text("plot,file,dose\nplot1,1.png,a\nplot1,2.png,b\nplot2,1.png,c\n")
    found, _ = table("segment", "-r", "--plan", "plan.csv", "trial")
    assert [row["dose"] for row in found] == ["a", "b", "c", ""]


def test_classify_takes_each_picture_once(trial):
    found, _ = table("classify", "-r", "trial")
    assert [row["folder"] for row in found] == [name[:5] for name in SPOTS]


def test_measure_repeats_segment(trial):
    first, _ = table("segment", "-r", "--save-masks", "masks", "trial")
    second, _ = table("measure", "-r", "--images", "trial", "--masks", "masks")
    for ours, theirs in zip(first, second, strict=True):
        assert ours["target_area"] == theirs["target_area"]
        assert float(ours["severity"]) == pytest.approx(float(theirs["severity"]), rel=0.02)
    agriseg(
        "measure", "-r", "--images", "trial", "--masks", "masks", "--save-masks", "masks", status=2
    )


def test_outlined_leaves_stay_apart():
    save(leaf(), Path("images/a.png"))
    shapes = [square("leaf", 20, 20, 100), square("leaf", 120, 20, 80), square("rust", 130, 30, 20)]
    Path("images/a.json").write_text(json.dumps({"shapes": shapes}))
    found, _ = table("measure", "--images", "images", "--masks", "images", "--table", "leaves")
    assert [(row["area"], row["severity"]) for row in found] == [("10000", "0"), ("6400", "6.25")]


def test_touching_leaves_are_parted_and_numbered():
    leaves = [ellipse((170, 160), (130, 62), 10), ellipse((200, 280), (120, 56), 5)]
    leaves += [ellipse((395, 215), (110, 50), 10)]
    labels = np.any(leaves, 0) * 1 + discs([(200, 280, 20)], (640, 480))
    assert cv2.connectedComponents(labels.astype(np.uint8))[0] == 2
    drawn = "--set number-leaves=true --set labels=false --annotated out.png".split()
    record = measure(paint(labels), labels, *drawn)
    assert record["warnings"] == ["leaves-touch"]
    assert [own["lesion_count"] for own in record["leaves"]] == [0, 1, 0]
    dark = np.array(Image.open("out.png"))[..., 1] < 60
    for own, truth in zip(record["leaves"], leaves, strict=True):
        assert own["area"] == pytest.approx(truth.sum(), rel=0.03)
        assert (dark & (cv2.erode(truth * np.uint8(1), np.ones((41, 41))) > 0)).sum() > 300
    assert measure(paint(labels), labels, "--set", "split-leaves=false")["leaf_count"] == 1


def test_a_lobed_leaf_with_holes_stays_one():
    lobes = [ellipse((320, 240), (200, 45), angle) for angle in (0, 60, 120)]
    labels = (np.any(lobes, 0) & ~discs([(400, 240, 11)], (640, 480))) * 1
    labels += discs([(320, 240, 9)], (640, 480))
    record = measure(paint(labels), labels)
    assert (record["leaf_count"], record["warnings"]) == (1, [])


@pytest.mark.parametrize(
    "change, warnings",
    [
        (lambda picture: picture, []),
        (lambda picture: picture.filter(ImageFilter.GaussianBlur(6)), ["blur"]),
        (lambda picture: cv2.blur(np.array(picture), (1, 21)), ["blur"]),
        (lambda picture: picture.point(lambda level: level // 6), ["underexposed"]),
        (lambda picture: picture.point(lambda level: level * 2), ["overexposed"]),
    ],
)
def test_warnings_about_the_picture(change, warnings):
    labels = ellipse((320, 240), (250, 150)) * 1 + discs([(300, 220, 30)], (640, 480))
    assert measure(change(Image.fromarray(paint(labels))), labels)["warnings"] == warnings


def test_warnings_about_the_leaf():
    save(leaf(), Path("in/good.png"))
    save(leaf().crop((0, 0, 200, 240)), Path("in/cut.png"))
    save(Image.new("RGB", (320, 240), (200, 205, 230)), Path("in/none.png"))
    found, _ = table("segment", "in")
    assert [row["warnings"] for row in found] == ["leaf-cut", "", "no-leaf"]


@pytest.mark.parametrize("degrees", [0, 20, 35])
def test_areas_on_a_tilted_sheet(degrees):
    """An A4 sheet drawn at 8 pixels a millimetre, seen from 400 mm."""
    size = (2376, 1680)
    labels = ellipse((1700, 450), (480, 240), 15, size) * 1 + ellipse(
        (700, 1250), (400, 240), 0, size
    )
    labels += discs([(1950, 500, 80), (500, 1250, 80)], size)
    sheet = paint(labels)
    tag = cv2.aruco.Dictionary_get(cv2.aruco.DICT_APRILTAG_36h11).drawMarker(7, 320)
    sheet[200:520, 300:620] = tag[..., None] // 255 * 215 + 20
    labels[300:400, 400:500] = 2

    turn = cv2.Rodrigues(np.radians(degrees) * np.array([0.6, 0.8, 0.1]))[0]
    pose = np.c_[turn[:, :2] / 8, [0, 0, 400] - turn[:, :2] @ np.divide(size, 16)]
    view = np.array([[1800, 0, 900], [0, 1800, 675], [0, 0, 1]]) @ pose
    photo = cv2.warpPerspective(cv2.GaussianBlur(sheet, (0, 0), 1.5), view, (1800, 1350))
    photo = np.clip(photo + np.random.default_rng(0).normal(0, 2, photo.shape), 0, 255)
    labels = cv2.warpPerspective(labels.astype(np.uint8), view, (1800, 1350), flags=0)

    record = measure(photo.astype(np.uint8), labels, "--tag-size", "40")
    areas = sorted(own["area_mm2"] for own in record["leaves"])
    assert areas == pytest.approx([np.pi * 50 * 30, np.pi * 60 * 30], rel=0.03)
    assert record["leaf_area_mm2"] == pytest.approx(sum(areas), rel=1e-3)
    assert len(record["regions"]) == 2
    for disc in record["regions"]:
        assert disc["area_mm2"] == pytest.approx(np.pi * 100, rel=0.03)
        assert [disc["major_axis_mm"], disc["minor_axis_mm"]] == pytest.approx([20, 20], rel=0.03)


def test_a_scale_only_where_one_is_stated():
    camera = Image.Exif()
    camera[0x8769] = {0x920A: 50.0}
    for name in "scan.jpg", "scan.png", "scan.tif":
        save(leaf(), Path(f"in/{name}"), dpi=(254, 254))
    save(leaf(), Path("in/camera-300.jpg"), dpi=(300, 300), exif=camera)
    save(leaf(), Path("in/camera-72.jpg"), dpi=(72, 72))
    scales = [("", "no-scale")] * 2 + [("0.1", "")] * 3
    for options, expected in [
        ("--scan-scale", scales),
        ("--tag-size 40", [("", "no-scale")] * 5),
        ("", [("", "")] * 5),
    ]:
        found, _ = table("segment", "--jobs", "1", *options.split(), "in")
        assert [(row["mm_per_pixel"], row["warnings"]) for row in found] == expected
