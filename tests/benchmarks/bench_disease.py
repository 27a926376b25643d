"""disease-svm beside lesion-segment, training beside segmenting, and the searches beside libsvm."""
import resource
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np
from measure import BUILD, ENVIRONMENT, FULL_HD, VGA, pictures, table, time_chain
from sklearn.datasets import load_svmlight_file

PRESETS, SEARCHES = ["default", "published"], ["cuckoo", "grid", "bee"]


def agriseg(*arguments):
    """Runs the command on one core and returns its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [BUILD / "gst-plugins/command/agriseg", *arguments, "--jobs", "1"]
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    # Status 1 is also for a picture that shows no leaf.
    if result.returncode not in (0, 1):
        raise SystemExit(result.stderr)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def leaves(data, size):
    """Square pictures, widened by their backdrop."""
    side, margin = size[1], (size[0] - size[1]) // 2
    return [
        cv2.copyMakeBorder(frame, 0, 0, margin, margin, cv2.BORDER_REPLICATE)
        for folder in sorted((data / "classes-citrus/test").iterdir())
        for frame in pictures(folder, (side, side), 6)
    ]


def time_element(data):
    scenes = [("Citrus leaves", size, leaves(data, size)) for size in ((256, 256), VGA, FULL_HD)]
    scenes.append(("Field pictures", VGA, pictures(data / "plantdoc/test/images", VGA)))
    rows = []
    for name, size, frames in scenes:
        timing = time_chain("lesion-segment ! disease-svm post-messages=false", frames)
        ours = timing.stages["disease-svm"]
        rows.append(
            [f"{name}, {size[0]}×{size[1]}", timing.cpu - ours, ours, ours / (timing.cpu - ours)]
        )
    table(
        "A frame of I420, one thread",
        ["Frames", "`lesion-segment`, ms", "`disease-svm`, ms", "Share"],
        rows,
    )


def tenfold(folder, target, split):
    """Ten turned, stretched and tinted copies of each picture. With `split`, each is a class."""
    for path in folder.glob("*/*"):
        picture = cv2.imread(str(path))
        for copy in range(10):
            turned = np.rot90(picture, copy)[:: 1 if copy % 8 < 4 else -1]
            tint = np.diag([1, 1 + 0.05 * (copy % 3), 0.9 + 0.05 * (copy // 3)])
            changed = cv2.resize(cv2.transform(turned, tint), None, fx=1 + copy / 40, fy=1)
            into = target / (path.parent.name + str(copy) * split)
            into.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(into / f"{path.stem}-{copy}.jpg"), changed)
    return target


def time_training(folder, scratch):
    rows = []
    for each in folder, tenfold(folder, scratch / "a", False), tenfold(folder, scratch / "b", True):
        count, classes = len(list(each.glob("*/*"))), len(list(each.iterdir()))
        seconds = agriseg("train-disease", each, "-o", scratch / "model")
        rows.append([count, classes, seconds, 1000 * seconds / count])
    table(
        f"{folder.parent.name}/train and changed copies of it, one core",
        ["Pictures", "Classes", "`train-disease`, s", "ms a picture"],
        rows,
    )


def scaled_samples(folder, preset, scratch):
    """The classes and the chosen features, as the search sees them."""
    agriseg("train-disease", folder, "--preset", preset, "--search", "bee", "-o", scratch / preset)
    agriseg("export-libsvm", "--model", scratch / preset, folder, "-o", scratch)
    with open(scratch / "scaled", "w") as scaled:
        subprocess.run(
            ["svm-scale", "-r", "range", "features"], cwd=scratch, stdout=scaled, check=True
        )
    features, labels = load_svmlight_file(str(scratch / "scaled"))
    return np.column_stack([labels - 1, features.toarray()[:, features.getnnz(0) > 0]])


def time_searches(folder, scratch):
    rows = []
    for preset_number, preset in enumerate(PRESETS):
        samples = scaled_samples(folder, preset, scratch)
        samples.astype(np.float32).tofile(scratch / "samples")
        for number, search in enumerate(SEARCHES):
            shape = samples.shape[1] - 1, int(samples[:, 0].max()) + 1
            command = [BUILD / "tests/benchmarks/time-search", scratch / "samples"]
            output = subprocess.check_output([*command, *map(str, [*shape, preset_number, number])])
            count, fitness, ours, theirs = map(float, output.split())
            rows.append(
                [
                    preset,
                    search,
                    int(count),
                    f"{fitness:.3f}",
                    1000 * ours,
                    1000 * theirs,
                    theirs / ours,
                ]
            )
    table(
        f"One search on {folder.parent.name}/train, one thread",
        [
            "Preset",
            "Search",
            "Candidates",
            "Best fitness",
            "agriseg, ms",
            "libsvm, ms",
            "Times as fast",
        ],
        rows,
    )


def run(data):
    time_element(data)
    with tempfile.TemporaryDirectory() as scratch:
        time_training(data / "classes-citrus/train", Path(scratch))
        time_searches(data / "classes-citrus/train", Path(scratch))
