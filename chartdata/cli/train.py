"""chartdata train"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from chartdata.cli import common
from chartdata.errors import UsageError


def train(
    network: Annotated[Literal["router", "plot-area", "series", "donut"], typer.Argument()],
    out: Annotated[Path, typer.Option("-o", "--out", file_okay=False, help="The weights go to OUT/NETWORK.")],
    config: Annotated[str, typer.Option(help="A YAML recipe, or a bundled one: cpu or gpu.")] = "cpu",
    data: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="A folder from `synth`.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="A budget that replaces the recipe's.")] = None,
    minutes: Annotated[float | None, typer.Option(help="A budget that replaces the recipe's.")] = None,
    start: Annotated[str | None, typer.Option(help="shipped, imagenet, random, or a folder of weights.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoint and recipe in OUT.")] = False,
    device: common.Device = "auto",
) -> None:
    """Train one network on generated charts."""
    from chartdata.training import recipe, run

    changes: dict[str, object] = {} if steps is None and minutes is None else {"steps": steps, "minutes": minutes}
    path = recipe.bundled(config, network) if config in ("cpu", "gpu") else Path(config)
    if resume and (out / network / run.RECIPE).exists():
        path = out / network / run.RECIPE
    chosen = recipe.load(path, **changes | ({"start": start} if start else {}))
    if chosen.network != network:
        raise UsageError(f"{path} is a recipe for {chosen.network}, not {network}")
    run.train(chosen, out, data, device, resume)
    common.say(f"wrote {out / network}; use it with --weights {out}")
