"""Counts on pans over real orchard pictures, and diameters from a real depth camera."""
import sys

import pytest
from programs import DATA, SOURCE, needs_data

sys.path.append(str(SOURCE / "tests/benchmarks"))
import pans  # noqa: E402
import rgbd  # noqa: E402


@needs_data
@pytest.mark.parametrize("path", [pans.steady(20), pans.wayward], ids=["steady", "wayward"])
def test_count_is_within_five_percent(path):
    for pan in pans.pans(DATA / "apples-bbch76/test", path):
        assert pans.track(pan)[0] == pytest.approx(pan.truth, rel=0.05)


@needs_data
def test_fast_pan_with_the_detectors_own_finds():
    counted, apples = pans.found_and_true(DATA / "apples-bbch76/test", 120, rows=3)
    assert counted == pytest.approx(apples, rel=0.1)


@needs_data
def test_real_diameters():
    share, error, _ = rgbd.score(DATA / "apples-rgbd")
    assert share >= 0.85 and error <= 5.7
