"""The bundled apple model on its test pictures, changed as another camera would change them."""

import numpy as np
import pytest
from drawn import save
from PIL import Image, ImageFilter
from programs import DATA, agriseg, json_lines, needs_data

pytestmark = needs_data


def lit(*gains):
    """Scales linear red, green and blue."""
    curves = np.outer(np.power(gains, 1 / 2.2), np.arange(256)).clip(0, 255).round()
    return lambda picture: picture.point(curves.astype(int).ravel().tolist())


# The frame, the zoom, a change of the picture, and the floor under detection F1.
CAMERAS = {
    "darker": ((640, 640), 1, lit(0.35, 0.35, 0.35), 0.77),
    "brighter": ((640, 640), 1, lit(1.7, 1.7, 1.7), 0.77),
    "warm": ((640, 640), 1, lit(1.3, 1, 0.65), 0.77),
    "cool": ((640, 640), 1, lit(0.7, 1, 1.35), 0.77),
    "soft": ((640, 640), 1, lambda picture: picture.filter(ImageFilter.GaussianBlur(1.2)), 0.77),
    "1080p-far": ((1920, 1080), 0.5625, None, 0.69),
    "1080p": ((1920, 1080), 1, None, 0.71),
    "1080p-near": ((1920, 1080), 3, None, 0.72),
}


def frames(half, size, zoom):
    """Frames tiled with zoomed pictures, with the boxes whose middles are in view."""
    paths = iter(sorted((half / "images").iterdir()))
    side = round(640 * zoom)
    while True:
        frame, boxes = Image.new("RGB", size), []
        for row, column in np.ndindex(-(-size[1] // side), -(-size[0] // side)):
            if (path := next(paths, None)) is None:
                return
            corner = column * side, row * side
            frame.paste(Image.open(path).resize((side, side), Image.BICUBIC), corner)
            table = np.loadtxt(half / f"boxes/{path.stem}.csv", delimiter=",", skiprows=1, ndmin=2)
            boxes += [box[:4] * zoom + corner * 2 for box in table]
        yield frame, [np.minimum(b, size * 2) for b in boxes if all((b[:2] + b[2:]) / 2 < size)]


@pytest.mark.parametrize("camera", CAMERAS)
def test_detection(camera, tmp_path):
    size, zoom, change, floor = CAMERAS[camera]
    half = DATA / "apples-bbch76/test"
    (tmp_path / "boxes").mkdir()
    for i, (frame, boxes) in enumerate(frames(half, size, zoom)):
        save(change(frame) if change else frame, tmp_path / f"images/{i}.jpg", quality=90)
        rows = np.reshape(boxes, (-1, 4))
        np.savetxt(
            tmp_path / f"boxes/{i}.csv", rows, "%.1f", ",", header="x0,y0,x1,y1", comments=""
        )
    labels = "--images", tmp_path / "images", "--boxes", tmp_path / "boxes"
    result = agriseg("eval", "--method=greenapple-rf", *labels, "--json=-")
    print(camera, result.stderr.splitlines()[-1])
    assert json_lines(result.stdout)[0]["centroid_f1"] >= floor
