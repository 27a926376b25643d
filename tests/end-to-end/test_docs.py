"""The commands that the README and the manual show work, and their links lead somewhere."""
import re
import shutil

import drawn
import numpy as np
import pytest
from programs import BUILD, SOURCE, run

README = SOURCE / "README.md"
PAGES = [README, SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)

RUN_HERE = ("agriseg ", "gst-launch-1.0 ", "svm-")
STAND_INS = {
    "v4l2src": "filesrc location=row.mp4",
    "autovideosink": "fakesink num-buffers=3",
    "COLOUR_SOURCE": "seg-testsrc scene=apples num-buffers=3",
    "DEPTH_SOURCE": "videotestsrc num-buffers=3",
    r"^agriseg train .*": r"\g<0> --effort 1",
}
# These need a network, root or a build of their own. Each is run by the file beside it.
RUN_ELSEWHERE = {
    "pipelines/demo": "tests/end-to-end/test_demo.py",
    "tests/run": ".ci/run",
    "appsink.py": "tests/end-to-end/test_results.py",
    "pipelines/season": "tests/end-to-end/test_segment_video.py",
    "mqtt": "tests/end-to-end/test_recipes.py",
    "five-stages": "tests/end-to-end/test_recipes.py",
    "micromamba create": ".ci/onnx",
    "meson setup": ".ci/packaging",
    "meson install": ".ci/packaging",
    "dpkg-buildpackage": ".ci/packaging",
}
# These only prepare the user's shell or system.
NOT_RUN = ("export ", "meson devenv -C build ", "sudo apt-get ")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text())


def commands(page):
    blocks = [text for language, text in FENCED.findall(page.read_text()) if language == "sh"]
    blocks += re.findall(r"\n\n((?: {4}.*\n)+)", prose(page))
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line.strip() for line in lines if line.strip()]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Every file and folder that the pages name as an input, drawn."""
    top = tmp_path_factory.mktemp("inputs")
    apples = top / "DATA/apples-bbch76/train"
    export = top / "leaf-spots.v2i.yolov8"
    (export / "train/labels").mkdir(parents=True)
    (export / "data.yaml").write_text("train: ../train/images\nnc: 1\nnames: ['lesion']\n")
    for folder in top / "docs", top / "core/methods/bundled", apples / "boxes":
        folder.mkdir(parents=True)
    boxes, size = "filename,x0,y0,x1,y1\n", (160, 120)
    for n in range(5):
        x, y, radius = 50 + 12 * n, 50 + 4 * n, 9 + n
        spots, box = [(x, y, radius)], f"{x - radius},{y - radius},{x + radius},{y + radius}\n"
        for folder in "photos", "leaves", "field", "orchard", apples / "images", "millet/blast":
            drawn.save(drawn.leaf(spots, size), top / folder / f"{n}.jpg")
        drawn.save(drawn.leaf([], (160 + 4 * n, 120)), top / f"millet/healthy/{n}.jpg")
        drawn.save(drawn.discs(spots, size).astype(np.uint8) * 255, top / f"masks/{n}.png")
        (apples / f"boxes/{n}.csv").write_text("x0,y0,x1,y1\n" + box)
        boxes += f"{n}.jpg,{box}"
        drawn.save(drawn.leaf(spots, size), export / f"train/images/{n}.jpg")
        turns = np.linspace(0, 6, 12)
        outline = (np.column_stack([np.cos(turns), np.sin(turns)]) * radius + (x, y)) / size
        (export / f"train/labels/{n}.txt").write_text(f"0 {' '.join(map(str, outline.ravel()))}\n")
        drawn.save(drawn.leaf(spots, size), top / f"trial/plot{n % 2 + 1}/{n}.jpg")
    (top / "plan.csv").write_text("plot,treatment\nplot1,control\nplot2,sprayed\n")
    (top / "orchard.csv").write_text(boxes)
    for copy in "millet-test", "DATA/classes-citrus/train":
        shutil.copytree(top / "millet", top / copy)
    drawn.save(drawn.leaf(), top / "leaf.jpg")
    drawn.video(top / "row.mp4", 4, encoding="x264enc speed-preset=ultrafast ! mp4mux")
    return top


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) and p.name != "elements.md"], ids=lambda p: p.name
)
def test_commands(page, inputs, tmp_path):
    """The examples in elements.md come from the plugin, and test_examples.py runs them."""
    folder = shutil.copytree(inputs, tmp_path / "work")
    (folder / "build").symlink_to(BUILD)
    (set_up,) = [line for line in commands(README) if line.startswith("export ")]

    for line in commands(page):
        if line.startswith(RUN_HERE):
            for shown, stand_in in STAND_INS.items():
                line = re.sub(shown, stand_in, line)
            script = f"{set_up}; {line}"
            assert "WARNING" not in run("bash", "-c", script, cwd=folder).stderr, line
        elif name := next((name for name in RUN_ELSEWHERE if name in line), None):
            assert name in (SOURCE / RUN_ELSEWHERE[name]).read_text(), line
        else:
            assert line.startswith(NOT_RUN), f"No test runs this: {line}"


@each_page
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_scripts_and_benchmarks_named_in_the_text_exist(page):
    for path in re.findall(r"`((?:\.ci|core|docs|pipelines|tests)/[\w./-]*)[` ]", prose(page)):
        assert (SOURCE / path).exists(), path
    for name in " ".join(re.findall(r"`tests/benchmarks/run DATA([^`]*)`", prose(page))).split():
        assert (SOURCE / f"tests/benchmarks/bench_{name}.py").exists(), name


def test_the_readme_lists_every_page():
    for page in SOURCE.glob("docs/*.md"):
        assert f"(docs/{page.name})" in README.read_text().split("## Manual")[1]
