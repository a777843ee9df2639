"""Teaches the two networks that look at a thumbnail: the router and the plot-area detector."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from chartdata.benetech.scene import Scene
from chartdata.models.efficientdet import PlotAreaDetector
from chartdata.models.pictures import as_batch, thumbnail
from chartdata.models.router import Router
from chartdata.synth.dice import Dice
from chartdata.training.charts import load_chart, recoloured
from chartdata.training.task import Lessons, Task


class Thumbnails(Lessons):
    def picture(self, dice: Dice) -> tuple[np.ndarray, Scene]:
        return load_chart(dice.choice(self.charts))

    def samples(self, dice: Dice) -> Iterator[tuple[np.ndarray, Scene, Tensor, Tensor]]:
        """A thumbnail, its scene, and the scale and shift that take the scene's boxes into it."""
        size = self.config.size
        for _ in range(self.recipe.batch_size):
            pixels, scene = self.picture(dice)
            margin = dice.weighted({0: 5, 0.12: 4, 0.4: 0.7})
            top, bottom, left, right = (round(dice.uniform(0, margin) * pixels.shape[i // 2]) for i in range(4))
            paper = dice.choice([pixels[4, 4].tolist(), pixels[4, 4].tolist(), [255] * 3])
            pixels = cv2.copyMakeBorder(pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=paper)
            scale = size / torch.tensor(pixels.shape[1::-1] * 2)
            yield thumbnail(recoloured(pixels, dice), size), scene, scale, torch.tensor([left, top] * 2) * scale


class TypedThumbnails(Thumbnails):
    def picture(self, dice: Dice) -> tuple[np.ndarray, Scene]:
        """Now and then a figure of several panels, which must not be taken for something else."""
        pixels, scene = super().picture(dice)
        rows, columns = dice.weighted({(1, 1): 60, (1, 2): 1, (2, 1): 1, (2, 2): 1, (1, 3): 0.5, (2, 3): 0.5})
        return np.tile(pixels, (rows, columns, 1)), scene

    def batch(self, dice: Dice) -> tuple[Tensor, Tensor]:
        pictures, scenes, _, _ = zip(*self.samples(dice), strict=True)
        return as_batch(pictures), torch.tensor([self.config.labels.index(scene.chart_type) for scene in scenes])


class RouterTask(Task[Router]):
    kind = Router
    lessons = TypedThumbnails

    def forward(self, batch: tuple[Tensor, Tensor]) -> dict[str, Tensor]:
        return {"type": functional.cross_entropy(self.network(batch[0]).float(), batch[1], label_smoothing=0.01)}


class BoxedThumbnails(Thumbnails):
    def batch(self, dice: Dice) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        pictures, boxes, labels = [], [], []
        for picture, scene, scale, shift in self.samples(dice):
            present = {number: box for number, label in enumerate(self.config.labels) if (box := getattr(scene, label))}
            pictures.append(picture)
            boxes.append(torch.tensor(list(present.values())).reshape(-1, 4) * scale + shift)
            labels.append(torch.tensor(list(present), dtype=torch.long))
        return as_batch(pictures), boxes, labels


class PlotAreaTask(Task[PlotAreaDetector]):
    kind = PlotAreaDetector
    lessons = BoxedThumbnails

    def forward(self, batch: tuple[Tensor, list[Tensor], list[Tensor]]) -> dict[str, Tensor]:
        return self.network.losses(*batch)
