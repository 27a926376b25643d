#!/usr/bin/python3
"""Prints a line of JSON for each frame of a RealSense camera, with positions in metres.

    pipelines/realsense.py ['fruit-segment ! seg-regions ! seg-track']

It needs pyrealsense2. Before agriseg is installed, run it inside `meson devenv -C build`.
"""
import sys
from typing import Any

import gi
import pyrealsense2 as rs

gi.require_versions({"Gst": "1.0"})
from gi.repository import GLib, Gst  # noqa: E402

WIDTH, HEIGHT, RATE = 640, 480, 30


def start_pipeline(analysis: str, lens: Any, depth_scale: float) -> Any:
    def source(name: str, pixels: str) -> str:
        size = f"width={lens.width},height={lens.height},framerate={RATE}/1"
        return (
            f"appsrc name={name} is-live=true format=time max-buffers=2 leaky-type=downstream"
            f" caps=video/x-raw,format={pixels},{size}"
        )

    pipeline = Gst.parse_launch_full(
        f"{source('colour', 'RGB')} ! {analysis} ! seg-depth name=join"
        f" ! seg-export ! fdsink sync=false async=false"
        f" {source('depth', 'GRAY16_LE')} ! join.depth",
        None,
        Gst.ParseFlags.FATAL_ERRORS,
    )
    pipeline.get_by_name("join").set_properties(
        fx=lens.fx, fy=lens.fy, cx=lens.ppx, cy=lens.ppy, depth_scale=depth_scale
    )
    pipeline.set_state(Gst.State.PLAYING)
    pipeline.get_state(Gst.CLOCK_TIME_NONE)
    return pipeline


def check(pipeline: Any, timeout: int) -> None:
    ending = Gst.MessageType.ERROR | Gst.MessageType.EOS
    message = pipeline.get_bus().timed_pop_filtered(timeout, ending)
    if message and message.type == Gst.MessageType.ERROR:
        raise message.parse_error()[0]


def push(pipeline: Any, name: str, frame: Any, time: int) -> None:
    buffer = Gst.Buffer.new_wrapped(bytes(frame.get_data()))
    buffer.pts = time
    pipeline.get_by_name(name).emit("push-buffer", buffer)


def main(analysis: str = "fruit-segment ! seg-regions ! seg-track") -> None:
    Gst.init(None)
    camera, streams = rs.pipeline(), rs.config()
    streams.enable_stream(rs.stream.color, WIDTH, HEIGHT, rs.format.rgb8, RATE)
    streams.enable_stream(rs.stream.depth, rs.format.z16, RATE)
    profile = camera.start(streams)

    # Depth that is aligned to the colour picture has that picture's size and intrinsics.
    align = rs.align(rs.stream.color)
    lens = profile.get_stream(rs.stream.color).as_video_stream_profile().get_intrinsics()
    depth_scale = profile.get_device().first_depth_sensor().get_depth_scale()
    pipeline = start_pipeline(analysis, lens, depth_scale)
    try:
        while True:
            check(pipeline, 0)
            frames = camera.wait_for_frames()
            time = pipeline.get_current_running_time()
            frames = align.process(frames)
            colour, depth = frames.get_color_frame(), frames.get_depth_frame()
            if colour and depth:
                push(pipeline, "depth", depth, time)
                push(pipeline, "colour", colour, time)
    except KeyboardInterrupt:
        for name in "depth", "colour":
            pipeline.get_by_name(name).emit("end-of-stream")
        check(pipeline, 60 * Gst.SECOND)
    finally:
        pipeline.set_state(Gst.State.NULL)
        camera.stop()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except (GLib.Error, RuntimeError) as error:
        sys.exit(getattr(error, "message", str(error)))
