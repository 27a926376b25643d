"""The recipes in pipelines/, with seg-testsrc for a camera and servers on loopback."""
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from programs import BUILD, SOURCE, environment, json_lines, launch, run

RECIPES = SOURCE / "pipelines"
CAMERA = "seg-testsrc is-live=true"
SMALL = "video/x-raw,width=321,height=241"


@contextmanager
def running(*command, **env):
    words = [str(word) for word in command]
    with subprocess.Popen(words, env=environment(**env), stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def connect(port):
    def attempt():
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=120)
        except ConnectionRefusedError:
            return None

    return wait_for(attempt)


def decode(video, tmp_path):
    """The frames' bytes. Without a converter, this fails unless the video is 4:2:0."""
    copy, raw = shutil.copy(video, tmp_path / "copy"), tmp_path / "frames.raw"
    launch(
        f"filesrc location={copy} ! decodebin ! video/x-raw,format=I420 ! filesink location={raw}"
    )
    return np.fromfile(raw, np.uint8)


def assert_sees_lesions(records):
    assert records and all(record["severity"] > 0 for record in records)


@pytest.mark.parametrize("recipe", ["usb-camera", "pi-camera", "jetson-camera"])
def test_camera(recipe):
    result = run(RECIPES / recipe, env={"SOURCE": f"{CAMERA} num-buffers=5"})
    assert_sees_lesions(json_lines(result.stdout))


def test_a_slow_analysis_counts_the_frames_that_it_misses():
    fast = f"{CAMERA} num-buffers=30 ! video/x-raw,width=160,height=120,framerate=100/1"
    slow = "lesion-segment ! seg-regions ! identity sleep-time=100000"
    records = json_lines(run(RECIPES / "usb-camera", env={"SOURCE": fast, "ANALYSIS": slow}).stdout)
    lost = sum(record["dropped"] for record in records)
    assert lost > 0
    assert len(records) + lost == round((records[-1]["pts"] - records[0]["pts"]) / 1e7) + 1


def test_rtsp(tmp_path):
    port, stream = free_port(), tmp_path / "stream.ts"
    with running(sys.executable, Path(__file__).with_name("rtsp_camera.py")) as camera:
        url = f"rtsp://127.0.0.1:{int(camera.stdout.readline())}/camera"
        with running(RECIPES / "rtsp", url, port), connect(port) as viewer:
            stream.write_bytes(viewer.makefile("rb").read(188 * 500))
    frames = decode(stream, tmp_path)
    assert frames.size and frames.size % (320 * 240 * 3 // 2) == 0
    assert frames.std() > 10


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_recording_survives(ending, tmp_path):
    folder = tmp_path / 'row "3" ! 100%d \\ 田'
    with running(RECIPES / "record", folder, 1, SOURCE=f"{CAMERA} ! {SMALL}") as recorder:
        wait_for(lambda: any(path.stat().st_size > 20000 for path in folder.glob("*/00001.mkv")))
        recorder.send_signal(ending)
        recorder.wait(120)
    (take,) = folder.iterdir()
    assert_sees_lesions(json_lines((take / "records.jsonl").read_text()))
    for name in "00000.mkv", "00001.mkv":
        assert decode(take / name, tmp_path).size >= 320 * 240


def test_a_second_recording_keeps_the_first(tmp_path):
    for _ in range(2):
        run(RECIPES / "record", tmp_path, env={"SOURCE": f"{CAMERA} num-buffers=3 ! {SMALL}"})
    assert len(list(tmp_path.glob("*/00000.mkv"))) == 2


def test_mqtt(tmp_path):
    port = free_port()
    settings = tmp_path / "mosquitto.conf"
    settings.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
    broker = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")
    address = ["--host", "127.0.0.1", "--port", port]
    with running(broker, "-c", settings), connect(port):
        camera = {"SOURCE": f"{CAMERA} num-buffers=5 ! {SMALL}"}
        run(RECIPES / "mqtt", "farm/row 3", *address, "--retain", "--qos", 1, env=camera)
        received = run("mosquitto_sub", *address, "--topic", "farm/#", "-C", 1, "-W", 60)
    assert_sees_lesions(json_lines(received.stdout))


def test_five_stages(tmp_path):
    raw = tmp_path / "grid.raw"
    env = {"SOURCE": "seg-testsrc num-buffers=1", "SINK": f"filesink location={raw}"}
    run(RECIPES / "five-stages", env=env)
    luma = np.fromfile(raw, np.uint8, 1920 * 720).reshape(2, 360, 4, 480)
    tiles = [luma[row, 80:, column] for row, column in np.ndindex(2, 4)]  # below the titles
    assert len({tile.tobytes() for tile in tiles}) == 8
    assert all(np.ptp(tile) > 50 for tile in tiles)


def test_ros2(tmp_path):
    masks = tmp_path / "masks.raw"
    env = {
        "SOURCE": f"{CAMERA} num-buffers=3 ! {SMALL}",
        "MASK_SINK": f"filesink location={masks}",
        "RECORD_SINK": "fdsink",
    }
    records = json_lines(run(RECIPES / "ros2", env=env).stdout)
    assert_sees_lesions(records)
    assert all(record["time"] for record in records)
    pixels = np.fromfile(masks, np.uint8).reshape(-1, records[0]["height"], records[0]["width"])
    areas = [record["target_area"] for record in records]
    assert np.count_nonzero(pixels, axis=(1, 2)).tolist() == pytest.approx(areas, rel=0.05)


def run_with_stand_ins(script, *arguments):
    meta = BUILD / "gst-plugins/meta"
    env = {
        "PYTHONPATH": str(Path(__file__).with_name("stand-ins")),
        "GI_TYPELIB_PATH": str(meta),
        "LD_LIBRARY_PATH": str(meta),
    }
    return json_lines(run(sys.executable, "-B", RECIPES / script, *arguments, env=env).stdout)


def test_ros2_node_gives_one_stamp_to_all_of_a_frame():
    camera = f"{CAMERA} truth=true num-buffers=3 ! {SMALL}"
    sent = run_with_stand_ins("ros2_node.py", f"{camera} ! seg-regions drop-late=false ! seg-track")
    assert [topic.split("/")[1] for topic, _ in sent] == ["mask", "detections", "record"] * 3
    stamps = []
    for (_, mask), (_, found), (_, text) in zip(*[iter(sent)] * 3):
        record = json.loads(text["data"])
        assert mask["header"]["stamp"] == found["header"]["stamp"] == record["stamp"]
        assert mask["data"] == record["target_area"] > 0
        tracks = [str(region["track"]) for region in record["regions"]]
        assert [detection["id"] for detection in found["detections"]] == tracks
        stamps.append(record["stamp"]["sec"] + record["stamp"]["nanosec"] / 1e9)
    assert np.diff(stamps) == pytest.approx(1 / 30, abs=0.02)
    assert stamps[0] == pytest.approx(time.time(), abs=120)


def test_realsense_measures_a_ball():
    records = run_with_stand_ins("realsense.py", "exg-otsu vegetation=true ! seg-regions")
    (ball,) = records[-1]["regions"]
    assert ball["diameter"] == pytest.approx(0.08, abs=0.003)
    assert ball["position"] == pytest.approx([0.095, -0.0475, 0.76], abs=0.003)
