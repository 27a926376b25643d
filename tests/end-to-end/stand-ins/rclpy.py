"""Stands in for ROS 2 and its messages, and prints what is published as JSON lines."""
import json
import sys
from types import SimpleNamespace as Thing


def message(**defaults):
    """Like a real message, it refuses fields that it lacks."""

    def make(**given):
        assert given.keys() <= defaults.keys()
        return Thing(**{name: given.get(name, default()) for name, default in defaults.items()})

    return make


def plain(value):
    return sum(byte > 0 for byte in value) if isinstance(value, bytes) else vars(value)


def create_node(name):
    def create_publisher(kind, topic, depth):
        return Thing(publish=lambda sent: print(json.dumps([topic, sent], default=plain)))

    clock = Thing(now=lambda: Thing(to_msg=Time))
    return Thing(create_publisher=create_publisher, get_clock=lambda: clock)


def init():
    pass


def ok():
    return True


Time = message(sec=int, nanosec=int)
Header = message(stamp=Time, frame_id=str)
Pose2D = message(position=message(x=float, y=float), theta=float)
Pose = message(position=message(x=float, y=float, z=float))
Box = message(center=Pose2D, size_x=float, size_y=float)
Image = message(header=Header, height=int, width=int, encoding=str, step=int, data=bytes)
sys.modules.update(
    {
        "rclpy.utilities": Thing(remove_ros_args=lambda: sys.argv),
        "std_msgs.msg": Thing(Header=Header, String=message(data=str)),
        "sensor_msgs.msg": Thing(Image=Image),
        "vision_msgs.msg": Thing(
            Detection2D=message(header=Header, results=list, bbox=Box, id=str),
            Detection2DArray=message(header=Header, detections=list),
            ObjectHypothesisWithPose=message(
                hypothesis=message(class_id=str, score=float), pose=message(pose=Pose)
            ),
        ),
    }
)
