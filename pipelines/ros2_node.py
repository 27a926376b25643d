#!/usr/bin/python3
"""A ROS 2 node that publishes each frame's mask, detections and record under one stamp.

    pipelines/ros2_node.py ['v4l2src ! decodebin ! fruit-segment ! seg-regions ! seg-track']

It needs rclpy and vision_msgs 4 (Humble or later). Before agriseg is installed, run it inside
`meson devenv -C build`.
"""
import json
import sys
from datetime import datetime
from typing import Any

import numpy as np
import rclpy
from appsink import GLib, Gst, GstAgriseg, frames, read_plane  # type: ignore[attr-defined]
from rclpy.utilities import remove_ros_args
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

CAMERA = "v4l2src ! decodebin ! queue leaky=downstream max-size-buffers=1"


def make_header(node: Any, record: dict[str, Any]) -> Any:
    """Stamped with the time of capture, or the present if the source has none."""
    header = Header(stamp=node.get_clock().now().to_msg(), frame_id="camera")
    if record["time"]:
        taken = datetime.fromisoformat(record["time"].replace("Z", "+00:00"))
        header.stamp.sec, header.stamp.nanosec = int(taken.timestamp()), taken.microsecond * 1000
    return header


def make_mask(header: Any, buffer: Any, record: dict[str, Any]) -> Any:
    """A plane covers the analysed area at any size; the message covers the frame."""
    mask = np.zeros((record["height"], record["width"]), np.uint8)
    _, x, y, width, height = GstAgriseg.buffer_get_agriseg_area(buffer)
    if width:
        plane = read_plane(buffer, "mask")
        rows = (2 * np.arange(height) + 1) * plane.shape[0] // (2 * height)
        columns = (2 * np.arange(width) + 1) * plane.shape[1] // (2 * width)
        mask[y:, x:][:height, :width] = plane[rows][:, columns]
    height, width = mask.shape
    size = {"height": height, "width": width, "step": width}
    return Image(header=header, encoding="mono8", data=mask.tobytes(), **size)


def make_detection(header: Any, region: dict[str, Any]) -> Any:
    detection = Detection2D(header=header, id=str(region["track"] or ""))
    x, y, width, height = map(float, region["box"])
    box, result = detection.bbox, ObjectHypothesisWithPose()
    box.center.position.x, box.center.position.y = x + width / 2, y + height / 2
    box.size_x, box.size_y = width, height
    result.hypothesis.class_id = region["class"]
    result.hypothesis.score = 1.0 if region["confidence"] is None else float(region["confidence"])
    if region["position"]:
        place = result.pose.pose.position
        place.x, place.y, place.z = map(float, region["position"])
    detection.results = [result]
    return detection


def main(analysis: str = f"{CAMERA} ! lesion-segment ! seg-regions") -> None:
    Gst.init(None)
    node = rclpy.create_node("agriseg")
    masks = node.create_publisher(Image, "agriseg/mask", 10)
    detections = node.create_publisher(Detection2DArray, "agriseg/detections", 10)
    records = node.create_publisher(String, "agriseg/record", 10)
    for buffer in frames(analysis):
        record = json.loads(GstAgriseg.buffer_get_agriseg_json(buffer))
        header = make_header(node, record)
        record["stamp"] = {"sec": header.stamp.sec, "nanosec": header.stamp.nanosec}
        found = [make_detection(header, region) for region in record["regions"]]
        if not rclpy.ok():
            break
        masks.publish(make_mask(header, buffer, record))
        detections.publish(Detection2DArray(header=header, detections=found))
        records.publish(String(data=json.dumps(record)))


if __name__ == "__main__":
    rclpy.init()
    try:
        main(*remove_ros_args()[1:2])
    except GLib.Error as error:
        sys.exit(error.message)
    except KeyboardInterrupt:
        pass
