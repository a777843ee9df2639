"""Turns a picture of a chart into its data table."""

from typing import TYPE_CHECKING, Any

from chartdata.chart import Chart
from chartdata.errors import ChartdataError, DeviceError, ImageError, ModelError, UsageError

if TYPE_CHECKING:
    from chartdata.pipeline import Extractor, extract

__all__ = ["Chart", "ChartdataError", "DeviceError", "Extractor", "ImageError", "ModelError", "UsageError", "extract"]


def __getattr__(name: str) -> Any:
    """These two need torch, which takes seconds to import."""
    if name in ("Extractor", "extract"):
        from chartdata import pipeline

        return getattr(pipeline, name)
    raise AttributeError(f"module 'chartdata' has no attribute {name!r}")
