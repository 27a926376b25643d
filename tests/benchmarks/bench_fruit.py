"""fruit-segment beside YOLO11n. TORCH_PYTHON names a Python with ultralytics and ONNX Runtime."""

import os
import subprocess
import sys
from pathlib import Path

from measure import FULL_HD, pictures, table, time_chain

PEER_SIZE = (640, 384)


def time_yolo():
    python = os.environ.get("TORCH_PYTHON", sys.executable)
    peer = subprocess.run([python, Path(__file__).with_name("fruit_peer.py")], capture_output=True)
    if peer.returncode:
        print(f"\nYOLO11n is left out: {peer.stderr.decode().splitlines()[-1]}")
    return None if peer.returncode else float(peer.stdout.split()[-1])


def run(data):
    rows = []
    for size in PEER_SIZE, (1280, 720), FULL_HD:
        frames = pictures(data / "apples-bbch76/test/images", size, 12)
        ours = time_chain("fruit-segment", frames).cpu
        theirs = time_yolo() if size == PEER_SIZE else None
        rows.append([f"{size[0]}×{size[1]}", ours, theirs, theirs and theirs / ours])
    table(
        "A frame of I420, one thread",
        ["Frame", "`fruit-segment`, ms", "YOLO11n, ms", "Ratio"],
        rows,
    )
