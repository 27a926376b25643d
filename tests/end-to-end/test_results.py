"""The record: its schema, its formats, its measurements, and the examples that read it."""
import csv
import io
import json

import jsonschema
import numpy as np
import pytest
from programs import BUILD, SOURCE, launch, run
from skimage import measure, morphology

SCHEMA = json.loads((SOURCE / "core/measure/record/record.schema.json").read_text())
TRUTH = "seg-testsrc truth=true num-buffers=2"
META = BUILD / "gst-plugins/meta"


def records(line, **options):
    text = launch(f"{line} ! seg-export ! fdsink", **options).stdout
    return [json.loads(row) for row in text.splitlines()]


def table(line, name, **options):
    text = launch(f"{line} ! seg-export format=csv table={name} ! fdsink", **options).stdout
    return list(csv.DictReader(io.StringIO(text)))


def closed(schema):
    """The published schema admits later fields; here a field that it lacks is an error."""
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {**{key: closed(value) for key, value in schema.items()}, **extra}


@pytest.mark.parametrize(
    "line",
    [
        f"{TRUTH} leaves=3 ! seg-regions mm-per-pixel=0.2 source=a.jpg",
        f"{TRUTH} scene=apples ! seg-regions max-regions=1",
        f"{TRUTH} scene=soil ! seg-regions",
        f"{TRUTH} ! seg-regions roi-x=5000",
    ],
)
def test_records_follow_the_schema(line):
    found = records(line)
    assert [record["frame"] for record in found] == [0, 1]
    for record in found:
        jsonschema.validate(record, closed(SCHEMA))


def test_manual_names_every_field():
    manual = (SOURCE / "docs/results.md").read_text()
    for part in (SCHEMA, SCHEMA["$defs"]["leaf"], SCHEMA["$defs"]["region"]):
        assert [name for name in part["properties"] if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("name", ["frames", "regions", "leaves"])
def test_csv_says_what_json_says(name):
    line = f"{TRUTH} leaves=2 ! seg-regions mm-per-pixel=0.01"
    items = [{**record, **item} for record in records(line) for item in record.get(name, [record])]
    rows = table(line, name)
    assert len(rows) == len(items) >= 2
    for row, item in zip(rows, items):
        values = {
            column: json.loads(cell or "null")
            for column, cell in row.items()
            if column not in ("class", "warnings")
        }
        assert row["warnings"] == ";".join(item["warnings"])
        for column in values.keys() & item.keys():
            assert values[column] == item[column]
        for group in {column.split("_")[0] for column in values.keys() - item.keys()}:
            members = [values[column] for column in values if column.startswith(group + "_")]
            assert members == (item[group] or [None] * len(members))


def test_millimetres():
    (region,) = records(f"{TRUTH} objects=1 ! seg-regions mm-per-pixel=0.2")[0]["regions"]
    assert region["area_mm2"] == pytest.approx(region["area"] * 0.04)
    assert region["perimeter_mm"] == pytest.approx(region["perimeter"] * 0.2, abs=0.01)


@pytest.mark.parametrize("scene", ["blight", "pests", "apples"])
def test_measurements_agree_with_scikit_image(scene, tmp_path):
    source = f"seg-testsrc truth=true num-buffers=1 scene={scene} ! video/x-raw,format=RGB"
    record = records(f"{source} ! seg-regions")[0]
    shape = (record["height"], record["width"])
    launch(f"{source} ! filesink location={tmp_path}/rgb")
    rgb = np.fromfile(tmp_path / "rgb", np.uint8).reshape(*shape, 3)
    # seg-plane colours each instance.
    launch(
        f"{source} ! seg-plane plane=instances ! videoconvert ! video/x-raw,format=RGBx"
        f" ! filesink location={tmp_path}/labels"
    )
    colours = np.fromfile(tmp_path / "labels", "<u4") & 0xFFFFFF
    labels = np.unique(colours, return_inverse=True)[1].reshape(shape)
    expected = sorted(measure.regionprops(labels, rgb), key=lambda peer: tuple(peer.coords[0]))

    assert len(record["regions"]) == len(expected) > 0
    for region, peer in zip(record["regions"], expected):
        top, left, bottom, right = peer.bbox
        hull = morphology.convex_hull_image(peer.image, offset_coordinates=False)
        assert region["box"] == [left, top, right - left, bottom - top]
        assert region["area"] == peer.area
        assert region["centroid"] == pytest.approx(peer.centroid[::-1], abs=0.01)
        assert region["perimeter"] == pytest.approx(peer.perimeter_crofton, abs=0.01)
        assert region["solidity"] == pytest.approx(peer.area / hull.sum(), abs=0.001)
        assert region["major_axis"] == pytest.approx(peer.axis_major_length, abs=0.01)
        assert region["minor_axis"] == pytest.approx(peer.axis_minor_length, abs=0.01)
        assert region["colour"] == pytest.approx(peer.intensity_mean, abs=0.06)
        turn = np.radians(region["angle"]) + peer.orientation
        assert abs(np.cos(turn)) < 0.002 or peer.eccentricity < 0.1


def test_decimal_comma_locale(german):
    assert run("printf", "%.1f", "1", env=german).stdout == "1,0"
    line = f"{TRUTH} ! seg-regions mm-per-pixel=0.2"
    assert records(line, env=german) == records(line)
    assert table(line, "regions", env=german) == table(line, "regions")


def test_source_is_the_path_as_given(tmp_path):
    name = '=叶, "1".raw'
    (tmp_path / name).write_bytes(bytes(64 * 48 * 3))
    source = ["filesrc", f"location={name}", "!"]
    rest = "rawvideoparse width=64 height=48 format=rgb ! seg-regions roi-x=99 ! seg-export"

    def export(options):
        words = f"{rest} {options} ! fdsink".split()
        return run("gst-launch-1.0", "-q", *source, *words, cwd=tmp_path).stdout

    assert json.loads(export(""))["source"] == name
    assert next(csv.DictReader(io.StringIO(export("format=csv"))))["source"] == "'" + name


def expected_report():
    lines = []
    for record in records(f"{TRUTH} ! seg-regions"):
        count = record["region_count"]
        lines.append(f"frame {record['frame']}: {record['target_area']} pixels in {count} regions")
        for region in record["regions"]:
            lines.append("  lesion at {},{}: {} pixels".format(*region["box"][:2], region["area"]))
    return lines


@pytest.mark.parametrize("example", [BUILD / "pipelines/appsink", SOURCE / "pipelines/appsink.py"])
def test_appsink_example(example):
    if example.suffix == ".py" and not any(META.glob("*.typelib")):
        pytest.skip("built without introspection")
    paths = {"GI_TYPELIB_PATH": str(META), "LD_LIBRARY_PATH": str(META)} if example.suffix else {}
    assert run(example, TRUTH, env=paths).stdout.splitlines() == expected_report()
    assert "add a segmenter" in run(example, "seg-testsrc", env=paths, status=1).stderr


def test_stages_example_matches_the_elements(tmp_path):
    picture = tmp_path / "leaf.png"
    source = "seg-testsrc num-buffers=1 ! video/x-raw,format=RGB"
    launch(f"{source} ! pngenc ! filesink location={picture}")
    (expected,) = records(f"{source} ! lesion-segment ! seg-regions")
    found = json.loads(run(BUILD / "pipelines/stages", picture).stdout)
    assert found["regions"] == expected["regions"] != []
