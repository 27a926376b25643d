"""Pictures and videos as cameras, phones and scanners save them, whole and damaged."""
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from drawn import SPOTS, discs, iou, leaf, read_mask, save, video
from PIL import Image
from programs import COMMAND, agriseg, environment, json_lines, launch, run

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

STORED = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE"}
STORED |= {6: "ROTATE_90", 7: "TRANSVERSE", 8: "ROTATE_270"}


def segment(*arguments, **options):
    return json_lines(agriseg("segment", "--json", "-", *arguments, **options).stdout)


def ffmpeg(line, **options):
    subprocess.run(["ffmpeg", "-v", "error", *line.split()], check=True, **options)


def save_turned(picture, name, orientation, **options):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = picture.transpose(getattr(Image, STORED[orientation])) if orientation > 1 else picture
    return save(stored, Path(name), exif=exif, **options)


def test_heic_webp_png_and_tiff_are_read_upright():
    save_turned(leaf(), "in/png.png", 6)
    save_turned(leaf(), "in/webp.webp", 8, quality=95)
    save(leaf().convert("RGBA"), Path("in/lossless.webp"), lossless=True)
    for orientation in 2, 3, 6, 7:
        save_turned(leaf(), f"in/{orientation}.tif", orientation)
    run("heif-enc", "-q", "80", save(leaf(), Path("leaf.png")), "-o", "in/heic.HEIC")
    assert len(segment("--save-masks", "masks", "in")) == 8
    for mask in Path("masks").iterdir():
        assert iou(read_mask(mask), discs(SPOTS)) > 0.8, mask.name


def test_large_jpegs_in_every_orientation_and_sampling():
    """They are read as planes. The annotated copy shows the pixels that were analysed."""
    upright = leaf().resize((2314, 1738))
    for orientation in range(1, 9):
        save_turned(upright, f"in/{orientation}.jpg", orientation, quality=95)
    for subsampling in 0, 1:
        save_turned(upright, f"in/s{subsampling}.jpg", 3, quality=95, subsampling=subsampling)
    save(upright.resize((2315, 1739)), Path("odd.jpg"), quality=95)
    assert segment("odd.jpg")[0]["region_count"] == 2
    segment("--method", "exg-otsu", "--set", "opacity=0", "--annotated", "out", "in")
    assert len(os.listdir("out")) == 10
    for path in Path("out").iterdir():
        change = np.abs(
            np.array(Image.open(path), np.int16)[::7, ::7] - np.array(upright)[::7, ::7]
        )
        assert np.percentile(change, 97) <= 5 and change[108, 114].max() < 12, path.name


def test_damage_is_named_and_harmless_faults_are_not():
    noise = np.random.default_rng(1).integers(0, 40, (240, 320, 3), np.uint8)
    picture = Image.fromarray(np.array(leaf()) // 5 * 4 + noise)
    jpeg, png, webp = (save(picture, Path(f"a.{t}")).read_bytes() for t in ("jpg", "png", "webp"))
    run("heif-enc", "a.png", "-o", "a.heic")
    half = len(jpeg) // 2
    damaged = {
        "half-with-end-marker.jpg": jpeg[:half] + b"\xff\xd9",
        "zeroed.jpg": jpeg[:half] + bytes(2048) + jpeg[half + 2048 :],
        "repeated.jpg": jpeg[:half] + jpeg[half - 2000 :],
        "zeroed.png": png[:9000] + bytes(512) + png[9512:],
        "cut.webp": webp[: len(webp) * 9 // 10],
        "cut.heic": Path("a.heic").read_bytes()[:-900],
    }
    harmless = {"padded.jpg": jpeg[:-2] + bytes(300) + jpeg[-2:], "trailer.jpg": jpeg + png}
    for name, data in (damaged | harmless).items():
        Path(name).write_bytes(data)
    result = agriseg("segment", "--json", "-", *damaged, *harmless, "a.jpg", status=1)
    records = json_lines(result.stdout)
    assert [record.pop("source") for record in records] == [*harmless, "a.jpg"]
    assert records[0] == records[1] == records[2]
    assert all(f"{name}: The picture " in result.stderr for name in damaged)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.flv", "a.ts"])
def test_truncation_whatever_the_sound(name):
    sources = "-f lavfi -i testsrc2=s=96x64:r=10:d=2 -f lavfi -i sine=d=7"
    ffmpeg(f"{sources} -c:v libx264 -c:a aac -b:a 16k -movflags +faststart {name}")
    assert len(segment("--method", "exg-otsu", name)) >= 20
    data = Path(name).read_bytes()
    Path(name).write_bytes(data[: len(data) * 91 // 100])
    assert "truncated" in agriseg("segment", "--method", "exg-otsu", name, status=1).stderr


def test_times_start_where_players_start():
    ffmpeg("-f lavfi -i testsrc2=s=96x64:r=10:d=0.6 -c:v libx264 -bf 2 a.mp4")
    line = "filesrc location=a.mp4 ! decodebin ! exg-otsu ! seg-regions ! seg-export ! fdsink"
    for records in segment("--method", "exg-otsu", "a.mp4"), json_lines(launch(line).stdout):
        assert [record["pts"] for record in records] == [n * 10**8 for n in range(6)]


@pytest.mark.parametrize("curve", ["arib-std-b67", "smpte2084", "2020_10"])
def test_hdr_gives_the_results_of_sdr(curve):
    save(leaf(), Path("leaf.png"))
    scale = "zscale=tin=bt709:pin=bt709:m=2020_ncl:p=2020:r=tv:npl=203"
    ffmpeg(f"-i leaf.png -vf format=gbrp,{scale}:t={curve},format=yuv420p10le -crf 5 a.mov")
    plain, deep = segment("leaf.png", "a.mov", "--annotated", "out")
    assert deep["severity"] == pytest.approx(plain["severity"], rel=0.1)
    for ours, theirs in zip(deep["regions"], plain["regions"], strict=True):
        assert ours["colour"] == pytest.approx(theirs["colour"], abs=8)
    if curve != "2020_10":
        line = "filesrc location=a.mov ! decodebin ! videoconvert ! lesion-segment ! fakesink"
        assert "HDR" in launch(line, status=1).stderr


def test_pixels_that_are_not_square():
    """A disc of 20 mm, in pixels that are 0.4 mm wide and 0.2 mm high."""
    squeezed = leaf([(300, 240, 50)], (640, 480)).resize((320, 480), Image.BOX)
    save(squeezed, Path("scan.png"), dpi=(127, 254))
    ffmpeg("-i scan.png -vf setsar=2 -c:v libx264 -crf 5 a.mkv")
    line = "filesrc location=a.mkv ! decodebin ! lesion-segment ! seg-regions mm-per-pixel=0.2"
    records = segment("--set", "mm-per-pixel=0.2", "a.mkv", "scan.png")
    for record in records + json_lines(launch(f"{line} ! seg-export ! fdsink").stdout):
        [disc] = record["regions"]
        assert record["target_area_mm2"] == disc["area_mm2"] == pytest.approx(314, rel=0.05)
        for length in disc["major_axis_mm"], disc["minor_axis_mm"], disc["perimeter_mm"] / np.pi:
            assert length == pytest.approx(20, rel=0.05)


@pytest.mark.parametrize("has_writer", [False, True])
def test_sigterm_ends_the_wait_for_a_pipe(has_writer):
    os.mkfifo("pipe")
    with subprocess.Popen([COMMAND, "segment", "pipe"], env=environment()) as process:
        folder = Path(f"/proc/{process.pid}/fd")
        while not any(os.path.realpath(fd).endswith("/pipe") for fd in folder.iterdir()):
            assert process.poll() is None
            time.sleep(0.05)
        writer = open("pipe", "wb") if has_writer else None
        process.send_signal(signal.SIGTERM)
        try:
            assert process.wait(30) == 1
        finally:
            process.kill()
    if writer:
        writer.close()


def test_a_pipe_is_read_to_its_end():
    os.mkfifo("pipe")
    video("a.mkv", 5, (160, 120))
    with subprocess.Popen(["cp", "a.mkv", "pipe"]):
        assert len(segment("pipe")) == 5
