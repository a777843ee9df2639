"""Turns a picture of a chart into its data table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from chartdata.chart import Chart
from chartdata.errors import ChartdataError, DeviceError, ImageError, ModelError, UsageError

if TYPE_CHECKING:
    from chartdata.detection import detect
    from chartdata.pipeline import Extractor, extract

__all__ = [
    "Chart",
    "ChartdataError",
    "DeviceError",
    "Extractor",
    "ImageError",
    "ModelError",
    "UsageError",
    "detect",
    "extract",
]


def __getattr__(name: str) -> Any:
    """These need torch, which takes seconds to import."""
    if module := {"Extractor": "pipeline", "extract": "pipeline", "detect": "detection"}.get(name):
        return getattr(import_module(f"chartdata.{module}"), name)
    raise AttributeError(f"module 'chartdata' has no attribute {name!r}")
