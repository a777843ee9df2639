from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from chartdata import UsageError
from chartdata.models import store
from chartdata.synth.dice import Dice
from chartdata.training import recipe as recipes
from chartdata.training.donut import DonutTask, LabelCrops
from chartdata.training.loop import fit
from chartdata.training.optimiser import orthogonalised
from chartdata.training.recipe import Recipe
from chartdata.training.run import TASKS, build, train

TINY = {
    "router": {"backbone": "mobilenetv3_small_050", "size": 64},
    "plot-area": {"backbone": "mobilenetv3_small_050", "size": 128, "channels": 8, "cells": 1},
    "series": {"backbone_args": {"layers": [1, 1, 1, 1], "channels": [8, 8, 8, 8]}, "channels": 8},
    "donut": {"stem": [8, 16, 16], "width": 48, "encoder_layers": 1},
}


def tiny(network, **changes):
    settings = {
        "model": TINY[network],
        "start": "random",
        "steps": 4,
        "batch_size": 4,
        "learning_rate": 3e-3,
        "crop": 64,
    }
    return Recipe(network=network, **settings | changes)


@pytest.mark.parametrize("network", TASKS)
def test_training_changes_the_weights_and_writes_them_loadably(network, generated, tmp_path):
    train(tiny(network), tmp_path, generated, "cpu")
    before, after = build(tiny(network)), store.read(TASKS[network].kind, tmp_path / network)
    moved = [(a - b).abs().max() for a, b in zip(before.parameters(), after.parameters(), strict=True)]
    assert 1e-3 < max(moved) < 1


def test_donut_learns_to_read(tmp_path):
    recipe = tiny("donut", steps=150, learning_rate=1e-2)
    donut = build(recipe)
    batch = LabelCrops(recipe, donut.config, []).batch(Dice(3))[:1]

    class Repeated:
        def __getitem__(self, _):
            return batch

    fit(DonutTask(donut), Repeated(), recipe, tmp_path, "cpu")
    pixels, texts = batch[0]
    assert [text for text, _ in donut.eval().read(list(pixels[:, 0].numpy()))] == texts


def test_a_resumed_run_ends_where_an_unbroken_one_does(generated, tmp_path, monkeypatch):
    recipe = tiny("series", steps=6, checkpoint_minutes=1e-9)
    train(recipe, tmp_path / "whole", generated, "cpu")
    lessons = TASKS["series"].lessons
    make = lessons.__getitem__

    def interrupted(self, index):
        if index == 3:
            raise KeyboardInterrupt
        return make(self, index)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lessons, "__getitem__", interrupted)
        train(recipe, tmp_path / "broken", generated, "cpu")
    train(recipe, tmp_path / "broken", generated, "cpu", resume=True)
    whole, broken = (load_file(tmp_path / name / "series" / store.WEIGHTS) for name in ("whole", "broken"))
    assert all(torch.equal(whole[name], broken[name]) for name in whole)


def test_a_time_budget_ends_the_run_and_charts_are_generated_when_none_are_given(tmp_path):
    train(tiny("router", steps=None, minutes=0.005, charts=3, vega_share=0), tmp_path, device="cpu")
    assert len(list(tmp_path.glob("charts-*/images/*.png"))) == 3
    assert (tmp_path / "router" / store.WEIGHTS).exists()


def test_earlier_weights_are_not_overwritten(generated, tmp_path):
    train(tiny("router", steps=1), tmp_path, generated, "cpu")
    with pytest.raises(UsageError, match="--resume"):
        train(tiny("router", steps=1), tmp_path, generated, "cpu")


def test_a_deeper_network_starts_out_as_the_shipped_one():
    shipped = build(tiny("series", model={}, start="shipped")).eval()
    deeper = build(tiny("series", model={"backbone_args": {"layers": [2, 2, 2, 2]}}, start="shipped")).eval()
    pixels = torch.randn(1, 3, 64, 64, generator=torch.Generator().manual_seed(0))
    assert torch.allclose(shipped(pixels)[0], deeper(pixels)[0], atol=1e-4)


@pytest.mark.parametrize("name", ["cpu", "gpu"])
@pytest.mark.parametrize("network", TASKS)
def test_bundled_recipes_build_networks_within_the_size_limit(name, network, tmp_path):
    store.write(build(recipes.load(recipes.bundled(name, network))), tmp_path)
    assert (tmp_path / store.WEIGHTS).stat().st_size < 8e6  # a quarter of the 32 MB for all


@pytest.mark.parametrize(
    ("lines", "cause"),
    [("steps: 1\nepochs: 3", "epochs: Extra"), ("", "budget"), ("steps: 1\nformat_version: 2", "format_version")],
)
def test_a_wrong_recipe_is_refused_by_key(tmp_path, lines, cause):
    path = Path(tmp_path, "recipe.yaml")
    path.write_text(f"network: router\nbatch_size: 2\nlearning_rate: 1e-3\n{lines}")
    with pytest.raises(UsageError, match=cause):
        recipes.load(path)


def test_muons_update_has_even_singular_values():
    matrix = torch.randn(40, 12, generator=torch.Generator().manual_seed(0)) * torch.logspace(0, -1.5, 12)
    values = torch.linalg.svdvals(orthogonalised(matrix))
    assert 0.6 < values.min() <= values.max() < 1.25
