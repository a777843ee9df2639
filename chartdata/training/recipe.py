"""A training recipe: a YAML file, validated, with unknown keys refused."""

from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from chartdata.errors import UsageError


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format_version: Literal[1] = 1
    network: Literal["router", "plot-area", "series", "donut"]
    model: dict[str, Any] = {}  # changes to the network's configuration
    start: str = "shipped"  # or "imagenet", "random", or a folder of weights
    minutes: PositiveFloat | None = None
    steps: PositiveInt | None = None
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: float = Field(0.02, ge=0)
    frozen: list[str] = []  # names of modules that do not learn
    crop: int = Field(192, gt=0, multiple_of=32)  # series only
    charts: PositiveInt = 2000  # generated when no data folder is given
    vega_share: float = Field(0.1, ge=0, le=1)
    workers: NonNegativeInt = 0
    checkpoint_minutes: PositiveFloat = 3
    seed: int = 0

    @model_validator(mode="after")
    def _has_a_budget(self) -> Self:
        if self.minutes is None and self.steps is None:
            raise ValueError("give a budget: minutes, steps or both")
        return self


def bundled(name: str, network: str) -> Path:
    return Path(str(files("chartdata.configs")), name, f"{network}.yaml")


def load(path: Path, **changes: Any) -> Recipe:
    try:
        settings = yaml.safe_load(path.read_bytes())
        if not isinstance(settings, dict):
            raise UsageError(f"{path} is not a recipe: it should hold `key: value` lines")
        return Recipe.model_validate(settings | changes)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'recipe'}: {fault['msg']}" for fault in error.errors()]
        raise UsageError(f"{path}: {'; '.join(faults)}") from None
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"cannot read the recipe {path}: {error}") from None
