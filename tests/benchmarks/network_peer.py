"""Times the lesion network in ONNX Runtime on one thread, and prints JSON.

It takes sizes such as 352×192, and needs the recipe's packages and onnxruntime. Speed depends on
neither the weights nor the input, so the network is untrained and the input random."""
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime import quantization

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "training"))
from lesions import build_network  # noqa: E402


class Planes(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.network = build_network()

    def forward(self, picture):
        return self.network(picture)[self.network.outputs["planes"]]


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, feed):
        self.feeds = iter([feed])

    def get_next(self):
        return next(self.feeds, None)


def milliseconds(path, feed):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    times = []
    for _ in range(101):
        start = time.thread_time()
        session.run(None, feed)
        times.append(time.thread_time() - start)
    return 1000 * statistics.median(times)


def time_size(network, size, folder):
    width, height = map(int, size.split("×"))
    picture = torch.randn(1, 3, height, width)
    feed = {"picture": np.asarray(picture)}
    floats, integers = f"{folder}/floats.onnx", f"{folder}/integers.onnx"
    torch.onnx.export(network, picture, floats, input_names=["picture"], dynamo=False)
    quantization.quant_pre_process(floats, floats, skip_symbolic_shape=True)
    quantization.quantize_static(
        floats,
        integers,
        Calibration(feed),
        per_channel=True,
        activation_type=quantization.QuantType.QUInt8,
    )
    return [milliseconds(floats, feed), milliseconds(integers, feed)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        planes = Planes().eval()
        print(json.dumps({size: time_size(planes, size, work) for size in sys.argv[1:]}))
