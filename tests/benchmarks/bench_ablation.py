"""What each stage of the default chain is worth, scored by `agriseg eval`."""
import numpy as np
from bench_methods import on_sets, overlaps
from measure import table

SETS = ["coffee", "tomato", "plantdoc", "soybean-rust", "rice"]
COARSE = "lab-gradient ! spectral-residual ! mmgr-watershed ! sffcm"
VARIANTS = {
    "The bare network": [COARSE, "--set=pooled=false", "--set=certainty=0"],
    "and the test of each patch's core": [COARSE, "--set=pooled=false"],
    "and superpixels": [COARSE, "--set=cluster-weight=0"],
    "and clusters": [COARSE],
    "and the SVM: `lesion-segment`": ["lesion-segment"],
    "All but saliency": ["lab-gradient ! mmgr-watershed ! sffcm ! svm-refine"],
    "All but superpixels and clusters": ["lesion-segment", "--set=pooled=false"],
}


def run(data):
    rows = []
    for name, method in VARIANTS.items():
        scores = on_sets(data, SETS, *method)
        rows.append([name, *overlaps(scores), f"{np.mean([s['iou'] for s in scores]):.3f}"])
    table("Mean IoU", ["", *SETS, "Mean"], rows)
