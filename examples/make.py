"""Draws the example charts from the tables beside them: python examples/make.py"""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

for name, title in (("scatter", "Bean plots"), ("bars", "Trees planted")):
    table = pd.read_csv(Path(__file__).with_name(f"{name}.csv"))
    x, y = table.columns
    figure = Figure(figsize=(4.8, 3.4), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=x, ylabel=y)
    (axes.scatter if name == "scatter" else axes.bar)(table[x], table[y])
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(Path(__file__).with_name(f"{name}.png"))
