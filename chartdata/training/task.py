"""What the loop needs to know about a network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from torch import Tensor, nn

from chartdata.models.store import Network
from chartdata.synth.dice import Dice
from chartdata.training.recipe import Recipe

N = TypeVar("N", bound=Network)


class Lessons:
    """Makes batches. It holds no network, so it can be sent to worker processes."""

    def __init__(self, recipe: Recipe, config: Any, charts: Sequence[tuple[Path, Path]]) -> None:
        self.recipe, self.config, self.charts = recipe, config, charts

    def batch(self, dice: Dice) -> Any:
        raise NotImplementedError

    def __getitem__(self, index: int) -> Any:
        """A batch depends on its number alone, so a resumed run sees what an unbroken one would."""
        return self.batch(Dice("batch", self.recipe.seed, index))


class Task(nn.Module, Generic[N]):
    """Wraps a network so that its forward pass returns named losses."""

    kind: ClassVar[type[Network]]
    lessons: ClassVar[type[Lessons]]

    def __init__(self, network: N) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Any) -> dict[str, Tensor]:
        raise NotImplementedError
