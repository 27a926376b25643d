"""The default lesion chain on the kinds of picture that mislead rules of colour."""
import cv2
import numpy as np
import pytest
from drawn import discs, iou, read_mask, save
from PIL import Image
from programs import SOURCE, agriseg, json_lines, launch

SIZE = (640, 480)
METHODS = ["lesion-segment", "ifcm", "frfcm", "exg-otsu", "nr-segment target=lesion"]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """Draws a frame of seg-testsrc, and gives it with its true leaf and mask."""
    folder = tmp_path_factory.mktemp("scenes")

    def draw(options, size=SIZE):
        source = f"seg-testsrc {options} truth=true num-buffers=1"
        source += f" ! video/x-raw,format=RGB,width={size[0]},height={size[1]}"
        parts = []
        for view in "identity", "seg-plane plane=leaf", "seg-plane plane=mask":
            launch(f"{source} ! {view} ! pngenc ! filesink location={folder}/part.png")
            parts.append(np.array(Image.open(folder / "part.png")))
        return parts[0], parts[1] > 0, parts[2] > 0

    return draw


@pytest.fixture(scope="module")
def healthy(scene):
    return scene("scene=healthy")[:2]


@pytest.fixture(scope="module")
def sick(scene):
    return scene("scene=lesions")


def recolour(picture, where, colour):
    """Keeps the veins and the shading."""
    grey = picture.mean(2, keepdims=True)
    painted = np.clip(grey / grey[where].mean() * colour, 0, 255)
    return np.where(where[..., None], painted, picture).astype(np.uint8)


def measure(picture, folder, *options):
    path = save(picture, folder / "picture.png")
    result = agriseg("segment", "--json", "-", "--save-masks", folder / "masks", *options, path)
    return json_lines(result.stdout)[0], read_mask(folder / "masks/picture.png")


def percent(part, whole):
    return 100 * part.sum() / whole.sum()


@pytest.mark.parametrize("colour", [(38, 28, 26), (140, 84, 50), (105, 100, 92)])
@pytest.mark.parametrize("part", ["half", "spot"])
def test_dead_tissue_of_any_colour(healthy, colour, part, tmp_path, request):
    if part == "half" and colour == (105, 100, 92):
        request.applymarker(pytest.mark.xfail(reason="finds under half of it", strict=True))
    picture, leaf = healthy
    middle = np.argwhere(leaf).mean(0)
    half = np.arange(SIZE[0]) > middle[1] + 8 * np.sin(np.arange(SIZE[1]) / 20)[:, None]
    dead = leaf & (half if part == "half" else discs([(middle[1], middle[0], 45)], SIZE))
    record, _ = measure(recolour(picture, dead, colour), tmp_path)
    assert record["severity"] == pytest.approx(percent(dead, leaf), abs=4)
    assert record["leaf_area"] == pytest.approx(leaf.sum(), rel=0.04)


def test_a_purple_leaf_is_a_healthy_leaf(healthy, tmp_path):
    picture, leaf = healthy
    record, _ = measure(recolour(picture, leaf, (92, 40, 72)), tmp_path)
    assert record["leaf_area"] == pytest.approx(leaf.sum(), rel=0.04)
    assert record["severity"] == 0


def test_a_grow_lamp_makes_no_lesions(healthy, tmp_path):
    picture, leaf = healthy
    record, _ = measure(np.clip(picture * (1.25, 0.75, 1.1), 0, 255).astype(np.uint8), tmp_path)
    assert record["leaf_area"] == pytest.approx(leaf.sum(), rel=0.04)
    assert record["severity"] == 0


@pytest.mark.parametrize("method", METHODS)
def test_monochrome(healthy, method, tmp_path):
    picture, leaf = healthy
    y, x = np.argwhere(leaf).mean(0)
    dead = discs([(x - 70, y, 22), (x + 60, y - 10, 16)], SIZE)
    for pixels, wanted in (picture, 0), (
        recolour(picture, dead, (40, 30, 25)),
        percent(dead, leaf),
    ):
        record, _ = measure(Image.fromarray(pixels).convert("L"), tmp_path, "--method", method)
        assert record["severity"] == pytest.approx(wanted, abs=0.3 * wanted)


def test_holes_and_gaps_are_neither_leaf_nor_lesion(healthy, tmp_path):
    picture, leaf = healthy
    y, x = np.argwhere(leaf).mean(0).astype(int)
    gone = discs([(x - 70, y, 20)], SIZE).astype(np.uint8)
    cv2.fillPoly(gone, [np.array([(x + 40, y), (x + 10, 0), (x + 90, 0)])], 1)
    eaten = np.where((leaf & (gone > 0))[..., None], picture[10, x], picture)
    record, _ = measure(eaten, tmp_path)
    assert record["leaf_area"] == pytest.approx((leaf & (gone == 0)).sum(), rel=0.03)
    assert record["severity"] == 0


def test_canker_on_fruit_in_foliage(scene, tmp_path):
    picture, fruit, cankers = scene("scene=canker")
    record, mask = measure(picture, tmp_path, "--set", "host=fruit")
    assert record["leaf_area"] == pytest.approx(fruit.sum(), rel=0.05)
    assert iou(mask, cankers) > 0.6


def test_a_colour_card_is_no_leaf(tmp_path):
    picture = np.full((480, 640, 3), 215, np.uint8)
    picture[130:350, 160:480] = 25
    for i, colour in enumerate(np.random.default_rng(1).integers(40, 220, (24, 3))):
        y, x = 140 + i // 6 * 52, 168 + i % 6 * 52
        picture[y : y + 44, x : x + 44] = colour
    record, mask = measure(picture, tmp_path)
    assert record["severity"] is None and not record["leaves"] and not mask.any()


def test_a_leaf_on_a_sheet_has_the_severity_of_its_crop(scene, tmp_path):
    crops = [
        scene(f"scene=lesions seed={seed} objects={2 + seed}", (400, 300))[0] for seed in range(4)
    ]
    alone = [measure(crop, tmp_path)[0]["severity"] for crop in crops]
    spaced = [np.pad(crop, ((50, 50), (50, 50), (0, 0)), "edge") for crop in crops]
    sheet = np.vstack([np.hstack(spaced[row:] + spaced[:row]) for row in range(3)])
    leaves = measure(sheet, tmp_path)[0]["leaves"]

    assert len(leaves) == 12 and min(alone) > 0.5
    for leaf in leaves:
        row, column = leaf["box"][1] // 400, leaf["box"][0] // 500
        assert leaf["severity"] == pytest.approx(alone[(row + column) % 4], abs=1)


@pytest.mark.parametrize("method", METHODS)
def test_every_region_has_a_confidence(sick, method, tmp_path):
    regions = measure(sick[0], tmp_path, "--method", method)[0]["regions"]
    assert regions and all(0 < region["confidence"] <= 1 for region in regions)
    assert max(regions, key=lambda region: region["area"])["confidence"] > 0.7


@pytest.mark.parametrize("shake, bound", [(0, 0.5), (3, 1.5)])
def test_severity_is_steady_on_video(sick, shake, bound, tmp_path):
    random = np.random.default_rng(0)
    padded = np.pad(sick[0], ((3, 3), (3, 3), (0, 0)), "edge")
    with open(tmp_path / "video.rgb", "wb") as video:
        for y, x in random.integers(3 - shake, 4 + shake, (60, 2)):
            frame = padded[y : y + SIZE[1], x : x + SIZE[0]] + random.normal(0, 3, sick[0].shape)
            video.write(np.clip(frame, 0, 255).astype(np.uint8).tobytes())
    result = launch(
        f"filesrc location={video.name} ! rawvideoparse format=rgb width=640 height=480"
        " ! lesion-segment ! seg-regions ! seg-export ! fdsink"
    )
    severities = [record["severity"] for record in json_lines(result.stdout)]
    assert len(severities) == 60 and min(severities) > 1
    assert np.ptp(severities) <= bound


@pytest.mark.parametrize(
    "name, change, words",
    [
        ("lesions", lambda model: model[:-100], "damaged"),
        ("green-apple", bytes, "network"),
        ("fruit", bytes, "fruit"),
    ],
)
def test_a_wrong_model_is_refused(name, change, words, tmp_path):
    model = tmp_path / "it.model"
    model.write_bytes(change((SOURCE / f"core/methods/bundled/{name}.model").read_bytes()))
    line = f"seg-testsrc num-buffers=1 ! lesion-evidence model={model} ! fakesink"
    result = launch(line, status=None)
    assert result.returncode != 0 and words in result.stderr
