#!/usr/bin/python3
"""Reads masks as NumPy arrays, and regions as dictionaries, from an appsink.

    pipelines/appsink.py 'filesrc location=row.mp4 ! decodebin ! lesion-segment'

Before agriseg is installed, run it inside `meson devenv -C build`.
"""
import json
import sys
from collections.abc import Iterator
from typing import Any

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstAgriseg": "1.0", "GstApp": "1.0"})
from gi.repository import GLib, Gst, GstAgriseg, GstApp  # noqa: E402


def read_plane(buffer: Gst.Buffer, name: str) -> NDArray[Any]:
    samples, width, height, stride, dtype = GstAgriseg.buffer_get_agriseg_plane(buffer, name)
    if samples is None:
        raise KeyError(f"the frame has no {name} plane")
    strides = (stride, np.dtype(dtype).itemsize)
    return np.ndarray((height, width), dtype, samples.get_data(), strides=strides)


def frames(analysis: str) -> Iterator[Gst.Buffer]:
    pipeline = Gst.parse_launch_full(
        f"{analysis} ! appsink name=sink sync=false max-buffers=2",
        None,
        Gst.ParseFlags.FATAL_ERRORS,
    )
    sink: GstApp.AppSink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        ended = False
        while not ended:
            if sample := sink.try_pull_sample(Gst.SECOND):
                yield sample.get_buffer()
            ended = sink.is_eos()
            if failure := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                raise failure.parse_error()[0]
    finally:
        pipeline.set_state(Gst.State.NULL)


def main(segmenter: str = "seg-testsrc num-buffers=10 ! lesion-segment") -> None:
    Gst.init(None)
    for buffer in frames(f"{segmenter} ! seg-regions post-messages=false"):
        record = json.loads(GstAgriseg.buffer_get_agriseg_json(buffer))
        pixels = np.count_nonzero(read_plane(buffer, "mask"))
        print(f"frame {record['frame']}: {pixels} pixels in {record['region_count']} regions")
        for region in record["regions"]:
            x, y, _, _ = region["box"]
            print(f"  {region['class']} at {x},{y}: {region['area']:.0f} pixels")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except GLib.Error as error:
        sys.exit(error.message)
