"""fruit-segment on drawn fruit, and floors under its accuracy on the public sets."""

import numpy as np
import pytest
from drawn import leaf, save
from PIL import Image
from programs import DATA, SOURCE, agriseg, json_lines, launch, needs_data

SKINS = {
    "red": (210, 40, 35),
    "orange": (250, 140, 20),
    "yellow": (235, 210, 60),
    "green": (165, 205, 85),
    "purple": (105, 55, 130),
}
F1_FLOORS = {
    "apples-bbch76": 0.71,
    "apples-bbch81": 0.67,
    "pears": 0.84,
    "cherries": 0.4,
    "tomato-fruit": 0.79,
}


@pytest.fixture(scope="module")
def foliage(tmp_path_factory):
    path = tmp_path_factory.mktemp("foliage") / "foliage.png"
    launch(
        "seg-testsrc num-buffers=1 scene=apples objects=1 object-size=1 "
        f"! video/x-raw,format=RGB,width=640,height=480 ! pngenc ! filesink location={path}"
    )
    return np.array(Image.open(path).convert("RGB"), float)


def with_fruit(foliage, centres, radius, skin="red"):
    """Glossy balls, each in front of those before it."""
    pixels = foliage.copy()
    y, x = np.mgrid[: len(pixels), : len(pixels[0])]
    for cx, cy in centres:
        u, v = (x - cx) / radius, (y - cy) / radius
        distance = np.hypot(u, v)
        light = 0.5 + 0.4 * np.sqrt(np.clip(1 - distance**2, 0, 1)) - 0.15 * v
        glint = 110 * np.exp(-25 * ((u + 0.3) ** 2 + (v + 0.35) ** 2))
        cover = np.clip((1 - distance) * radius + 0.5, 0, 1)[..., None]
        pixels += cover * (light[..., None] * SKINS[skin] + glint[..., None] - pixels)
    noisy = pixels + np.random.default_rng(0).normal(0, 1.5, pixels.shape)
    return noisy.clip(0, 255).astype(np.uint8)


def records(*arguments, **options):
    result = agriseg("segment", "--method=fruit-segment", "--json=-", *arguments, **options)
    return json_lines(result.stdout)


def assert_finds(path, centres, radius):
    regions = records(path)[0]["regions"]
    assert len(regions) == len(centres)
    for centre in centres:
        region = min(regions, key=lambda found: np.hypot(*np.subtract(found["centroid"], centre)))
        assert np.hypot(*np.subtract(region["centroid"], centre)) < 0.3 * radius
        assert region["area"] == pytest.approx(np.pi * radius**2, rel=0.3, abs=50)
        assert region["class"] == "fruit" and 0.4 < region["confidence"] <= 1


@pytest.mark.parametrize("skin", SKINS)
def test_any_colour(foliage, tmp_path, skin):
    centres = [(170, 200), (460, 290)]
    assert_finds(save(with_fruit(foliage, centres, 26, skin), tmp_path / "a.png"), centres, 26)


@pytest.mark.parametrize("radius", [6, 8, 12, 50, 80, 130, 215])
def test_from_12_pixels_to_most_of_the_frame(foliage, tmp_path, radius):
    picture = with_fruit(foliage, [(320, 240)], radius)
    assert_finds(save(picture, tmp_path / "a.png"), [(320, 240)], radius)


def test_touching_fruit_are_told_apart(foliage, tmp_path):
    centres = [(150, 110), (200, 122), (166, 161), (216, 172)]
    assert_finds(save(with_fruit(foliage, centres, 28), tmp_path / "a.png"), centres, 28)


def test_a_far_smaller_fruit_is_less_sure(foliage, tmp_path):
    alone = with_fruit(foliage, [(520, 380)], 14)
    save(alone, tmp_path / "0.png")
    save(
        with_fruit(alone.astype(float), [(90, 90), (250, 110), (110, 260)], 40), tmp_path / "1.png"
    )
    before, after = (record["regions"][-1] for record in records("--set=threshold=0.3", tmp_path))
    assert after["centroid"] == pytest.approx(before["centroid"], abs=2)
    assert 0.1 < before["confidence"] - after["confidence"] < 0.3


def test_foliage_and_a_leaf_have_none(foliage, tmp_path):
    save(with_fruit(foliage, [], 1), tmp_path / "foliage.png")
    save(leaf([]), tmp_path / "leaf.png")
    assert [record["regions"] for record in records(tmp_path)] == [[], []]


def test_a_model_file_and_the_cpu_level_change_nothing(foliage, tmp_path):
    path = save(with_fruit(foliage, [(170, 200), (460, 290)], 30), tmp_path / "a.png")
    model = SOURCE / "core/methods/bundled/fruit.model"
    [other] = records("--model", model, path, env={"AGRISEG_CPU": "baseline"})
    assert other["regions"] == records(path)[0]["regions"] != []


def figures(name, kind, folder):
    labels = "--images", DATA / name / "test/images", kind, DATA / name / "test" / folder
    result = agriseg("eval", "--method=fruit-segment", *labels, "--json=-")
    print(name, result.stderr)
    return json_lines(result.stdout)[0]


@needs_data
@pytest.mark.parametrize("name", F1_FLOORS)
def test_orchards(name):
    assert figures(name, "--boxes", "boxes")["f1"] >= F1_FLOORS[name]


@needs_data
def test_sets_that_it_never_saw():
    assert figures("apples-acfr", "--boxes", "circles")["f1"] >= 0.46
    assert figures("rotten-fruit", "--masks", "fruit")["iou"] >= 0.87


@needs_data
def test_healthy_beans_have_no_fruit():
    found = [bool(record["regions"]) for record in records(DATA / "classes-beans/test/healthy")]
    print(f"A find in {sum(found)} of {len(found)}")
    assert np.mean(found) <= 0.05
