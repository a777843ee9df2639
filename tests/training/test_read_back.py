"""Tiny models overfit a few charts, are saved, and read them back through the public pipeline."""

import json

import pytest
from rapidfuzz import fuzz
from safetensors.torch import load_file

import chartdata
from chartdata.training.run import follow
from competition import write_chart
from tiny import MARKERS, published_donut, published_matcha, tiny

CHARTS = {"few": (["Red", "Sun"], [2, 7.5]), "more": (["Oak", "Elm", "Ash"], [9, 4.5, 1])}


@pytest.fixture(scope="module")
def charts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charts")
    for colour, (name, table) in zip(("C0", "C3"), CHARTS.items(), strict=True):
        write_chart(folder, name, "vertical_bar", *table, colour=colour)
    return folder


def read(charts, **options):
    return list(chartdata.Extractor(device="cpu", **options).extract_many(sorted(charts.glob("images/*"))))


def matcha_recipe(charts, start, **changes):
    return tiny("matcha", data=charts, start=str(start), optimiser="adamw", precision="fp32", **changes)


@pytest.fixture(scope="module")
def own_matcha(charts, tmp_path_factory):
    base, out = published_matcha(tmp_path_factory.mktemp("base")), tmp_path_factory.mktemp("run")
    settings = {"model": {"prompt": "", "layout": "rows"}, "gradient_checkpointing": True, "accumulate": 2}
    return follow(matcha_recipe(charts, base, steps=120, batch_size=2, **settings), out, device="cpu")


@pytest.mark.parametrize("by", ["matcha", "weights"])
def test_matcha_reads_its_charts_back_in_its_own_format(charts, own_matcha, by):
    found = read(charts, route="matcha", **{by: own_matcha if by == "matcha" else own_matcha.parent})
    assert found[0].evidence.decoded.text == "Red | 2.0 <0x0A> Sun | 7.5"
    for chart, (labels, values) in zip(found, CHARTS.values(), strict=True):
        assert [(mark.x, mark.y, mark.origin) for mark in chart.marks] == [
            (label, value, "model") for label, value in zip(labels, values, strict=True)
        ]


def test_an_adapter_changes_what_its_base_reads_and_can_be_trained_on(own_matcha, tmp_path):
    image, _ = write_chart(tmp_path / "new", "few", "vertical_bar", ["Red", "Sun"], [4, 9])
    recipe = matcha_recipe(tmp_path / "new", own_matcha, lora={"rank": 4}, steps=60, batch_size=1, learning_rate=5e-3)
    adapter = follow(recipe, tmp_path / "first", device="cpu")
    assert all("lora_" in name for name in load_file(adapter / "adapter_model.safetensors"))
    again = follow(matcha_recipe(tmp_path / "new", adapter, lora={}, steps=1), tmp_path / "second", device="cpu")
    assert json.loads((again / "chartdata.json").read_text())["config"]["base"] == str(own_matcha)
    merged = follow(matcha_recipe(tmp_path / "new", adapter, steps=1), tmp_path / "third", device="cpu")
    assert (merged / "model.safetensors").exists()
    for folder, values in ((own_matcha, [2, 7.5]), (adapter, [4, 9]), (again, [4, 9]), (merged, [4, 9])):
        assert [mark.y for mark in chartdata.extract(image, route="matcha", matcha=folder).marks] == values


@pytest.mark.parametrize("kind", ["compact", "published"])
def test_donut_reads_its_charts_back(charts, kind, tmp_path):
    start = {"start": str(published_donut(tmp_path / "base")), "model": {"zoom": 1}} if kind == "published" else {}
    recipe = tiny("donut", data=charts, steps=800, batch_size=12, learning_rate=4e-3, precision="fp32", **start)
    follow(recipe, tmp_path, device="cpu")
    marks = [mark for chart in read(charts, route="geometry", weights=tmp_path) for mark in chart.marks]
    labels, values = (first + second for first, second in zip(*CHARTS.values(), strict=True))
    assert [mark.y for mark in marks] == pytest.approx(values, abs=0.1)
    # The detector's boxes are not the annotated ones, and so small a model may lose a letter by that.
    assert fuzz.ratio(" ".join(mark.x for mark in marks), " ".join(labels)) > 85


def test_a_box_head_finds_the_points_and_fuses_with_a_copy_of_itself(tmp_path):
    x, y = [1, 4, 6, 9], [2, 8, 3, 6]
    image, _ = write_chart(tmp_path / "data", "points", "scatter", x, y)
    recipe = tiny(
        "series", head="boxes", model=MARKERS, data=tmp_path / "data", steps=150, batch_size=2, learning_rate=1e-2
    )
    folder = follow(recipe, tmp_path / "a", device="cpu")
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "series").symlink_to(folder)
    for weights in (tmp_path / "a", [tmp_path / "a", tmp_path / "b"]):
        chart = chartdata.extract(image, weights=weights, route="geometry")
        assert [mark.x for mark in chart.marks] + [mark.y for mark in chart.marks] == pytest.approx(x + y, abs=0.15)
    assert chart.weights["markers"].count("+") == 1
    found = chartdata.detect([image], weights=weights)
    assert (list(found.columns[:4]), found["name"].tolist()) == (["file", "labels", "name", "score"], ["marker"] * 4)
