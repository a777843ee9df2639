"""Finds a run's examples: your own, generated ones, and those held out for validation."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from chartdata.benetech.annotations import labelled_images
from chartdata.benetech.scene import OURS, Scene
from chartdata.errors import UsageError
from chartdata.synth.dice import Dice
from chartdata.synth.generate import write_folder
from chartdata.training.box_data import BoxRows, BoxTables, from_coco, from_tables
from chartdata.training.examples import Annotated, Example, Mixture
from chartdata.training.recipe import Recipe

log = logging.getLogger(__name__)
Usable = Callable[[Example, Scene], bool]


@dataclass(frozen=True)
class Split:
    training: Mixture
    validation: Sequence[Example]


def box_rows(data: Path | BoxTables | None) -> BoxRows | None:
    """None unless the data is the two tables, a COCO file, or a folder whose only JSON file is one."""
    if not isinstance(data, Path):
        return from_tables(data) if data else None
    folder = data.parent if data.suffix.lower() == ".csv" else data
    if folder != data or (folder / "boxes.csv").exists() or (folder / "images.csv").exists():
        return from_tables(BoxTables(folder / "images.csv", folder / "boxes.csv", folder))
    if data.is_file():
        return from_coco(data)
    files = list(islice(chain(data.glob("[!.]*.json"), data.glob("annotations/[!.]*.json")), 2))
    return from_coco(files[0]) if len(files) == 1 and b'"categories"' in files[0].read_bytes() else None


def annotated(folder: Path) -> list[Example]:
    return [Annotated(*files) for files in labelled_images(folder)]


def _sources(examples: Sequence[Example], usable: Usable) -> dict[str, list[Example]]:
    """Reads every annotation, so that a faulty one is reported before training starts."""
    found: dict[str, list[Example]] = {"real": [], "others": [], OURS: []}
    for example in examples:
        if usable(example, scene := example.scene()):
            found[{OURS: OURS, "generated": "others"}.get(scene.source, "real")].append(example)
    return found


def _generated(recipe: Recipe, out: Path) -> list[Example]:
    """Networks trained into one folder with the same settings share their charts."""
    count = recipe.charts
    kinds = "".join(f"-{kind}{weight:g}" for kind, weight in recipe.kinds.items())
    folder = out / f"charts-{recipe.seed}-{count}-{recipe.vega_share:g}{kinds}"
    if len(list(folder.glob("annotations/*.json"))) < count:
        log.info("generating %d charts in %s", count, folder)
        weights = {str(kind): weight for kind, weight in recipe.kinds.items()}
        for _ in write_folder(folder, count, recipe.seed, recipe.vega_share, max(recipe.workers, 1), weights):
            pass
    return annotated(folder)


def held_out(candidates: Sequence[Example], recipe: Recipe) -> list[Example]:
    """By each picture's name and the seed, so that it does not matter where the folder is or how it is listed."""
    count = min(int(len(candidates) * recipe.validation_share), recipe.validation_most)
    return sorted(candidates, key=lambda example: Dice("split", recipe.seed, example.image.name).random())[:count]


def split(recipe: Recipe, given: Sequence[Example], usable: Usable, out: Path) -> Split:
    """Validation takes real charts where there are any. A folder from `synth` stands in for generating charts."""
    found = _sources(given, usable)
    own = found["real"] + found["others"]
    if given and not own and not found[OURS]:
        raise UsageError(f"none of the {len(given)} pictures in the data has what the {recipe.network} network learns")
    if not found[OURS] and (recipe.generated_share or not own):
        found[OURS] = _sources(_generated(recipe, out), usable)[OURS]
    validation = held_out(found["real"] or own or found[OURS], recipe)
    hidden = {example.image for example in validation}
    own, generated = ([example for example in part if example.image not in hidden] for part in (own, found[OURS]))
    if not own and not generated:
        raise UsageError(f"no generated chart has what the {recipe.network} network learns; see `kinds` and `charts`")
    log.info(
        "learning from %d of your charts and %d generated; validating on %d", len(own), len(generated), len(hidden)
    )
    return Split(Mixture(own, generated, recipe.generated_share), validation)
