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
