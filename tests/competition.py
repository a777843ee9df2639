"""Charts drawn by matplotlib, annotated as the competition annotates real ones."""

import json

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

WIDTH, HEIGHT = 400, 280


def _box(extent):
    return {"x0": extent.x0, "y0": HEIGHT - extent.y1, "width": extent.width, "height": extent.height}


def _point(axes, x, y):
    right, up = axes.transData.transform((x, y))
    return {"x": right, "y": HEIGHT - up}


def _text(number, label):
    left, top, width, height = _box(label.get_window_extent()).values()
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    polygon = {
        f"{name}{i}": value for i, corner in enumerate(corners) for name, value in zip("xy", corner, strict=True)
    }
    return {"id": number, "polygon": polygon, "text": label.get_text(), "role": "tick_label"}


def write_chart(folder, name, kind, x, y, source="extracted", colour="C0"):
    """Values lie between 0 and 10. A histogram has one more x than y."""
    figure = Figure((WIDTH / 100, HEIGHT / 100), 100)
    canvas, axes = FigureCanvasAgg(figure), figure.add_axes((0.15, 0.15, 0.8, 0.8))
    bars, histogram = [], len(x) > len(y)
    if kind == "scatter":
        axes.scatter(x, y, color=colour)
        axes.set(xlim=(0, 10), ylim=(0, 10))
    elif kind == "horizontal_bar":
        bars = axes.barh(y, x, color=colour)
        axes.set(xlim=(0, 10), ylim=(len(y) - 0.5, -0.5))
    else:
        bars = axes.bar([place + histogram / 2 for place in range(len(y))], y, 1 if histogram else 0.7, color=colour)
        axes.set_xticks(range(len(x)), x)
        axes.set(ylim=(0, 10))
    canvas.draw()
    texts, ticks = [], []
    for axis in (axes.xaxis, axes.yaxis):
        ticks.append([])
        for level, label in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True):
            at = (level, axes.get_ylim()[0]) if axis is axes.xaxis else (axes.get_xlim()[0], level)
            ticks[-1].append({"id": len(texts), "tick_pt": _point(axes, *at)})
            texts.append(_text(len(texts), label))
    names = ("y-axis", "x-axis") if kind == "horizontal_bar" else ("x-axis", "y-axis")
    points = [[_point(axes, *at) for at in zip(x, y, strict=True)]] if kind == "scatter" else []
    document = {
        "source": source,
        "chart-type": kind,
        "plot-bb": {key: str(value) for key, value in _box(axes.get_window_extent()).items()},
        "text": texts,
        "axes": {name: {"ticks": own, "tick-type": "markers"} for name, own in zip(names, ticks, strict=True)},
        "visual-elements": {"bars": [_box(bar.get_window_extent()) for bar in bars], "scatter points": points},
        "data-series": [{"x": a, "y": b} for a, b in zip(x, [*y, float("nan")], strict=False)],
    }
    for part in ("images", "annotations"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / "images" / f"{name}.png")
    (folder / "annotations" / f"{name}.json").write_text(json.dumps(document))
    return folder / "images" / f"{name}.png", folder / "annotations" / f"{name}.json"
