#!/usr/bin/env python3
"""Makes a bundled network from the public sets. Run it again to resume."""

import argparse
from pathlib import Path

import cv2
import torch

import fruit
import leaf_encoder
import lesions
from patch_features import chosen_pictures, compute_features
from teacher import labelled_examples

BUNDLED = Path(__file__).resolve().parents[2] / "core/methods/bundled"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["lesions", "fruit", "leaf-encoder"])
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--work", type=Path, default=Path("build-training"), help="kept to resume")
    parser.add_argument("--output", type=Path, help="the model file (default: the bundled one)")
    parser.add_argument("--steps", type=int, help="default: as for the bundled one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", default="", help="an orchard set that fruit does not learn")
    options = parser.parse_args()
    if options.without and not options.output:
        parser.error("--without needs --output, so that the bundled network stays")
    if options.network == "leaf-encoder" and not options.output:
        parser.error("leaf-encoder needs --output, since stored models rely on the bundled one")

    # Sums depend on the number of threads, and more of them gain little on layers this small.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(0)

    data, work, seed = options.data, options.work, options.seed
    output = options.output or BUNDLED / f"{options.network}.model"
    pictures = chosen_pictures(data)
    compute_features(work, pictures)
    examples = labelled_examples(work, pictures, seed)
    if options.network == "lesions":
        network = lesions.train(examples, work, options.steps or lesions.STEPS, seed)
        lesions.save(network, examples, output)
    elif options.network == "leaf-encoder":
        leaf_encoder.make(examples, data, output, seed)
    else:
        steps = options.steps or fruit.STEPS
        fruit.save(fruit.train(examples, data, work, steps, seed, options.without), data, output)


if __name__ == "__main__":
    main()
