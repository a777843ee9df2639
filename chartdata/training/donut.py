"""Teaches Donut on crops as untidy as the detector's."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor

from chartdata.evidence import Text
from chartdata.measure.crops import cut
from chartdata.models.donut import Donut, stack
from chartdata.synth.dice import Dice
from chartdata.synth.labels import axis_scrap
from chartdata.training.charts import load_chart
from chartdata.training.task import Lessons, Task

Batch = list[tuple[Tensor, list[str]]]
CHART_SHARE = 0.12


def untidy(text: Text, dice: Dice) -> Text:
    """The box as a detector or an annotator might draw it."""
    loose = dice.chance(0.2)
    left, right = (text.height * dice.triangular(-0.25, 0.75 if loose else 0.35, 0) for _ in range(2))
    height = text.height * (dice.triangular(1.1, 2.1, 1.25) if loose else dice.uniform(0.85, 1.2))
    x, y = text.point((right - left) / 2 / text.width, dice.gauss(0.02, 0.07) * height / text.height)
    tilt = dice.gauss(0, min(4, 8 * text.height / text.width)) if dice.chance(0.4) else 0
    return replace(text, x=x, y=y, width=max(text.width + left + right, 2), height=height, angle=text.angle + tilt)


class LabelCrops(Lessons):
    def _scene(self, dice: Dice, from_chart: bool) -> tuple[np.ndarray, list[Text]]:
        if not from_chart:
            return axis_scrap(dice)
        pixels, scene = load_chart(dice.choice(self.charts))
        height, width = pixels.shape[:2]
        whole = [t for t in scene.texts if all(-1 < x < width + 1 and -1 < y < height + 1 for x, y in t.corners())]
        legible = [text for text in whole if text.height >= 5 and len(text.text) <= 48]
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), dice.sample(legible, min(len(legible), 10))

    def batch(self, dice: Dice) -> Batch:
        size, known = self.recipe.batch_size, set(self.config.alphabet)
        samples: list[tuple[np.ndarray, str]] = []
        from_charts = round(size * CHART_SHARE / 10) if self.charts else 0
        while len(samples) < size:
            grey, texts = self._scene(dice, from_charts > 0)
            from_charts -= 1
            samples += [(cut(grey, untidy(text, dice)), text.text) for text in texts if set(text.text) <= known]
        samples = sorted(samples[:size], key=lambda sample: sample[0].shape[1])
        # Most labels are short and a few very long: split by width, so that little is spent on padding.
        edges = sorted({round(size * share) for share in (0, 0.3, 0.55, 0.76, 0.92, 1)})
        groups = [samples[start:end] for start, end in pairwise(edges)]
        return [(stack([crop for crop, _ in group]), [text for _, text in group]) for group in groups]


class DonutTask(Task[Donut]):
    kind = Donut
    lessons = LabelCrops

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        donut = self.network
        parts = [donut.surprise(*donut.encode(pixels), donut.tokens(texts).to(donut.device)) for pixels, texts in batch]
        by_ctc, by_decoder = (torch.cat(losses) for losses in zip(*parts, strict=True))
        # Between a mean by label and a mean by character: long titles must not drown out the numbers.
        weights = torch.tensor([(len(text) + 1) ** -0.5 for _, texts in batch for text in texts], device=donut.device)
        return {"ctc": (by_ctc * weights).mean(), "decoder": 0.3 * (by_decoder * weights).mean()}
