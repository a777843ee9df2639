"""From a recipe to trained weights: builds the network, finds or generates the data, and runs the loop."""

import logging
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import timm
import torch
import yaml
from accelerate import PartialState
from pydantic import TypeAdapter, ValidationError

from chartdata.benetech.annotations import labelled_images
from chartdata.errors import UsageError
from chartdata.models import store
from chartdata.models.device import choose_device
from chartdata.synth.generate import write_folder
from chartdata.training import checkpoint
from chartdata.training.donut import DonutTask
from chartdata.training.loop import fit
from chartdata.training.recipe import Recipe
from chartdata.training.series import SeriesTask
from chartdata.training.task import Task
from chartdata.training.whole_picture import PlotAreaTask, RouterTask

log = logging.getLogger(__name__)
RECIPE = "recipe.yaml"
TASKS: dict[str, type[Task[Any]]] = {task.kind.name: task for task in (RouterTask, PlotAreaTask, SeriesTask, DonutTask)}


def _copy_matching(source: torch.nn.Module, target: torch.nn.Module, origin: str) -> None:
    """Copies what fits, so that a run can start from a network with fewer blocks or other heads."""
    wanted = target.state_dict()
    fitting = {name: t for name, t in source.state_dict().items() if name in wanted and wanted[name].shape == t.shape}
    target.load_state_dict(fitting, strict=False)
    log.info("started %d of %d tensors from %s", len(fitting), len(wanted), origin)


def build(recipe: Recipe) -> store.Network:
    kind, earlier = TASKS[recipe.network].kind, None
    if recipe.start not in ("imagenet", "random"):
        folder = store.shipped() if recipe.start == "shipped" else Path(recipe.start)
        earlier = store.read(kind, folder / kind.name if (folder / kind.name).is_dir() else folder)
    if unknown := recipe.model.keys() - {field.name for field in fields(kind.Config)}:
        raise UsageError(f"the {kind.name} network has no setting {', '.join(sorted(unknown))}")
    try:
        config: Any = TypeAdapter(kind.Config).validate_python(
            (asdict(earlier.config) if earlier else {}) | recipe.model
        )
    except ValidationError as error:
        raise UsageError(f"the recipe's model settings are wrong: {error}") from None
    torch.manual_seed(recipe.seed)
    network = kind(config)
    if missing := set(recipe.frozen) - dict(network.named_modules()).keys():
        raise UsageError(f"the {kind.name} network has no module {', '.join(sorted(missing))} to freeze")
    if earlier:
        _copy_matching(earlier, network, recipe.start)
    elif recipe.start == "imagenet":
        if not hasattr(config, "backbone"):
            raise UsageError(f"the {kind.name} network has no ImageNet backbone; use `start: random`")
        _copy_matching(timm.create_model(config.backbone, pretrained=True), network.backbone, config.backbone)  # type: ignore[arg-type]
    return network


def train(recipe: Recipe, out: Path, data: Path | None = None, device: str = "auto", resume: bool = False) -> None:
    """Leaves the weights in `out`/NETWORK, so that `out` can be given to --weights."""
    folder = out / recipe.network
    if resume and not (folder / checkpoint.NAME).exists():
        raise UsageError(f"{folder} has no checkpoint to resume")
    if not resume and (folder / store.WEIGHTS).exists():
        raise UsageError(f"{folder} already holds a network: pass --resume to go on with it, or choose another -o")
    if ":" in device:
        raise UsageError("training takes --device cuda; choose the card with CUDA_VISIBLE_DEVICES")
    network = build(recipe)
    state = PartialState(cpu=choose_device(device).type == "cpu")
    charts = labelled_images(data) if data else None
    with state.main_process_first():
        folder.mkdir(parents=True, exist_ok=True)
        if not resume:
            (folder / RECIPE).write_text(yaml.safe_dump(recipe.model_dump(), sort_keys=False), encoding="utf-8")
        charts = charts or _generated(recipe, out)
    task = TASKS[recipe.network]
    fit(task(network), task.lessons(recipe, network.config, charts), recipe, folder, device)


def _generated(recipe: Recipe, out: Path) -> list[tuple[Path, Path]]:
    """Networks trained into one folder with the same settings share their charts."""
    folder = out / f"charts-{recipe.seed}-{recipe.charts}-{recipe.vega_share:g}"
    if len(list(folder.glob("annotations/*.json"))) < recipe.charts:
        log.info("generating %d charts in %s", recipe.charts, folder)
        for _ in write_folder(folder, recipe.charts, recipe.seed, recipe.vega_share, max(recipe.workers, 1)):
            pass
    return labelled_images(folder)
