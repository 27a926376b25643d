"""What `agriseg segment` spends beside the work itself: time a picture, start-up and memory."""
import os
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import gi
import numpy as np
from measure import BUILD, ENVIRONMENT, cpu_milliseconds, pictures, read_rgb, table
from measure import time_chain, time_peer

gi.require_version("GdkPixbuf", "2.0")
from gi.repository import GdkPixbuf  # noqa: E402

SEGMENT = [BUILD / "gst-plugins/command/agriseg", "segment"]
BARE_LAUNCH = "gst-launch-1.0 -q fakesrc num-buffers=1 ! fakesink".split()
MEGAPIXEL = (1152, 864)
COUNT = 240


def fill(folder, photos, count):
    folder.mkdir()
    for n in range(count):
        os.link(photos[n % len(photos)], folder / f"{n}.jpg")
    return folder


def overhead(photos, scratch):
    folder = fill(scratch / "many", photos, COUNT)

    def command(*options):
        runs = [[word.format(scratch / f"out{n}") for word in options] for n in range(3)]
        return np.median([cpu_milliseconds([*SEGMENT, *run, folder]) for run in runs]) / COUNT

    with_records = command("--json", "{}/records")
    with_masks = command("--json", "{}/records", "--save-masks", "{}")
    masks = [cv2.imread(str(scratch / f"out0/{n}.png"), 0) for n in range(len(photos))]
    decode = time_peer(lambda path: GdkPixbuf.Pixbuf.new_from_file(str(path)), photos)
    chain = "lesion-segment ! seg-regions post-messages=false ! seg-export"
    segment = time_chain(chain, [read_rgb(path) for path in photos], "RGB").cpu
    write = time_peer(lambda mask: cv2.imwrite(str(scratch / "mask.png"), mask), masks)
    table(
        f"CPU time a picture, start-up included, on {COUNT} JPEGs of a megapixel",
        ["Output", "Command, ms", "gdk-pixbuf decoding", "Elements", "OpenCV writing", "On top"],
        [
            [
                name,
                total,
                decode,
                segment,
                saving,
                f"{total / (decode + segment + (saving or 0)) - 1:+.0%}",
            ]
            for name, total, saving in [
                ("JSON", with_records, None),
                ("JSON and masks", with_masks, write),
            ]
        ],
    )


def until_first_line(command):
    start = time.perf_counter()
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with subprocess.Popen(command, env=ENVIRONMENT, **pipes) as process:
        process.stdout.readline()
        return (time.perf_counter() - start) * 1000


def start_up(photo):
    commands = [[*SEGMENT, "--json", "-", photo], BARE_LAUNCH]
    ours, bare = np.median([list(map(until_first_line, commands)) for _ in range(31)], 0)
    header = ["To the first result, ms", "Bare gst-launch-1.0, ms", "Ratio"]
    table("Start-up", header, [[ours, bare, ours / bare]])


def peak_megabytes(folder, scratch, *options):
    """From /proc as each result arrives, since getrusage () would count what Python held."""
    masks = scratch / f"masks-{folder.name}"
    command = [*SEGMENT, "--json", "-", "--save-masks", masks, *options, folder]
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with subprocess.Popen(command, env=ENVIRONMENT, **pipes) as process:
        peak = 0
        for _ in process.stdout:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = int(status.split("VmHWM:")[1].split()[0]) if "VmHWM:" in status else peak
        return peak / 1024


def run(data):
    with tempfile.TemporaryDirectory() as name:
        scratch, photos = Path(name), []
        for n, frame in enumerate(pictures(data / "coffee/test/images", MEGAPIXEL)):
            photos.append(scratch / f"{n}.jpg")
            cv2.imwrite(str(photos[-1]), frame[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])
        overhead(photos, scratch)
        start_up(photos[0])
        folders = {count: fill(scratch / str(count), photos, count) for count in (50, 2000)}
        rows = [[count, peak_megabytes(folder, scratch)] for count, folder in folders.items()]
        table("Memory", ["Pictures", "Peak, MB"], rows)
