"""One answer for each object, and where and when it was seen."""
import csv
import io
import json
import struct
import time
from datetime import datetime

import numpy as np
import pytest
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import IFDRational
from programs import agriseg, json_lines, launch, run

SIZE = "video/x-raw,format=RGB,width=320,height=240"
APPLES = f"seg-testsrc scene=apples truth=true motion=2 num-buffers=120 ! {SIZE}"
START = "2025-06-01T09:30:00Z"
PLAIN = ["--method", "exg-otsu", "--set", "vegetation=true"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def write_video(path, frames, muxer="matroskamux"):
    raw = path.with_suffix(".raw")
    raw.write_bytes(np.ascontiguousarray(frames).tobytes())
    height, width = frames[0].shape[:2]
    launch(
        f"filesrc location={raw} ! rawvideoparse format=rgb width={width} height={height}"
        f" framerate=10/1 ! videoconvert ! video/x-raw,format=Y444 ! jpegenc quality=100"
        f" ! {muxer} ! filesink location={path}"
    )
    return path


def write_route(path, *segments):
    """A point is its seconds after START, latitude and longitude."""
    when = "<time>2025-06-01T11:30:{0:06.3f}+02:00</time>"
    point = '<trkpt lat="{1}" lon="{2}"><ele>150</ele>' + when + "</trkpt>"
    body = "".join(f"<trkseg>{''.join(point.format(*p) for p in s)}</trkseg>" for s in segments)
    head = '<?xml version="1.0" encoding="UTF-16"?><gpx xmlns="http://www.topografix.com/GPX/1/1">'
    path.write_text(f"{head}<trk><name>Fila nº 3</name>{body}</trk></gpx>", encoding="utf-16")
    return path


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """A green square that passes in two seconds."""
    frames = np.full((20, 120, 160, 3), [110, 80, 60], np.uint8)
    for i, frame in enumerate(frames):
        frame[40:80, 6 * i :][:, :40] = [60, 180, 50]  # noqa: E203
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mkv", frames)


def test_six_leaves_give_six_rows(tmp_path):
    stills = []
    for seed in range(6):
        source = f"seg-testsrc num-buffers=1 seed={seed} objects={1 + 2 * seed} ! {SIZE}"
        launch(f"{source} ! filesink location={tmp_path}/still")
        stills.append(np.fromfile(tmp_path / "still", np.uint8).reshape(240, 320, 3))
        Image.fromarray(stills[-1]).save(tmp_path / f"{seed}.png")
    alone = json_lines(agriseg("segment", "--json=-", *sorted(tmp_path.glob("*.png"))).stdout)
    belt = np.hstack(stills)
    frames = [belt[:, x:][:, :400] for x in range(0, belt.shape[1] - 399, 20)]
    video = write_video(tmp_path / "belt.mkv", frames)

    rows = rows_of(agriseg("segment", "--count", "--table=objects", "--csv=-", video).stdout)
    assert [row["class"] for row in rows] == ["leaf"] * 6
    severities = [record["leaves"][0]["severity"] for record in alone]
    assert [float(row["severity"]) for row in rows] == pytest.approx(severities, abs=1)
    assert max(severities) > 2 and {row["touches_edge"] for row in rows} == {"false"}


@pytest.mark.parametrize("before", ["", "interval=2"])
def test_a_pipeline_gives_a_row_for_each_counted_apple(before):
    line = f"{APPLES} ! seg-regions {before} ! seg-track"
    last = json_lines(launch(f"{line} ! seg-export ! fdsink sync=false").stdout)[-1]
    found = json_lines(launch(f"{line} ! seg-export table=objects ! fdsink sync=false").stdout)
    assert last["counts"] == {found[0]["class"]: 10} and last["count"] == len(found) == 10
    assert len({apple["track"] for apple in found}) == 10
    assert all(a["first_frame"] <= a["frame"] <= a["last_frame"] for a in found)


def test_objects_need_a_tracker():
    line = f"{APPLES} ! seg-regions ! seg-export table=objects ! fakesink async=false"
    assert "add seg-track" in launch(line, status=None).stderr


def test_frames_on_a_route(clip, tmp_path):
    route = write_route(
        tmp_path / "route.gpx",
        [(0.2, 41, 179.9), (0.6, 41.4, -179.9)],
        [(1.0, 10, 20), (1.5, 10, 25)],
    )
    options = ["--gpx", route, "--set", f"start-time={START}", "--json=-"]
    result = agriseg("segment", *PLAIN, *options, clip)
    records = json_lines(result.stdout)
    assert records[3]["time"] == "2025-06-01T09:30:00.300Z"
    assert [r["frame"] for r in records if r["location"]] == [*range(2, 7), *range(10, 16)]
    assert records[3]["location"] == {"latitude": 41.1, "longitude": 179.95, "altitude": 150}
    assert records[5]["location"]["longitude"] == -179.95
    assert "outside the route's times, which have no location: 9" in result.stderr


@pytest.mark.parametrize("table, count", [("objects", 1), ("frames", 20)])
def test_gdal_reads_the_geojson(table, count, clip, tmp_path):
    route, output = (
        write_route(tmp_path / "r.gpx", [(0.5, 41, 0), (1.5, 42, 0.5)]),
        tmp_path / "a.geojson",
    )
    options = ["--gpx", route, "--set", f"start-time={START}", "--geojson", output]
    agriseg("segment", *PLAIN, "--count", "--table", table, *options, clip)
    report = run("ogrinfo", "-al", output).stdout
    assert f"Feature Count: {count}\n" in report and "POINT (0.25 41.5)" in report
    assert len(json.loads(output.read_text())["features"]) == count


def test_geojson_without_features_is_whole():
    line = "seg-testsrc scene=soil truth=true num-buffers=2 ! seg-regions ! seg-track"
    text = launch(f"{line} ! seg-export format=geojson table=objects ! fdsink").stdout
    assert json.loads(text) == {"type": "FeatureCollection", "features": []}


@pytest.mark.parametrize(
    "text, words",
    [
        ("<kml/>", "not GPX"),
        ('<gpx><trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk></gpx>', "with a time"),
        ('<gpx>\n<trkpt lat="91" lon="2"/></gpx>', "line 2: a point's lat and lon"),
        ("<gpx><trk>", "line 1"),
    ],
)
def test_bad_route(text, words, clip, tmp_path):
    (tmp_path / "r.gpx").write_text(text)
    result = agriseg("segment", *PLAIN, "--gpx", tmp_path / "r.gpx", clip, status=1)
    assert words in result.stderr and "r.gpx" in result.stderr and not result.stdout


def test_exif(tmp_path):
    def fractions(*numbers):
        return tuple(IFDRational(round(100 * number), 100) for number in numbers)

    tag, gps = ExifTags.Base, ExifTags.GPS
    local = {tag.DateTimeOriginal: "2025:06:01 11:30:05", tag.SubsecTimeOriginal: "25"}
    place = {
        gps.GPSLatitudeRef: "S",
        gps.GPSLatitude: fractions(33, 30, 36),
        gps.GPSLongitudeRef: "W",
        gps.GPSLongitude: fractions(70, 45, 0),
        gps.GPSAltitudeRef: b"\x01",
        gps.GPSAltitude: IFDRational(25, 2),
    }
    fix_time = {gps.GPSDateStamp: "2025:06:01", gps.GPSTimeStamp: fractions(15, 30, 4)}
    pictures = [
        ({**local, tag.OffsetTimeOriginal: "+05:45"}, place),
        ({}, {}),
        (local, {**fix_time, **place, gps.GPSStatus: "V"}),
        (local, {}),
    ]
    for i, (camera, receiver) in enumerate(pictures):
        exif = Image.Exif()
        exif.update({key: ifd for key, ifd in [(0x8769, camera), (0x8825, receiver)] if ifd})
        Image.new("RGB", (64, 48), (60, 180, 50)).save(tmp_path / f"{i}.jpg", exif=exif)

    def read(*options):
        return json_lines(
            agriseg("segment", *PLAIN, "--jobs=1", "--json=-", *options, tmp_path).stdout
        )

    records = read()
    times = ["2025-06-01T05:45:05.250Z", None, "2025-06-01T15:30:04.000Z", None]
    assert [record["time"] for record in records] == times
    assert records[0]["location"] == {"latitude": -33.51, "longitude": -70.75, "altitude": -12.5}
    assert [record["location"] for record in records[1:]] == [None] * 3
    times[3] = "2025-06-01T09:30:05.250Z"
    assert [record["time"] for record in read("--time-zone=+02:00")] == times


def box(name, content):
    return (8 + len(content)).to_bytes(4, "big") + name + content


ISO_6709 = b"+41.5000-000.6250/"
FIXED_POINT = struct.pack(">3i", -40960, 2719744, 0)


@pytest.mark.parametrize(
    "place",
    [
        box(b"udta", box(b"\xa9xyz", b"\x00\x12\x15\xc7" + ISO_6709)),
        box(b"meta", box(b"ilst", box(b"\0\0\0\1", box(b"data", bytes(8) + ISO_6709)))),
        box(b"udta", box(b"loci", bytes(8) + FIXED_POINT + b"earth\0\0")),
    ],
    ids=["android", "iphone", "3gpp"],
)
def test_a_videos_tags(place, tmp_path):
    frames = np.full((3, 48, 64, 3), [60, 180, 50], np.uint8)
    video = write_video(tmp_path / "a.mov", frames, "qtmux")
    data = video.read_bytes()
    start, created, end = data.rindex(b"moov"), data.rindex(b"mvhd") + 8, data.rindex(b"udta") - 4
    since_1904 = 2082844800 + int(datetime.fromisoformat("2025-06-01T09:30:00+00:00").timestamp())
    movie = data[start:created][4:] + struct.pack(">I", since_1904) + data[created:end][4:] + place
    video.write_bytes(data[:start][:-4] + box(b"moov", movie))

    tags = "taginject tags=geo-location-latitude=41.5,geo-location-longitude=-0.625"
    line = f"filesrc location={video} ! decodebin ! exg-otsu ! seg-regions ! seg-export ! fdsink"
    by_command = json_lines(agriseg("segment", *PLAIN, "--json=-", video).stdout)[2]
    by_pipeline = json_lines(launch(line).stdout)[2]
    injected = json_lines(launch(line.replace("exg-otsu", f"{tags} ! exg-otsu")).stdout)[2]
    assert by_command["time"] == by_pipeline["time"] == "2025-06-01T09:30:00.200Z"
    for record in by_command, injected:
        assert (record["location"]["latitude"], record["location"]["longitude"]) == (41.5, -0.625)


def test_live_frames_have_the_time_of_capture():
    line = "seg-testsrc is-live=true truth=true num-buffers=3 ! queue ! identity sleep-time=500000"
    began = time.time()
    text = launch(f"{line} ! seg-regions drop-late=false ! seg-export ! fdsink sync=false").stdout
    times = [
        datetime.strptime(r["time"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp() for r in json_lines(text)
    ]
    assert began < times[0] < time.time() and times[2] - times[0] < 0.3
