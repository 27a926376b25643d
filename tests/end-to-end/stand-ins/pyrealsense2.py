"""Stands in for a RealSense camera that sees a green ball, 80 mm wide, in front of a wall."""
import time
from types import SimpleNamespace as Thing

import numpy as np

stream = Thing(color="color", depth="depth")
format = Thing(rgb8="rgb8", z16="z16")
LENS = Thing(width=640, height=480, fx=600.0, fy=610.0, ppx=300.0, ppy=250.0)
CENTRE, RADIUS, UNIT = np.array([0.1, -0.05, 0.8]), 0.04, 0.00025


def render():
    rows, columns = np.mgrid[: LENS.height, : LENS.width]
    rays = np.dstack([(columns - LENS.ppx) / LENS.fx, (rows - LENS.ppy) / LENS.fy, rows * 0 + 1])
    length, along = (rays**2).sum(2), rays @ CENTRE
    room = along**2 - length * (CENTRE @ CENTRE - RADIUS**2)
    depth = np.where(room > 0, (along - np.sqrt(room.clip(0))) / length, 2)
    colour = np.where((room > 0)[..., None], [60, 180, 50], [110, 80, 60])
    return np.uint8(colour), np.uint16(depth / UNIT)


def frameset(colour, depth):
    return Thing(
        get_color_frame=lambda: Thing(get_data=lambda: colour.data),
        get_depth_frame=lambda: Thing(get_data=lambda: depth.data),
    )


def config():
    return Thing(enable_stream=lambda *arguments: None)


def align(to):
    assert to == stream.color
    pictures = render()
    return Thing(process=lambda frames: frameset(*pictures))


class pipeline:
    left = 8

    def start(self, streams):
        video = Thing(as_video_stream_profile=lambda: Thing(get_intrinsics=lambda: LENS))
        device = Thing(first_depth_sensor=lambda: Thing(get_depth_scale=lambda: UNIT))
        return Thing(get_stream={stream.color: video}.get, get_device=lambda: device)

    def wait_for_frames(self):
        time.sleep(0.1)
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt
        return "not aligned"

    def stop(self):
        pass
