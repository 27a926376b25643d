"""Bounds on how the default lesion chain fares on the healthy and sick plants in AGRISEG_DATA."""
import functools

import numpy as np
import pytest
from drawn import read_mask
from programs import DATA, agriseg, json_lines, needs_data
from scipy import ndimage
from sklearn.metrics import roc_auc_score

pytestmark = needs_data

# Ceilings on the share of healthy pictures with a severity over 1%.
MOST_FLAGGED = {
    "apples-bbch76": 0.02,
    "apples-bbch81": 0.06,
    "pears": 0.02,
    "cherries": 0.09,
    "tomato-fruit": 0.06,
    "classes-beans": 0.08,
    "classes-blackgram": 0.09,
    "classes-apple": 0.05,
    "classes-citrus": 0.06,
    "coffee": 0.05,
}
LEAST_ROC_AREA = {
    "classes-beans": 0.96,
    "classes-blackgram": 0.98,
    "classes-apple": 0.97,
    "classes-citrus": 0.99,
}
MOST_WITH_PESTS = 0.08
LEAST_ON_SICK_LEAVES = 0.89
LEAST_RANKING = 0.68


def healthy_pictures(name):
    pattern = "healthy/*" if name.startswith("classes") else "images/*"
    return sorted((DATA / name / "test").glob("images/healthy_*" if name == "coffee" else pattern))


def records(pictures, *options):
    return json_lines(agriseg("segment", "--json", "-", *options, *pictures).stdout)


@functools.cache
def severities(pictures):
    return np.array([record["severity"] or 0 for record in records(pictures)])


@pytest.mark.parametrize("name", MOST_FLAGGED)
def test_healthy_plants_are_not_flagged(name):
    flagged = severities(tuple(healthy_pictures(name))) > 1
    print(f"{name}: {flagged.sum()} of {len(flagged)} healthy pictures are over 1%")
    assert flagged.mean() <= MOST_FLAGGED[name]


@pytest.mark.parametrize("name", LEAST_ROC_AREA)
def test_severity_tells_sick_from_healthy(name):
    healthy = healthy_pictures(name)
    sick = sorted(set((DATA / name / "test").glob("*/*")) - set(healthy))
    scores = np.concatenate([severities(tuple(healthy)), severities(tuple(sick))])
    area = roc_auc_score([0] * len(healthy) + [1] * len(sick), scores)
    print(f"{name}: ROC area {area:.3f}")
    assert area >= LEAST_ROC_AREA[name]


def test_healthy_plants_have_no_pests():
    found = [
        bool(record["regions"])
        for name in MOST_FLAGGED
        for record in records(healthy_pictures(name), "--set", "target=pest")
    ]
    print(f"Pests in {sum(found)} of {len(found)} healthy pictures")
    assert np.mean(found) <= MOST_WITH_PESTS


def test_marks_lie_on_the_sick_leaves(tmp_path):
    half = DATA / "strawberry-leaves/test"
    agriseg("segment", "--save-masks", tmp_path, half / "images")
    pairs = [
        (read_mask(tmp_path / path.name), read_mask(path)) for path in (half / "leaves").iterdir()
    ]
    share = sum((mask & sick).sum() for mask, sick in pairs) / sum(mask.sum() for mask, _ in pairs)
    print(f"Share of marked pixels on sick strawberry leaves: {share:.3f}")
    assert share >= LEAST_ON_SICK_LEAVES


def test_confidence_ranks_right_marks_above_wrong_ones(tmp_path):
    """A region is right if most of it is labelled as a lesion."""
    half, right, confidences = DATA / "plantdoc/test", [], []
    for path, record in zip(
        pictures := sorted((half / "images").iterdir()), records(pictures, "--save-masks", tmp_path)
    ):
        labels, count = ndimage.label(read_mask(tmp_path / f"{path.stem}.png"), np.ones((3, 3)))
        truth = read_mask(half / f"masks/{path.stem}.png")
        assert count == len(record["regions"])
        right += list(ndimage.mean(truth, labels, range(1, count + 1)) > 0.5)
        confidences += [region["confidence"] for region in record["regions"]]
    area = roc_auc_score(right, confidences)
    print(f"Confidence of {len(right)} regions: ROC area {area:.3f}")
    assert area >= LEAST_RANKING
