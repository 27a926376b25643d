"""seg-depth's error and cost on ray-traced apples, beside the median depth of the box's ellipse."""
import numpy as np
import rgbd
from measure import table, time_peer
from pans import feed_boxes

WIDTH, HEIGHT, FOCAL_LENGTH, APPLES = 640, 480, 600, 100
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH]
RAYS = np.dstack([COLUMNS - (WIDTH - 1) / 2, ROWS - (HEIGHT - 1) / 2, ROWS * 0 + FOCAL_LENGTH])
RAYS /= FOCAL_LENGTH


def apple(random, leaf_share):
    """Depth in mm, with 3 mm of noise and a fifth in holes; the box; the true z and diameter."""
    radius, z = random.uniform(0.025, 0.045), random.uniform(0.6, 1.2)
    centre = np.array([random.uniform(-0.4, 0.4), random.uniform(-0.28, 0.28), 1]) * z
    length, along = (RAYS**2).sum(2), RAYS @ centre
    room = along**2 - length * (centre @ centre - radius**2)
    hit = room > 0
    depth = np.where(hit, (along - np.sqrt(room.clip(0))) / length, z + 0.5)

    angle = random.uniform(0, 2 * np.pi)
    across = COLUMNS * np.cos(angle) + ROWS * np.sin(angle)
    depth[across < np.quantile(across[hit], leaf_share)] = 0.4
    depth += random.normal(0, 0.003, depth.shape)
    depth[np.kron(random.random((HEIGHT // 4, WIDTH // 4)) < 0.2, np.ones((4, 4))) > 0] = 0

    xs, ys = COLUMNS[hit], ROWS[hit]
    box = [xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1]
    front = z * (1 - radius / np.linalg.norm(centre))
    return (np.uint16((depth * 1000).round()), [box]), (front, 2 * radius)


def peer(frame):
    depth, [(x, y, width, height)] = frame
    patch = depth[y:, x:][:height, :width]
    v, u = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]  # noqa: E203
    z = np.median(patch[(u**2 + v**2 < 1) & (patch > 0)]) / 1000
    return z, max(width, height) * z / FOCAL_LENGTH


def run(data):
    random, rows = np.random.default_rng(0), []
    for leaf_share in 0, 0.3, 0.6:
        frames, truth = zip(*(apple(random, leaf_share) for _ in range(APPLES)))
        results = feed_boxes(frames, FOCAL_LENGTH)
        estimates = [found[0, 3:] for _, _, found in results], list(map(peer, frames))
        errors = [np.quantile(abs(np.subtract(e, truth)), 0.95, 0) * 1000 for e in estimates]
        costs = np.median([cpu for cpu, _, _ in results]), time_peer(peer, frames)
        rows.append([f"{leaf_share:.0%}", *errors[0], costs[0], *errors[1], costs[1]])
    table(
        f"The error that 95% of {APPLES} apples stay within, and the cost of one",
        ["Behind a leaf", "Distance, mm", "Diameter, mm", "ms"]
        + ["Peer: distance, mm", "diameter, mm", "ms"],
        rows,
    )
    share, error, bias = rgbd.score(data / "apples-rgbd")
    table(
        "fruit-segment's apples in a real depth camera's frames",
        ["With a diameter, %", "Mean error, mm", "Bias, mm"],
        [[100 * share, error, bias]],
    )
