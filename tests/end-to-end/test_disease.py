"""train-disease, classify and export-libsvm, on leaves that seg-testsrc draws."""
import csv
import os
import re
import shutil

import pytest
from PIL import Image
from programs import SOURCE, agriseg, json_lines, launch, run

SCENES = ["blight", "healthy", "lesions"]
FRAME = "seg-testsrc num-buffers=1 {} ! video/x-raw,format=RGB,width=320,height=240"


def draw(folder, seeds):
    branches = []
    for scene in SCENES:
        (folder / scene).mkdir(parents=True)
        for seed in seeds:
            source = FRAME.format(f"scene={scene} seed={seed}")
            branches.append(f"{source} ! pngenc ! filesink location={folder}/{scene}/{seed}.png")
    launch(" ".join(branches))
    return folder


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    return draw(tmp_path_factory.mktemp("train"), range(10))


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return draw(tmp_path_factory.mktemp("fresh"), range(100, 104))


@pytest.fixture(scope="module")
def model(train, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "new folder" / "drawn.model"
    agriseg("train-disease", train, "-o", path)
    return path


@pytest.fixture
def copy(train, tmp_path):
    return shutil.copytree(train, tmp_path / "copy")


def accuracy(report):
    return float(re.search(r"ccuracy: ([\d.]+)", report)[1])


def matrix(report):
    return [
        list(map(int, row.split())) for row in re.findall(r"(?m)^[ \d]{3}((?: +\d+){4})  ", report)
    ]


def diagnoses(*arguments, **options):
    result = agriseg("classify", "--json", "-", *arguments, **options)
    return [record["disease"] for record in json_lines(result.stdout)]


def labels(*arguments):
    return [disease and disease["label"] for disease in diagnoses(*arguments)]


@pytest.mark.parametrize("search", ["cuckoo", "grid", "bee"])
def test_training_reports_and_the_model_names_new_leaves(train, fresh, tmp_path, search):
    report = agriseg("train-disease", train, "--search", search, "-o", tmp_path / "m").stderr
    assert re.search(r"fold 5 of 5.*Chosen features.*hue.*C = [\d.]+, gamma = [\d.]+", report, re.S)
    assert accuracy(report) >= 0.9 and [sum(row) for row in matrix(report)] == [10, 10, 10]

    result = agriseg("classify", "--model", tmp_path / "m", fresh)
    assert accuracy(result.stderr) == 1
    assert matrix(result.stderr) == [[4, 0, 0, 0], [0, 4, 0, 0], [0, 0, 4, 0]]
    assert re.search(r"healthy/100.png: healthy [01]\.\d\d", result.stdout)


def test_the_published_recipe(train, fresh, tmp_path):
    report = agriseg("train-disease", train, "--preset", "published", "-o", tmp_path / "m").stderr
    assert re.search(r"Chosen features, \d of 19", report)
    assert accuracy(agriseg("classify", "--model", tmp_path / "m", fresh).stderr) >= 0.75


def test_svm_predict_gives_the_same_labels(model, fresh, tmp_path):
    agriseg("export-libsvm", "--model", model, fresh, "-o", tmp_path)
    scaled = run("svm-scale", "-r", "range", "features", cwd=tmp_path).stdout
    (tmp_path / "scaled").write_text(scaled)
    assert "(12/12)" in run("svm-predict", "scaled", "model", "labels", cwd=tmp_path).stdout

    classes, numbers, pictures = (
        (tmp_path / name).read_text().splitlines() for name in ("classes", "labels", "pictures")
    )
    assert [classes[int(n) - 1] for n in numbers] == labels("--model", model, *pictures)


def test_an_export_spares_its_model(model, tmp_path):
    shutil.copy(model, tmp_path / "model")
    agriseg("export-libsvm", "--model", tmp_path / "model", "-o", tmp_path, status=2)
    assert (tmp_path / "model").read_bytes() == model.read_bytes()


def test_repainting_the_backdrop_keeps_the_answer(model, fresh, tmp_path):
    for number, path in enumerate(sorted(fresh.glob("*/100.png"))):
        source = FRAME.format(f"scene={path.parent.name} seed=100 truth=true")
        sink = f"pngenc ! filesink location={tmp_path}/leaf"
        launch(f"{source} ! seg-plane plane=leaf ! videoconvert ! {sink}")
        picture, leaf = Image.open(path), Image.open(tmp_path / "leaf").convert("L")
        for paint in "lavender", "steelblue", "white":
            backdrop = Image.new("RGB", picture.size, paint)
            Image.composite(picture, backdrop, leaf).save(tmp_path / f"{number}-{paint}.png")
    assert labels("--model", model, tmp_path) == [scene for scene in SCENES for _ in range(3)]


def test_a_video_keeps_its_label(model):
    source = "seg-testsrc num-buffers=60 seed=100 noise=4 ! video/x-raw,width=320,height=240"
    line = f"{source} ! lesion-segment ! disease-svm model='\"{model}\"' ! seg-export ! fdsink"
    records = json_lines(launch(line).stdout)
    assert [record["disease"]["label"] for record in records] == ["lesions"] * 60


def test_what_is_no_leaf_is_unknown_to_the_bundled_model(tmp_path):
    sources = [FRAME.format(f"scene={scene}") for scene in ("soil", "apples", "canker")]
    for pattern in "smpte", "snow", "green", "colors", "gamut", "smpte75":
        sources.append(f"videotestsrc num-buffers=1 pattern={pattern} ! video/x-raw,format=RGB")
    launch(
        " ".join(
            f"{s} ! pngenc ! filesink location={tmp_path}/{i}.png" for i, s in enumerate(sources)
        )
    )
    sky = Image.merge(
        "RGB", [Image.linear_gradient("L").point(lambda v, k=k: k + v // 5) for k in (90, 140, 200)]
    )
    sky.save(tmp_path / "sky.png")
    hand = Image.new("RGB", (320, 240), "white")
    hand.paste("#d9a07e", (100, 110, 220, 240))
    for finger in range(4):
        hand.paste("#d9a07e", (100 + 32 * finger, 30, 124 + 32 * finger, 110))
    hand.save(tmp_path / "hand.png")

    found = diagnoses(tmp_path, status=None)
    assert len(found) >= 10 and all(d is None or d["label"] == "unknown" for d in found)


def test_files_as_users_save_them_give_the_same_model(model, copy, tmp_path, german):
    turned = copy / "lesions/9.png"
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(turned).rotate(90, expand=True).save(copy / 'lesions/9, "病斑".TIF', exif=exif)
    turned.unlink()
    Image.open(copy / "healthy/3.png").convert("RGBA").save(copy / "healthy/3.png")
    for litter in ".DS_Store", "blight/Thumbs.db", "blight/._1.png", "__MACOSX/x":
        (copy / litter).parent.mkdir(exist_ok=True)
        (copy / litter).write_bytes(b"\0\1")

    agriseg("train-disease", copy, "-j", 3, "-o", tmp_path / "m", env=german)
    assert (tmp_path / "m").read_bytes() == model.read_bytes()

    assert diagnoses("--model", model, copy, env=german) == diagnoses("--model", model, copy)
    for folder, env in ("a", german), ("b", None):
        agriseg(
            "export-libsvm", "--model", model, copy / "blight", "-o", tmp_path / folder, env=env
        )
    for name in "model", "range", "features":
        assert (tmp_path / "a" / name).read_text() == (tmp_path / "b" / name).read_text()


def test_class_names_stay_text(copy, tmp_path):
    names = ['=1+1, "<b>&', "rust \ufffd", "锈病"]
    for scene, name in zip(SCENES, [names[0], os.fsdecode(b"rust \xff"), names[2]]):
        (copy / scene).rename(copy / name)
    agriseg("train-disease", copy, "-o", tmp_path / "m")
    outputs = "--csv", tmp_path / "t.csv", "--annotated", tmp_path / "drawn"
    assert sorted(set(labels("--model", tmp_path / "m", *outputs, copy))) == names
    with open(tmp_path / "t.csv", encoding="utf-8-sig") as table:
        cells = {row["disease_label"] for row in csv.DictReader(table)}
    assert cells == {"'" + names[0], *names[1:]}


def test_a_class_that_the_model_lacks_has_its_own_row(model, copy):
    (copy / "soil").mkdir()
    launch(f"{FRAME.format('scene=soil')} ! pngenc ! filesink location={copy}/soil/1.png")
    report = agriseg("classify", "--model", model, copy).stderr
    assert matrix(report)[3] == [0, 0, 0, 1] and "soil (not in the model)" in report
    assert "ccuracy" not in agriseg("classify", "--model", model, copy / "soil").stderr


def test_bad_pictures_are_named_and_the_rest_trained_on(copy, tmp_path):
    (copy / "blight/cut.png").write_bytes((copy / "blight/1.png").read_bytes()[:500])
    Image.new("RGB", (200, 200), "steelblue").save(copy / "healthy/bare.png")
    report = agriseg("train-disease", copy, "-o", tmp_path / "m", status=1).stderr
    assert "cut.png" in report and "bare.png: no leaf" in report and "of 30)" in report
    assert (tmp_path / "m").exists()


@pytest.mark.parametrize(
    "remove, words",
    [
        ("blight/*", "blight holds no pictures"),
        ("blight/[2-9].png", '"blight" has too few pictures of a leaf: 2'),
        ("[bh]*", "a folder for each, and found 1"),
    ],
)
def test_unusable_classes_are_refused(copy, tmp_path, remove, words):
    for path in list(copy.glob(remove)):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    (tmp_path / "m").write_text("earlier")
    result = agriseg("train-disease", copy, "-o", tmp_path / "m", "--overwrite", status=1)
    assert words in result.stderr
    assert (tmp_path / "m").read_text() == "earlier"


def test_bad_usage(copy, tmp_path):
    for options in [], ["-o", copy / "blight/1.png"], ["-o", tmp_path / "m", "--search", "ant"]:
        agriseg("train-disease", copy, *options, status=2)
    agriseg("classify", status=2)


def test_a_damaged_model_is_refused(model, fresh, tmp_path):
    (tmp_path / "m").write_bytes(model.read_bytes()[:-100])
    assert "damaged" in agriseg("classify", "--model", tmp_path / "m", fresh, status=1).stderr


def test_a_forest_is_refused(fresh):
    forest = SOURCE / "core/methods/bundled/green-apple.model"
    assert "train-disease" in agriseg("classify", "--model", forest, fresh, status=1).stderr
