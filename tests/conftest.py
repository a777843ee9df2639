from pathlib import Path

import pytest
from hypothesis import settings

import chartdata

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def extractor():
    """The shipped networks, and no Matcha: tests need no network."""
    return chartdata.Extractor(device="cpu", route="geometry")


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    from chartdata.synth.generate import write_folder

    folder = tmp_path_factory.mktemp("generated")
    list(write_folder(folder, 12, seed=900, vega_share=0, workers=1))
    return folder


@pytest.fixture(scope="session")
def competition(tmp_path_factory):
    """The competition's layout, with its train/ level, a histogram and a chart whose axes are swapped."""
    from competition import write_chart

    root = tmp_path_factory.mktemp("competition")
    write_chart(root / "train", "bars", "vertical_bar", ["Mon", "Tue", "Wed"], [2, 7.5, 4])
    write_chart(root / "train", "histogram", "vertical_bar", ["0", "5", "10", "15"], [3, 9, 1])
    write_chart(root / "train", "turned", "horizontal_bar", [8, 3], ["Oak", "Elm"])
    write_chart(root / "train", "points", "scatter", [1, 4, 6, 9], [2, 8, 3, 6])
    return root
