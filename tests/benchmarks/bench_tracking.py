"""seg-track's count beside a SORT-like peer's, and its cost beside the segmenter's."""
import cv2
import numpy as np
import pans
import sort_peer
from measure import FULL_HD, VGA, pictures, table, time_chain

PATHS = [
    ("8 pixels a frame", pans.steady(8), 0),
    ("40 pixels a frame", pans.steady(40), 0),
    ("Stops, shakes and backs up", pans.wayward, 0),
    ("The same, with box sides off by 8%", pans.wayward, 0.08),
]


def counts(folder):
    for name, path, jitter in PATHS:
        totals = np.zeros(5, int)
        for pan in pans.pans(folder, path, jitter):
            (ours, our_ids), (theirs, their_ids) = pans.track(pan), sort_peer.track(pan)
            changes = [pans.id_changes(pan, ids) for ids in (our_ids, their_ids)]
            totals += [pan.truth, ours, changes[0], theirs, changes[1]]
        yield [name, *totals.tolist()]


def costs(folder):
    for size in VGA, FULL_HD:
        world = cv2.hconcat(pictures(folder / "images", (size[1], size[1]), 4))
        frames = [world[:, x:][:, : size[0]].copy() for x in range(0, size[0] // 4, size[0] // 48)]
        there_and_back = frames + frames[::-1]
        stages = time_chain("greenapple-rf ! seg-regions ! seg-track", there_and_back).stages
        ours, segmenter = stages["seg-track"], stages["greenapple-rf"]
        yield ["{}×{}".format(*size), ours, segmenter, 100 * ours / segmenter]


def run(data):
    folder = data / "apples-bbch76/test"
    table(
        "Pans over orchard pictures, with a tenth of the true boxes dropped",
        ["Pan", "Apples", "Counted", "Id changes", "Peer counted", "Peer's id changes"],
        counts(folder),
    )
    table(
        "Pans along three rows, with fruit-segment's own finds",
        ["Pixels a frame", "Counted", "Apples"],
        ([speed, *pans.found_and_true(folder, speed, rows=3)] for speed in (20, 60, 120)),
    )
    table(
        "Cost on I420, one thread",
        ["Frame", "`seg-track`, ms", "`greenapple-rf`, ms", "Share, %"],
        costs(folder),
    )
