"""`agriseg segment` on videos, and what it leaves when it is stopped."""
import functools
import http.server
import os
import signal
import struct
import subprocess
import threading

import cv2
import pytest
from drawn import leaf, read_frames, read_mask, save, video
from programs import COMMAND, SOURCE, agriseg, environment, json_lines, run


pytestmark = pytest.mark.usefixtures("in_scratch_folder")


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return video(tmp_path_factory.mktemp("clip") / "clip.mkv", 10, (321, 241))


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    return video(tmp_path_factory.mktemp("footage") / "footage.mkv", 400, (160, 120))


def test_videos_among_pictures(clip, tmp_path):
    photo = save(leaf(), tmp_path / "leaf.png")
    outputs = "--json - --save-masks masks --annotated drawn --save-labelme labels".split()
    records = json_lines(agriseg("segment", *outputs, photo, clip.as_uri()).stdout)
    assert [r["source"] for r in records] == [str(photo)] + [clip.as_uri()] * 10
    assert [(r["frame"], r["dropped"]) for r in records[1:]] == [(n, 0) for n in range(10)]
    assert records[4]["pts"] == pytest.approx(1e8, abs=1e6)
    assert read_mask("masks/clip-000009.png").sum() == records[-1]["target_area"] > 0
    assert sorted(os.listdir("drawn")) == ["clip.mkv", "leaf.jpg"]
    assert cv2.imread("labels/clip-000009.jpg").shape == (241, 321, 3)


def test_a_video_forgets_the_one_before(clip):
    records = json_lines(agriseg("segment", "--json", "-", clip, clip).stdout)
    assert records[:10] == records[10:]


@pytest.mark.parametrize("name", ["out.mp4", "a ! b.mkv", "out.mov", "out.webm"])
def test_annotated_video_of_odd_size(clip, name):
    agriseg("segment", "--annotated", name, clip)
    assert [frame.shape for frame in read_frames(name)] == [(242, 322, 3)] * 10


def test_phone_video_is_turned_upright(tmp_path):
    path = video(tmp_path / "phone.mp4", 3, encoding="x264enc ! mp4mux")
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)
    result = agriseg("segment", "--json", "-", path)
    assert [(r["width"], r["height"]) for r in json_lines(result.stdout)] == [(240, 320)] * 3


def test_http(clip):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=clip.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base = f"http://grower:secret@127.0.0.1:{server.server_port}"
        inputs = [f"{base}/absent.mkv", f"{base}/clip.mkv"]
        direct = {"http_proxy": "", "no_proxy": "127.0.0.1"}
        result = agriseg("segment", "--json", "-", *inputs, status=1, env=direct)
        server.shutdown()
    assert len(json_lines(result.stdout)) == 10 and "absent.mkv" in result.stderr
    assert "secret" not in result.stdout + result.stderr


def test_bad_videos_are_named_and_skipped(clip, footage, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video, only some text\n" * 9)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "cut.mkv").write_bytes(footage.read_bytes()[: footage.stat().st_size // 20])
    video(tmp_path / "grey.mkv", 3, encoding="videobalance saturation=0 ! jpegenc ! matroskamux")
    bad = ["text.mp4", "empty.mp4", "cut.mkv", "grey.mkv", "/dev/null", "nothing://here"]
    result = agriseg("segment", "--method", "greenapple-rf", "--json", "-", *bad, clip, status=1)
    assert [r["source"] for r in json_lines(result.stdout)][-10:] == [str(clip)] * 10
    assert all(f"{name}: " in result.stderr for name in bad)
    assert "truncated" in result.stderr and "needs colour" in result.stderr


def test_full_disk_while_recording(clip):
    os.symlink("/dev/full", "out.mkv")
    assert "out.mkv" in agriseg("segment", "--annotated", "out.mkv", clip, status=1).stderr


def stop_midway(number, *arguments, after=90, status=1):
    """The pipe fills up, so the command cannot finish before the signal comes."""
    command = [COMMAND, "segment", "--json", "-", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment()) as process:
        lines = [process.stdout.readline() for _ in range(after)]
        process.send_signal(number)
        lines += process.stdout.readlines()
    assert process.returncode == (-number if number == signal.SIGKILL else status)
    return json_lines("".join(lines))


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopped_recording_plays(footage, number, name):
    records = stop_midway(number, "--annotated", name, footage)
    assert 90 <= len(records) < 400
    assert len(read_frames(name)) >= len(records) - (45 if number == signal.SIGKILL else 0)


def test_stopping_a_live_source_is_no_failure():
    camera = "testbin://video,is-live=true"
    records = stop_midway(signal.SIGINT, "--annotated", "out.mp4", camera, after=10, status=0)
    assert len(read_frames("out.mp4")) >= len(records) >= 10


def test_stopped_batch_is_whole(tmp_path):
    photo = save(leaf(), tmp_path / "in/0.bmp")
    for n in range(1, 400):
        os.link(photo, f"in/{n}.bmp")
    records = stop_midway(signal.SIGINT, "--save-masks", "masks", "in")
    assert [r["source"] for r in records] == [f"in/{n}.bmp" for n in range(len(records))]
    assert len(os.listdir("masks")) == len(records) < 400


def test_season_recipe(clip, tmp_path):
    for name in ["footage/june/row 1.mkv", "footage/july/row 1.mkv", "footage/july/it's.MKV"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(clip.read_bytes())
    (tmp_path / "footage/bad.mp4").write_text("not a video")
    env = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    season = [SOURCE / "pipelines/season", "footage", "results", ":", "--set", "mm-per-pixel=0.5"]

    assert "bad.mp4" in run(*season, env=env, status=1).stderr
    done = tmp_path / "results/june/row 1.mkv.jsonl"
    records = json_lines(done.read_text())
    assert len(records) == 10 and records[0]["mm_per_pixel"] == 0.5
    assert len(list(tmp_path.glob("results/july/*.jsonl"))) == 2

    (tmp_path / "footage/bad.mp4").write_bytes(clip.read_bytes())
    done.write_text("not done again")
    run(*season, env=env)
    assert done.read_text() == "not done again"
    assert len(json_lines((tmp_path / "results/bad.mp4.jsonl").read_text())) == 10


def test_count(tmp_path):
    for name in "a.mkv", "b.mkv":
        video(tmp_path / name, 6)
    result = agriseg("segment", "--count", "--json", "-", "a.mkv", "b.mkv", cwd=tmp_path)
    records = json_lines(result.stdout)
    count = records[-1]["count"]
    assert 0 < count <= max(record["region_count"] for record in records) + 1
    assert f"a.mkv: {count} counted" in result.stderr and f"b.mkv: {count} counted" in result.stderr


def test_other_ways_to_count_point_to_the_right_one(tmp_path):
    picture = save(leaf(), tmp_path / "leaf.png")
    assert "for videos" in agriseg("segment", "--count", picture, status=2).stderr
    method = "greenapple-rf ! seg-regions ! seg-track"
    assert "--count" in agriseg("segment", "--method", method, picture, status=2).stderr
