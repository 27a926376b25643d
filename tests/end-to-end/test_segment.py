"""`agriseg segment` on pictures: what it reads, what it writes, and what it refuses."""
import csv
import json
import os
import pty
import resource
import shutil
import signal
import struct
import subprocess
import zlib

import cv2
import numpy as np
import pytest
from drawn import SPOTS, discs, iou, leaf, read_mask, save
from PIL import Image
from programs import COMMAND, agriseg, environment, json_lines, run


pytestmark = pytest.mark.usefixtures("in_scratch_folder")


@pytest.fixture
def photo(tmp_path):
    return save(leaf(), tmp_path / "photos/leaf.png")


def segment(*arguments, **options):
    return json_lines(agriseg("segment", "--json", "-", *arguments, **options).stdout)


def test_every_output(photo, tmp_path):
    outputs = "--save-masks a/masks --annotated b/drawn --csv c/t.csv --table regions".split()
    [record] = segment(*outputs, "photos")
    mask = np.array(Image.open("a/masks/leaf.png"))
    assert set(np.unique(mask)) == {0, 255} and iou(mask > 0, discs(SPOTS)) > 0.85
    assert (record["source"], record["target_area"]) == ("photos/leaf.png", (mask > 0).sum())
    assert len(list(csv.DictReader(open("c/t.csv")))) == len(record["regions"]) == 2
    change = np.abs(np.array(Image.open("b/drawn/leaf.jpg"), int) - leaf()).max(2)
    assert change[discs([(110, 105, 18)])].max() > 60 > change[-30:].max()


def test_needs_no_environment(photo, tmp_path):
    bare = ["env", "-u", "GST_PLUGIN_PATH", "GST_PLUGIN_SYSTEM_PATH=", f"GST_REGISTRY={tmp_path}/r"]
    assert "leaf.png: 2 regions, severity" in run(*bare, COMMAND, "segment", photo).stdout


def test_pictures_are_independent_and_in_order(tmp_path):
    sizes = [(320, 240), (320, 240), (641, 481)]
    paths = [
        save(leaf([(150, 120, 4 + n)], sizes[n % 3]), tmp_path / f"in/{n}.bmp") for n in range(12)
    ]
    records = segment("--jobs", 4, tmp_path / "in")
    assert [record["source"] for record in records] == list(map(str, paths))
    assert segment("--jobs", 1, *reversed(paths)) == records[::-1]


def test_same_result_every_time(photo):
    lines = {
        json.dumps(record)
        for threads in (1, 4)
        for record in segment("--set", f"n-threads={threads}", *[photo] * 20)
    }
    assert len(lines) == 1


def test_pictures_as_users_save_them(tmp_path):
    upright, folder = leaf(), tmp_path / "in"
    stored = [
        None,
        "FLIP_LEFT_RIGHT",
        "ROTATE_180",
        "FLIP_TOP_BOTTOM",
        "TRANSPOSE",
        "ROTATE_90",
        "TRANSVERSE",
        "ROTATE_270",
    ]
    for orientation, turn in enumerate(stored, 1):
        exif = Image.Exif()
        exif[0x0112] = orientation
        picture = upright.transpose(getattr(Image, turn)) if turn else upright
        save(picture, folder / f"exif{orientation}.JPG", exif=exif, quality=95)
    save(upright.quantize(64), folder / "palette.png")
    save(upright.convert("CMYK"), folder / "cmyk.jpg", quality=95)
    save(upright, folder / "progressive.jpeg", progressive=True, quality=95)
    save(upright.convert("RGBA"), folder / "alpha.png")
    save(upright, folder / "a, \"b\" 'c' 叶.tif")
    hidden = np.array(upright.convert("RGBA"))
    hidden[discs([(160, 20, 15)])] = (128, 72, 30, 0)
    save(hidden, folder / "cut-out.png")
    cv2.imwrite(str(folder / "deep.png"), np.array(upright, np.uint16)[..., ::-1] * 257)
    count = len(os.listdir(folder))
    for litter in [".DS_Store", "Thumbs.db", "._alpha.png", "notes.txt"]:
        (folder / litter).write_text("not a picture")

    assert len(segment("--save-masks", "masks", folder)) == count == len(os.listdir("masks"))
    for mask in (tmp_path / "masks").iterdir():
        assert iou(read_mask(mask), discs(SPOTS)) > 0.8, mask.name


def cut(path, **options):
    data = save(leaf(), path, **options).read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3])


def test_bad_pictures_are_named_and_skipped(photo):
    folder = photo.parent
    for name in ["cut.jpg", "cut.png", "cut.bmp", "cut.tif"]:
        cut(folder / name)
    cut(folder / "cut-progressive.jpg", progressive=True)
    (folder / "empty.jpg").touch()
    (folder / "text.png").write_text("<html>404</html>")
    save(leaf().convert("L"), folder / "grey.png")
    options = "--method greenapple-rf --json - --save-masks masks".split()
    result = agriseg("segment", *options, folder, "absent.jpg", status=1)
    assert [record["source"] for record in json_lines(result.stdout)] == [str(photo)]
    assert os.listdir("masks") == ["leaf.png"]
    for name in {*os.listdir(folder), "absent.jpg"} - {"leaf.png"}:
        assert f"{name}: " in result.stderr
    assert "needs colour" in result.stderr and "truncated" in result.stderr


@pytest.mark.parametrize("name", ["huge.png", "huge.jpg", "huge.bmp"])
def test_huge_declared_size(tmp_path, name):
    data = bytearray(save(leaf(), tmp_path / name).read_bytes())
    if name == "huge.png":
        data[16:24] = struct.pack(">II", 20000, 20000)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    elif name == "huge.jpg":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 20000, 20000)
    else:
        struct.pack_into("<II", data, 18, 20000, 20000)
    (tmp_path / name).write_bytes(data)
    assert "20000x20000 is too large" in agriseg("segment", name, status=1).stderr


def test_names_stay_text(photo):
    names = ["=1+1.png", 'a"b,<i>&.png', os.fsdecode(b"\xff.png"), "\x1b[2J.png"]
    for name in names:
        shutil.copy(photo, name)
    records = segment("--csv", "table.csv", "--save-masks", "masks", *names)
    shown = [*names[:2], "\ufffd.png", names[3]]
    assert [record["source"] for record in records] == shown
    assert [row["source"] for row in csv.DictReader(open("table.csv", encoding="utf-8-sig"))][
        :3
    ] == ["'=1+1.png", *shown[1:3]]
    assert sorted(os.listdir("masks")) == sorted(names)
    assert "\x1b" not in agriseg("segment", names[3]).stdout


def test_decimal_comma_locale(photo, german):
    assert run("locale", "decimal_point", env=german).stdout == ",\n"
    for form in ["--json", "--csv"]:
        arguments = ["segment", "--set", "mm-per-pixel=0.25", form, "-", photo]
        assert agriseg(*arguments, env=german).stdout == agriseg(*arguments).stdout


def test_inputs_with_one_stem(tmp_path):
    names = ["a/leaf.png", "b/leaf.png", "b/leaf-2.png", "b/LEAF.bmp"]
    for n, name in enumerate(names):
        save(leaf([(150, 120, 8 + 3 * n)]), tmp_path / name)
    result = agriseg("segment", "--save-masks", "masks", "--json", "-", *names)
    saved = ["leaf", "leaf-3", "leaf-2", "LEAF-4"]
    areas = [read_mask(f"masks/{stem}.png").sum() for stem in saved]
    assert areas == [record["target_area"] for record in json_lines(result.stdout)]
    assert "b/leaf.png" in result.stderr and "leaf-3" in result.stderr
    assert "replaced: 1" in agriseg("segment", "--save-masks", "masks", names[0]).stderr


@pytest.mark.parametrize(
    "options",
    [
        "--save-masks photos",
        "--save-masks link/../photos",
        "--save-masks link",
        "--annotated photos/leaf.png",
        "--json photos/leaf.png",
        "--csv hard-link",
        "--json out --csv ./out",
        "--json - --csv -",
        "--save-masks out --annotated out/leaf.png",
    ],
)
def test_nothing_is_overwritten(photo, options):
    os.symlink("photos", "link")
    os.link(photo, "hard-link")
    before = photo.read_bytes()
    agriseg("segment", *options.split(), "photos", status=2)
    assert photo.read_bytes() == before and not os.path.exists("out")


def test_labelme_round_trip(photo, tmp_path):
    agriseg("segment", "--save-labelme", "out/labels", "photos")
    file = tmp_path / "out/labels/leaf.json"
    assert json.loads(file.read_text())["imagePath"] == "../../photos/leaf.png"
    scored = agriseg("eval", "--images", "photos", "--masks", "out/labels", "--json", "-")
    assert json.loads(scored.stdout)["iou"] > 0.92

    file.write_text("corrected")
    assert "kept" in agriseg("segment", "--save-labelme", "out/labels", "photos", status=2).stderr
    assert file.read_text() == "corrected"


def test_region_of_interest(photo):
    agriseg("segment", "--set", "roi-x=150", "--set", "roi-y=20", "--save-masks", "m", photo)
    assert iou(read_mask("m/leaf.png"), discs(SPOTS[1:])) > 0.8


def test_real_units(tmp_path):
    photo = save(leaf([(300, 240, 50)], (640, 480)), tmp_path / "disc.png")
    [record] = segment("--set", "seg-regions.mm-per-pixel=0.2", photo)
    assert record["target_area_mm2"] == pytest.approx(314, rel=0.02)


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--json /dev/full", "No space left"),
        ("--csv /dev/full", "No space left"),
        ("--save-masks photos/leaf.png/masks", "Not a directory"),
        ("--json photos", "Is a directory"),
        ("--save-masks taken", "Is a directory"),
    ],
)
def test_bad_destinations(photo, options, cause):
    os.makedirs("taken/leaf.png")
    assert cause in agriseg("segment", *options.split(), photo, status=1).stderr


@pytest.mark.skipif(os.geteuid() == 0, reason="root writes anywhere")
def test_read_only_destination(photo):
    os.mkdir("locked", 0o555)
    assert (
        "Permission denied" in agriseg("segment", "--save-masks", "locked", photo, status=1).stderr
    )


def test_filling_disk_leaves_whole_lines(photo):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    agriseg("segment", "--json", "out", *[photo] * 20, status=1, preexec_fn=limit)
    assert 0 < len(json_lines(open("out").read())) < 20


@pytest.mark.parametrize(
    "arguments, named",
    [
        ("", "Usage"),
        ("sgment", "sgment"),
        ("segment", "picture"),
        ("segment --colour a.jpg", "--colour"),
        ("segment --method nothing a.jpg", "nothing"),
        ("segment --method videoflip a.jpg", "videoflip"),
        ("segment --preset nothing a.jpg", "nothing"),
        ("segment --set nothing=1 a.jpg", "nothing"),
        ("segment --set target a.jpg", "PROPERTY=VALUE"),
        ("segment --set target=weed a.jpg", "weed"),
        ("segment --set min-area=-1 a.jpg", "min-area"),
        ("segment --set mm-per-pixel=0,2 a.jpg", "0,2"),
        ("segment --method lesion-segment --model m a.jpg", "no model"),
        ("segment --csv - --table rows a.jpg", "rows"),
        ("eval --images a", "--masks"),
    ],
)
def test_bad_usage(arguments, named):
    result = agriseg(*arguments.split(), status=2)
    assert named in result.stderr and not result.stdout


def test_progress_only_on_a_terminal(photo):
    assert "\r" not in agriseg("segment", photo).stderr
    ours, theirs = pty.openpty()
    subprocess.run(
        [COMMAND, "segment", photo], stderr=theirs, env=environment(TERM="xterm"), check=True
    )
    os.close(theirs)
    assert b"0/1" in os.read(ours, 4096)
    os.close(ours)
