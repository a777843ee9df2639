"""Generated charts as training reads them."""

from pathlib import Path

import cv2
import numpy as np

from chartdata.benetech.annotations import read_scene
from chartdata.benetech.scene import Scene
from chartdata.errors import UsageError
from chartdata.synth.dice import Dice


def load_chart(files: tuple[Path, Path]) -> tuple[np.ndarray, Scene]:
    image, annotation = files
    pixels = cv2.imdecode(np.fromfile(image, np.uint8), cv2.IMREAD_COLOR_RGB)
    if pixels is None:
        raise UsageError(f"{image} is not a picture")
    return pixels, read_scene(annotation)


def recoloured(pixels: np.ndarray, dice: Dice) -> np.ndarray:
    """Other hues, and now and then dark mode or faded ink, so that a chart seen twice is not the same."""
    pixels = cv2.transform(pixels, np.eye(3)[dice.sample(range(3), 3)])
    if dice.chance(0.05):
        return 255 - pixels
    if dice.chance(0.12):
        contrast = dice.uniform(0.45, 0.9)
        return cv2.convertScaleAbs(pixels, alpha=contrast, beta=255 * (1 - contrast) * dice.uniform(0.6, 1))
    return pixels
