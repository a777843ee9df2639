"""Draws the examples from the tables beside them: python examples/make.py"""

import textwrap
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

HERE = Path(__file__).parent
TITLES = {"scatter": "Bean plots", "bars": "Trees planted"}
PROSE = "These numbers are made up. They stand in for a paper, so that there is a page of text with figures to find. "
SOILS = [("Soil", "Plots", "Mean yield (kg)"), ("Clay", "12", "28.4"), ("Loam", "9", "41.0"), ("Sand", "14", "19.7")]


def draw(axes: Axes, name: str) -> None:
    table = pd.read_csv(HERE / f"{name}.csv")
    x, y = table.columns
    axes.set(title=TITLES[name], xlabel=x, ylabel=y)
    (axes.scatter if name == "scatter" else axes.bar)(table[x], table[y])
    axes.spines[["top", "right"]].set_visible(False)


for name in TITLES:
    figure = Figure(figsize=(4.8, 3.4), layout="constrained")
    draw(figure.add_subplot(), name)
    figure.savefig(HERE / f"{name}.png")

page = Figure(figsize=(8.27, 11.69))
for top in (0.93, 0.47, 0.17):
    page.text(0.1, top, textwrap.fill(PROSE * 5, 95), va="top")
for number, name in enumerate(TITLES):
    draw(page.add_axes((0.15 + 0.44 * number, 0.59, 0.31, 0.19)), name)
    page.text(0.1 + 0.44 * number, 0.51, f"Figure {number + 1}. {TITLES[name]} in the first year.")
page.text(0.25, 0.33, "Table 1. Yield by soil.")
for row, cells in enumerate(SOILS):
    for left, says, side in zip((0.25, 0.5, 0.72), cells, ("left", "right", "right"), strict=True):
        page.text(left, 0.295 - 0.022 * row, says, ha=side)
page.savefig(HERE / "paper.pdf", metadata={"CreationDate": None})
