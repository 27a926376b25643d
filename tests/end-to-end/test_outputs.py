"""No command replaces a file unless agriseg wrote it and nobody has changed it since."""
import os
from pathlib import Path

import numpy as np
import pytest
from drawn import discs, leaf, save, video
from programs import COMMAND, SOURCE, agriseg, run

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

LABELS = "--images photos --masks masks"
OUTPUTS = [
    ("segment --json out photos", "out"),
    ("segment --csv out photos", "out"),
    ("segment --annotated out photos", "out/1.jpg"),
    ("segment --annotated out.png photos/0.png", "out.png"),
    ("segment --annotated a.mkv b.mkv", "a.mkv"),
    ("segment --save-masks out photos", "out/1.png"),
    ("segment --save-masks out b.mkv", "out/b-000001.png"),
    ("segment --save-labelme out photos", "out/1.json"),
    ("segment --save-labelme out b.mkv", "out/b-000001.jpg"),
    ("classify --csv out photos", "out"),
    (f"eval {LABELS} --json out", "out"),
    (f"eval {LABELS} --report out", "out"),
    (f"train {LABELS} --effort 1 -o out", "out"),
    ("export-libsvm -o out", "out/range"),
]


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    for n in range(2):
        spots, size = [(70 + 9 * n, 60, 10)], (160, 120)
        save(leaf(spots, size), tmp_path / f"photos/{n}.png")
        save(discs(spots, size).astype(np.uint8) * 255, tmp_path / f"masks/{n}.png")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(line, name):
    before = files()
    message = agriseg(*line.split(), status=2).stderr
    assert name in message and "--overwrite" in message and files() == before


@pytest.mark.parametrize("line, name", OUTPUTS)
def test_only_its_own_unchanged_files_are_replaced(line, name):
    if "b.mkv" in line:
        video("b.mkv", 2, (160, 120))
    output = Path(name)
    output.parent.mkdir(exist_ok=True)
    output.write_text("the user's")
    assert_refused(line, name)

    agriseg(*line.split(), "--overwrite")
    assert output.read_bytes() != b"the user's"
    agriseg(*line.split())

    times, data = output.stat(), output.read_bytes()
    output.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    os.utime(output, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert_refused(line, name)


def test_disease_training_is_refused_before_it_starts():
    for n in range(10):
        save(leaf(size=(160, 120)), Path(f"classes/{n % 2}/{n}.png"))
    Path("out").write_text("the user's")
    assert_refused("train-disease classes -o out", "out")


def test_a_disk_without_extended_attributes(tmp_path):
    stub = "int setxattr () { return -1; }"
    run("cc", "-shared", "-fPIC", "-x", "c", "-", "-o", "stub.so", input=stub)
    preload = f"{os.environ.get('AGRISEG_PRELOAD', '')} {tmp_path}/stub.so"
    env = {"LD_PRELOAD": preload, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    for _ in range(2):
        agriseg("segment", "--csv", "out", "photos", env=env)
    assert os.listxattr("out") == []
    Path("out").write_text("corrected")
    assert "changed" in agriseg("segment", "--csv", "out", "photos", env=env, status=2).stderr


def test_overwrite_never_replaces_an_input():
    before = files()
    agriseg("segment", "--overwrite", "--save-masks", "photos", "photos", status=2)
    assert files() == before


def test_a_run_that_produces_nothing_replaces_nothing():
    outputs = "--json out.jsonl --csv out.csv --annotated out.png".split()
    agriseg("segment", *outputs, "photos/0.png")
    Path("bad.png").write_text("not a picture")
    before = files()
    agriseg("segment", *outputs, "--save-masks", "new", "bad.png", status=1)
    assert files() == before


@pytest.mark.parametrize("output", ["/proc/crop.model", "photos/0.png/crop.model", "m" * 300])
def test_an_unwritable_output_is_refused_before_training(output):
    message = agriseg("train", *LABELS.split(), "-o", output, status=1).stderr
    assert "Cannot write" in message and "Learning" not in message


def test_season_keeps_a_file_that_is_in_its_way(tmp_path):
    for folder in "footage", "results":
        os.mkdir(folder)
    video("footage/row.mkv", 2, (160, 120))
    Path("results/row.mkv.jsonl.part").write_text("the user's")
    env = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    run(SOURCE / "pipelines/season", "footage", "results", ":", env=env, status=1)
    assert Path("results/row.mkv.jsonl.part").read_text() == "the user's"
