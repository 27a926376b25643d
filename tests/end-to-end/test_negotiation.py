"""A pipeline that cannot work gets a message that names the cause."""
import pytest
from programs import json_lines, launch, run


@pytest.mark.parametrize(
    "caps, words",
    [
        ("video/x-bayer,format=bggr", "bayer2rgb"),
        ("video/x-raw,format=I420,width=10002,height=10000", "too large"),
    ],
)
@pytest.mark.parametrize("tail", ["fakesink", "videoconvert ! jpegenc ! fakesink"])
@pytest.mark.parametrize("element", ["leaf-mask", "lesion-segment"])
def test_refusal_names_the_cause(caps, words, tail, element):
    result = launch(f"videotestsrc num-buffers=1 ! {caps} ! {element} ! {tail}", status=None)
    assert result.returncode != 0
    assert words in result.stderr


@pytest.mark.parametrize("between", ["", "queue !", "videoscale !"])
def test_grey_refusal_names_the_cause(between):
    source = "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8"
    assert (
        "needs colour" in launch(f"{source} ! {between} greenapple-rf ! fakesink", status=1).stderr
    )


@pytest.mark.parametrize("unusable", ["video/x-raw,format=GRAY8", "video/x-bayer,format=bggr"])
@pytest.mark.parametrize("chain", ["greenapple-rf", "queue ! lesion-segment ! greenapple-rf"])
def test_source_with_a_choice_gives_what_works(unusable, chain):
    caps = f"{unusable}; video/x-raw,format=YUY2"
    launch(f'videotestsrc num-buffers=1 ! capsfilter caps="{caps}" ! {chain} ! fakesink')


SOURCE = "seg-testsrc num-buffers=2 ! video/x-raw,width=320,height=240"


@pytest.mark.parametrize("move", ["videocrop left=10", "videoflip video-direction=horiz"])
@pytest.mark.parametrize(
    "chain",
    [
        "lesion-segment ! {} ! seg-regions",
        "lesion-segment ! {} ! seg-plane",
        "lesion-segment ! seg-regions ! {} ! seg-export",
        "lab-gradient ! {} ! spectral-residual ! mmgr-watershed",
    ],
)
def test_moved_pixels_are_named_as_the_cause(move, chain):
    message = launch(f"{SOURCE} ! {chain.format(move)} ! fakesink", status=1).stderr
    assert "such as videocrop" in message and ": add " not in message


def test_missing_stage_is_still_named():
    line = f"{SOURCE} ! leaf-mask ! videocrop left=10 ! seg-regions ! fakesink"
    assert "add a segmenter" in launch(line, status=1).stderr


def test_region_of_interest_outside_the_frame():
    line = f"{SOURCE} ! lesion-segment roi-x=400 ! seg-regions ! fakesink"
    result = run("gst-launch-1.0", *line.split())
    assert (result.stdout + result.stderr).count("outside the frame of 320x240") == 1


def test_appsink_raises_no_critical(tmp_path):
    path = tmp_path / "leaf.png"
    launch(f"seg-testsrc num-buffers=1 ! pngenc ! filesink location={path}")
    chain = "decodebin ! lesion-segment ! seg-regions ! tee name=t ! queue ! seg-export ! fdsink"
    result = launch(f"filesrc location={path} ! {chain} t. ! queue ! appsink wait-on-eos=false")
    assert json_lines(result.stdout)[0]["source"] == str(path) and not result.stderr


@pytest.mark.parametrize("before", ["lesion-segment", "leaf-mask"])
def test_fruit_has_no_severity(before):
    result = launch(f"{SOURCE} ! {before} ! greenapple-rf ! seg-regions ! seg-export ! fdsink")
    record = json_lines(result.stdout)[0]
    assert record["severity"] is None and record["leaves"] == []
