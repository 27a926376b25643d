"""The lesion network beside ONNX Runtime. TORCH_PYTHON names a Python that has it and PyTorch."""
import json
import os
import subprocess
import sys
from pathlib import Path

from measure import BUILD, table

HERE = Path(__file__).resolve().parent
MODEL = HERE.parents[1] / "core/methods/bundled/lesions.model"
SIZES = ["352×192", "288×288"]


def run(data):
    python = os.environ.get("TORCH_PYTHON", sys.executable)
    peer = subprocess.run([python, HERE / "network_peer.py", *SIZES], capture_output=True)
    if peer.returncode:
        print(f"\nONNX Runtime is left out: {peer.stderr.decode().splitlines()[-1]}")
    rows = []
    for size in SIZES:
        command = [BUILD / "tests/benchmarks/time-network", MODEL, *size.split("×"), "planes"]
        ours = json.loads(subprocess.check_output(command))
        theirs = [] if peer.returncode else json.loads(peer.stdout)[size]
        beside = [cell for time in theirs for cell in (time, time / ours["median"])]
        rows.append([size, ours["load"], ours["median"], *beside])
    header = ["Input", "Loading, ms", "Ours, ms", "Float, ms", "Ratio", "8 bits, ms", "Ratio"]
    table("The lesion network on one thread, beside ONNX Runtime", header, rows)
