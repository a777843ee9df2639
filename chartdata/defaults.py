"""Defaults that the command line needs before torch is loaded."""

from typing import Literal

NetworkName = Literal["router", "plot-area", "series", "donut", "page", "matcha", "table-detection", "table-structure"]
MATCHA = "google/deplot"
MATCHA_REVISION = "6e76d62430da16986be3426bae32301fb9115397"
TABLES = {
    "table-detection": "microsoft/table-transformer-detection",
    "table-structure": "microsoft/table-transformer-structure-recognition",
}
