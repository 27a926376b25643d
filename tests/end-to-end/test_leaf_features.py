"""The classifier's features, against scikit-image, OpenCV and plain NumPy."""
import cv2
import numpy as np
import pytest
from programs import BUILD, run
from scipy import ndimage, stats
from skimage import color, feature, measure

SIZE = 160
Y, X = np.mgrid[:SIZE, :SIZE]
WHOLE = np.ones((SIZE, SIZE), bool)
SHAPE_NAMES = ["circularity", "rectangularity", "complexity", "width-to-length"]


@pytest.fixture
def describe(tmp_path):
    def features(recipe, rgb, leaf, lesions=None, level="avx512"):
        masks = [leaf, leaf & False if lesions is None else lesions]
        planes = [*np.moveaxis(rgb, 2, 0), *(mask * 255 for mask in masks)]
        np.array(planes, np.uint8).tofile(tmp_path / "planes")
        program = BUILD / "tests/end-to-end/print-features"
        size = leaf.shape[::-1]
        output = run(program, recipe, *size, tmp_path / "planes", env={"AGRISEG_CPU": level}).stdout
        return {name: float(value) for name, value in map(str.split, output.splitlines())}

    return features


def mottled():
    noise = np.random.default_rng(1).normal(size=(SIZE, SIZE, 3))
    blotches = ndimage.gaussian_filter(noise, (2, 3, 0.6))
    return np.clip([90, 130, 50] + 9000 * blotches * abs(blotches) + 4 * noise, 0, 255).astype("u1")


def ellipse(length, width, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    along, across = (X - 80) * c + (Y - 80) * s, (Y - 80) * c - (X - 80) * s
    return np.hypot(2 * along / length, 2 * across / width)


SHAPES = {
    "disc": ellipse(100, 100, 0) <= 1,
    "tilted ellipse": ellipse(140, 35, 30) <= 1,
    "rectangle": (abs(X - 80) <= 40) & (abs(Y - 80) <= 10),
    "ring and spots": (abs(ellipse(90, 60, 0) - 0.8) < 0.2) | (X % 30 < 5) & (Y > 130) & (Y < 140),
    "specks": (X % 7 == 0) & (Y % 9 == 0),
}


def shape_of(blob):
    area, perimeter = blob.area, blob.perimeter_crofton
    width, length = sorted(np.add(cv2.minAreaRect(blob.coords.astype(np.float32))[1], 1))
    complexity = perimeter**2 / area
    return [4 * np.pi / complexity, area / (width * length), complexity, width / length]


def paper_features(rgb, region):
    pixels, grey = rgb[region].astype(float), cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    levels = np.where(region, grey // 16, 16).astype(np.uint8)
    counts = feature.graycomatrix(levels, [1], np.arange(4) * np.pi / 4, 17, symmetric=True)
    counts = counts[:16, :16].sum(3, keepdims=True)
    matrix = counts / max(counts.sum(), 1)
    energy, contrast, correlation = (
        feature.graycoprops(matrix, name).item() for name in ("ASM", "contrast", "correlation")
    )
    entropy = -(matrix[matrix > 0] * np.log2(matrix[matrix > 0])).sum()
    blobs = measure.regionprops(measure.label(region))
    return [
        *pixels.mean(0),
        *pixels.std(0),
        *np.cbrt(stats.moment(pixels, 3)),
        *(matrix.max(), energy, entropy, contrast, correlation, grey[region].mean()),
        *np.average([shape_of(b) for b in blobs], 0, [b.area for b in blobs]),
    ]


@pytest.mark.parametrize("name", SHAPES)
def test_the_19_features_match_scikit_image_and_opencv(describe, name):
    found = describe("lesion-19", mottled(), WHOLE, SHAPES[name])
    assert list(found.values()) == pytest.approx(paper_features(mottled(), SHAPES[name]), rel=1e-3)


def test_shapes_have_their_textbook_values(describe):
    disc, rectangle = (describe("lesion-19", mottled(), SHAPES[s]) for s in ("disc", "rectangle"))
    assert [disc[name] for name in SHAPE_NAMES] == pytest.approx([1, np.pi / 4, 4 * np.pi, 1], 0.02)
    assert [rectangle[name] for name in SHAPE_NAMES[1::2]] == pytest.approx([1, 21 / 81])


def test_a_leaf_without_lesions_stands_in_for_them(describe):
    found = describe("lesion-19", mottled(), SHAPES["disc"], ~SHAPES["disc"])
    assert found == describe("lesion-19", mottled(), WHOLE, SHAPES["disc"])


def neighbours(plane, region, step):
    places = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    return {(x, y): np.roll(plane, (-y * step, -x * step), (0, 1))[region] for x, y in places}


def band_features(fine, coarse, region, step, usual):
    gain, faint = 50 / (usual[0] + 16), 0.02
    d = (fine - coarse)[region]
    rise, fall = np.maximum(d, 0), np.maximum(-d, 0)
    for c in range(3):
        yield np.log(gain * abs(d[:, c]).mean() + faint)
        for power in 2, 4:
            for part in rise, fall:
                yield np.log(gain * (part[:, c] ** power).mean() ** (1 / power) + faint)
        u, v = d[:, c], d[:, (c + 1) % 3]
        yield (u * v).mean() / (np.sqrt((u * u).mean() * (v * v).mean()) + faint**2)
    for strength in fall[:, 0], *rise.T:
        yield from np.arcsinh(gain * np.average(fine[region] - usual, 0, strength**4) / 4)
    for c in range(2):
        at = neighbours(fine[..., c], region, step)
        xx, yy = at[1, 0] + at[-1, 0] - 2 * at[0, 0], at[0, 1] + at[0, -1] - 2 * at[0, 0]
        xy = (at[1, 1] + at[-1, -1] - at[1, -1] - at[-1, 1]) / 4
        energy = xx**2 + yy**2 + 2 * xy**2
        for side in xx + yy > 0, xx + yy <= 0:
            yield (energy * (xx * yy - xy**2))[side].sum() / (energy**2)[side].sum()
        slope = at[1, 0] - at[-1, 0] + 1j * (at[0, 1] - at[0, -1])
        yield abs((slope**2).sum()) / (abs(slope) ** 2).sum()
    ring = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
    at = neighbours(fine[..., 0], region, step)
    higher = np.array([at[place] > at[0, 0] + faint for place in ring])
    patterns = np.where((higher != np.roll(higher, 1, 0)).sum(0) > 2, 9, higher.sum(0))
    yield from np.sqrt(np.bincount(patterns) / len(patterns))


def tissue_features(lightness, hue, saturation):
    for centre in range(-2, 3):
        weights = np.maximum(1 - abs(4 * hue.clip(-0.5, 0.5) - centre), 0)
        damped, usual = weights.sum() + 10, np.median(lightness)
        yield np.log(damped / len(hue))
        yield weights @ (lightness - usual) / damped * 50 / (usual + 16)
        yield weights @ (saturation - np.median(saturation)) / damped


def surface_features(rgb, region):
    """Returns the percentiles and the other features."""
    weighted = np.dstack([color.rgb2lab(rgb), region]) * region[..., None]
    weighted, region = np.pad(weighted, [(16, 16), (16, 16), (0, 0)]), np.pad(region, 16)
    blurs = []
    for step in 1, 2, 4, 8:
        for axis in 0, 1:
            weighted = (
                np.roll(weighted, step, axis) + np.roll(weighted, -step, axis)
            ) / 2 + weighted
        blurs.append(weighted[..., :3] / np.maximum(weighted[..., 3:], 1e-9))
    lightness, a, b = blurs[0][region].T
    tones = [lightness, a, b, -a / (abs(a) + abs(b) + 5), np.hypot(a, b) / (lightness + 16)]
    percentiles = np.percentile(tones, [0.5, 2, 10, 25, 50, 75, 90, 98, 99.5], 1).T
    bands = [band_features(*blurs[k : k + 2], region, 2**k, percentiles[:3, 4]) for k in range(3)]
    parts = [tissue_features(lightness, *tones[3:]), *bands]
    return percentiles.ravel(), [value for part in parts for value in part]


def leaf_of_standard_area():
    """Of 10000 pixels, so that it is not resampled."""
    ranks = np.argsort(np.argsort(ellipse(14, 10, 25), axis=None)).reshape(SIZE, SIZE)
    return ranks < 10000


def test_the_default_features_match_numpy_at_every_cpu_level(describe):
    leaf = leaf_of_standard_area()
    found = describe("leaf-217", mottled(), leaf)
    values, region = list(found.values()), ndimage.binary_erosion(leaf, np.ones((5, 5)))
    percentiles, others = surface_features(mottled(), region)

    assert values[:19] == pytest.approx(paper_features(mottled(), region), rel=1e-3)
    assert values[19:64] == pytest.approx(percentiles, rel=0.015, abs=0.01)
    assert values[64:] == pytest.approx(others, abs=0.02)
    for level in "baseline", "avx2":
        assert describe("leaf-217", mottled(), leaf, level=level) == found


def test_the_networks_features_follow_the_others_at_every_cpu_level(describe):
    found = describe("leaf-602", mottled(), SHAPES["disc"])
    measured = describe("leaf-217", mottled(), SHAPES["disc"])
    assert len(found) == 602 and list(found.items())[:217] == list(measured.items())
    for level in "baseline", "avx2":
        assert describe("leaf-602", mottled(), SHAPES["disc"], level=level) == found


def test_the_networks_features_tell_of_the_leaf_more_than_of_the_exposure(describe):
    def encoded(rgb):
        return np.array(list(describe("leaf-602", rgb, SHAPES["disc"]).values()))[217:]

    usual, darker, other = map(encoded, (mottled(), mottled() * 0.7, mottled()[..., [1, 0, 2]]))
    assert np.linalg.norm(darker - usual) < 0.3 * np.linalg.norm(other - usual)


@pytest.mark.parametrize("recipe", ["lesion-19", "leaf-602"])
@pytest.mark.parametrize("length", [50, 158])
def test_the_backdrop_has_no_say(describe, recipe, length):
    leaf = ellipse(length, 0.8 * length, 10) <= 1
    repainted = np.where(leaf[..., None], mottled(), [255, 0, 255])
    spots = SHAPES["ring and spots"]
    assert (
        describe(recipe, repainted, leaf, spots) == describe(recipe, mottled(), leaf, spots) != {}
    )


@pytest.mark.parametrize("recipe", ["lesion-19", "leaf-602"])
@pytest.mark.parametrize("grey", [0, 128, 255])
def test_a_flat_leaf_has_finite_features(describe, recipe, grey):
    found = describe(recipe, np.full((SIZE, SIZE, 3), grey), WHOLE)
    assert found and np.isfinite(list(found.values())).all()


def test_a_thread_is_not_described(describe):
    assert describe("leaf-602", mottled(), X == Y) == {}
