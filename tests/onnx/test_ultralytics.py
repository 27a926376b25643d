"""seg-onnx against Ultralytics' own results, on models that the test exports. Run by .ci/onnx."""
import functools
import json
import os
import subprocess
from pathlib import Path

os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0")

import cv2  # noqa: E402
import numpy as np  # noqa: E402
import onnx  # noqa: E402
import pytest  # noqa: E402
import torch  # noqa: E402
from ultralytics import YOLO  # noqa: E402
from ultralytics.nn import tasks  # noqa: E402

BUILD = Path(os.environ["AGRISEG_BUILD"])
NAMES = {0: "apple", 1: 'farmer\'s "best", ripe', 2: "梨\xa0\\x"}
SIZE = (192, 320)
PICTURE_SIZES = [(192, 320), (480, 640), (301, 233), (90, 150)]
EXPORTS = {
    "boxes": ("yolo11n", {}),
    "masks": ("yolo11n-seg", {}),
    "any-size": ("yolo11n-seg", {"dynamic": True}),
    "with-nms": ("yolo11n", {"nms": True}),
    "end-to-end": ("yolo26n-seg", {}),
}


def draw(seed, height, width):
    random = np.random.default_rng(seed)
    picture = cv2.resize(random.integers(0, 256, (9, 12, 3), np.uint8), (width, height))
    for _ in range(25):
        centre = random.integers(0, [width, height]).tolist()
        radius = int(random.integers(4, width // 8))
        cv2.circle(picture, centre, radius, random.integers(0, 256, 3).tolist(), -1)
    return picture


def enliven(network):
    """An untrained network says the same everywhere. This one finds a few dozen objects."""
    pictures = np.stack([draw(100 + seed, *SIZE) for seed in range(4)])
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
            layer.weight.data.fill_(0.3)
        elif isinstance(layer, torch.nn.Conv2d) and name.endswith(".2") and "cv" in name:
            layer.weight.data.normal_(0, 3 / layer.in_channels**0.5)
            layer.bias.data.fill_(-3 if "cv3" in name else 0)
            if "cv2" in name:
                # A side's distance is a choice among 16 bins, or else a plain number.
                bins = layer.out_channels // 4
                layer.bias.data += -0.5 * torch.arange(bins).repeat(4) if bins > 1 else 3
    with torch.no_grad():
        network.train()(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255)
    return network.eval()


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    @functools.cache
    def make(name, **options):
        torch.manual_seed(0)
        kinds = {"seg": tasks.SegmentationModel, "pose": tasks.PoseModel}
        kind = kinds.get(name.split("-")[-1], tasks.DetectionModel)
        model = YOLO(f"{name}.yaml")
        network = enliven(kind(f"{name}.yaml", nc=len(NAMES), verbose=False))
        network.names, network.args, network.task = NAMES, model.model.args, model.task
        network.pt_path = str(tmp_path_factory.mktemp("model") / "model.pt")
        model.model = network
        return Path(model.export(format="onnx", imgsz=SIZE, simplify=False, **options))

    return make


def agriseg(*arguments, status=0):
    command = [BUILD / "gst-plugins/command/agriseg", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result


def segment(model, picture, *options):
    masks = picture.with_name("masks")
    found = agriseg(
        "segment", "--model", model, "--json=-", "--save-masks", masks, *options, picture
    )
    mask = cv2.imread(str(masks / picture.name), cv2.IMREAD_UNCHANGED)
    return json.loads(found.stdout)["regions"], mask.reshape(*mask.shape[:2], -1)[..., :3].any(2)


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


@pytest.mark.parametrize("kind", EXPORTS)
def test_same_results(kind, export, tmp_path):
    name, options = EXPORTS[kind]
    model = export(name, **options)
    theirs = YOLO(model, task="segment" if "seg" in name else "detect")
    errors, ious = [], []
    for seed, size in enumerate(PICTURE_SIZES):
        picture = tmp_path / f"{seed}.png"
        cv2.imwrite(str(picture), draw(seed, *size))
        (result,) = theirs.predict(picture, imgsz=SIZE, retina_masks=True, verbose=False)
        boxes = result.boxes.data.numpy()
        regions, mask = segment(model, picture)
        ours = np.array([[x, y, x + w, y + h] for x, y, w, h in (r["box"] for r in regions)])

        # A box that lies in the border is cut to nothing, and is no region.
        real = np.flatnonzero((boxes[:, 2:4] - boxes[:, :2]).min(1) >= 1)
        assert len(real) <= len(regions) <= len(boxes)
        for i in real:
            unlike = [
                r["class"] != NAMES[int(boxes[i, 5])] or abs(r["confidence"] - boxes[i, 4]) > 0.002
                for r in regions
            ]
            distances = np.abs(ours - boxes[i, :4]).max(1) + 1000 * np.array(unlike)
            errors.append(distances.min())
            if result.masks:
                area = result.masks.data[i].sum().item()
                assert regions[distances.argmin()]["area"] == pytest.approx(area, rel=0.02, abs=2)
        if result.masks:
            masks = result.masks.data.numpy() > 0
            ious.append(iou(mask, masks.any(0)))
            alone, mask = segment(model, picture, "--set", "max-detections=1")
            if alone:
                ious.append(iou(mask, masks[0]))
    print(f"{kind}: {len(errors)} boxes within {max(errors):.3f}; IoU {min(ious, default=1):.4f}")
    assert len(errors) >= 20 and max(errors) <= 1
    assert min(ious, default=1) >= 0.95


def plain_model():
    shape = [1, 3, 32, 32]
    ends = [[onnx.helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, shape)] for n in "xy"]
    graph = onnx.helper.make_graph([onnx.helper.make_node("Relu", ["x"], ["y"])], "plain", *ends)
    opsets = [onnx.helper.make_opsetid("", 13)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)


@pytest.mark.parametrize(
    "kind, words",
    [
        ("pose", "its task is pose"),
        ("batch", "batch=2"),
        ("plain", "none of Ultralytics' metadata"),
        ("mislabelled", "other shapes"),
        ("cut", "ONNX Runtime says"),
        ("empty", "ONNX Runtime says"),
    ],
)
def test_other_files_are_refused(kind, words, export, tmp_path):
    model, picture = tmp_path / "model.onnx", tmp_path / "a.png"
    cv2.imwrite(str(picture), draw(0, *SIZE))
    if kind == "pose":
        model = export("yolo11n-pose")
    elif kind == "batch":
        model = export("yolo11n", batch=2)
    elif kind in ("cut", "empty"):
        model.write_bytes(export("yolo11n").read_bytes()[: 5000 * (kind == "cut")])
    else:
        graph = plain_model()
        if kind == "mislabelled":
            onnx.helper.set_model_props(graph, {"task": "detect", "names": "{0: 'a'}"})
        onnx.save(graph, model)
    message = agriseg("segment", "--model", model, picture, status=1).stderr
    assert "YOLO detection or segmentation" in message and words in message


def test_eval_finds_the_models_own_boxes(export, tmp_path):
    model, picture = export("yolo11n"), tmp_path / "images/a.png"
    for folder in "images", "labels":
        (tmp_path / folder).mkdir()
    cv2.imwrite(str(picture), draw(1, *SIZE))
    (result,) = YOLO(model, task="detect").predict(picture, imgsz=SIZE, max_det=1, verbose=False)
    result.save_txt(tmp_path / "labels/a.txt")
    (tmp_path / "labels/classes.txt").write_text("\n".join(NAMES.values()))
    options = ["--images", picture.parent, "--boxes", tmp_path / "labels", "--json=-"]
    report = agriseg("eval", "--model", model, "--set", "max-detections=1", *options).stdout
    assert '"f1":1' in "".join(report.split())


def test_a_pipeline_runs_it_on_video(export):
    line = (
        "seg-testsrc num-buffers=3 ! video/x-raw,format=NV12 "
        f"! seg-onnx model={export('yolo11n-seg')} ! seg-regions ! seg-track ! seg-overlay "
        "! seg-export ! fdsink"
    )
    environment = {**os.environ, "GST_PLUGIN_PATH": str(BUILD / "gst-plugins/plugin")}
    text = subprocess.check_output(["gst-launch-1.0", "-q", *line.split()], env=environment)
    records = [json.loads(row) for row in text.splitlines()]
    assert len(records) == 3 and all(record["regions"] for record in records)
