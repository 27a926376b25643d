"""Prints the milliseconds that YOLO11n takes at 640×384 in ONNX Runtime, on one thread.

It needs ultralytics and onnxruntime. Speed depends on neither the weights nor the input, so the
network is untrained. Scaling the frame and suppressing boxes are not counted."""

import contextlib
import tempfile

import numpy as np
from network_peer import milliseconds
from ultralytics import YOLO

with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
    path = YOLO("yolo11n.yaml").export(format="onnx", imgsz=(384, 640), simplify=False)
    print(milliseconds(path, {"images": np.zeros((1, 3, 384, 640), np.float32)}))
