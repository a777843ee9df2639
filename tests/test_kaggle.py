"""The bundle and the notebooks, with this environment standing in for the one that the wheels would make."""

import importlib.util
import json
import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chartdata.cli import app
from chartdata.models import store
from chartdata.models.folders import shipped
from tiny import published_matcha

KAGGLE = Path(__file__).parent.parent / "kaggle"


@pytest.fixture
def bundle(competition, tmp_path):
    spec = importlib.util.spec_from_file_location("bundle", KAGGLE / "bundle.py")
    spec.loader.exec_module(builder := importlib.util.module_from_spec(spec))
    for name in ("router", "donut"):
        shutil.copytree(shipped() / name, tmp_path / "run" / name)
    (tmp_path / "run" / "router" / "checkpoint.safetensors").touch()
    out = tmp_path / "input" / "datasets"
    builder.gather_models(out / "dataset", [tmp_path / "run"], str(published_matcha(tmp_path / "matcha")))
    builder.describe(out, "someone", "3.0")
    shutil.copytree(competition / "train" / "images", tmp_path / "input" / "benetech" / "test" / "images")
    return out


def test_the_bundle_names_its_owner_and_holds_no_checkpoints(bundle):
    dataset = json.loads((bundle / "dataset" / "dataset-metadata.json").read_text())
    for name in ("inference", "training"):
        kernel = json.loads((bundle / name / "kernel-metadata.json").read_text())
        assert (kernel["dataset_sources"], kernel["enable_internet"]) == ([dataset["id"]], False)
        assert (bundle / name / kernel["code_file"]).exists()
    assert sorted(file.name for file in bundle.glob("dataset/weights/1/router/*")) == [store.CONFIG, store.WEIGHTS]


def test_a_bundle_for_another_python_says_how_to_build_it_again(bundle):
    with pytest.raises(SystemExit, match=f"--python-version 3.{sys.version_info.minor}"):
        runpy.run_path(str(bundle / "dataset" / "install.py"))["install"](bundle / "dataset")


@pytest.mark.skipif(sys.platform != "linux", reason="the notebook makes symbolic links")
def test_the_notebook_submits_what_the_command_does_and_prefers_trained_networks(bundle, tmp_path, monkeypatch):
    (bundle / "dataset" / "install.py").write_text("import sys\ninstall = lambda _: sys.executable")
    trained = shutil.copytree(shipped() / "router", tmp_path / "input" / "kernel" / "trained-weights" / "router")
    (trained / "recipe.yaml").touch()
    monkeypatch.setattr("os.environ", os.environ | {"KAGGLE_INPUT": str(tmp_path / "input")})
    monkeypatch.chdir(tmp_path)
    cells, names = json.loads((bundle / "inference" / "inference.ipynb").read_text())["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec("".join(cell["source"]), names)
    assert names["networks"] == [trained, bundle / "dataset" / "weights" / "1" / "donut"]
    CliRunner().invoke(app, ["submit", "input/benetech", "--out=direct.csv", "--matcha=matcha"], catch_exceptions=False)
    assert Path("submission.csv").read_text() == Path("direct.csv").read_text()
    assert "bars_x,Mon;Tue;Wed,vertical_bar" in Path("submission.csv").read_text()
