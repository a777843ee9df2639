"""Draws a table's points, lines, bars or dots, and records the truth about each."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator

from chartdata.alphabet import plain
from chartdata.benetech.scene import Point, TrueMark, TrueSeries
from chartdata.evidence import Box
from chartdata.synth import text
from chartdata.synth.axes import AxisArt
from chartdata.synth.canvas import Canvas, Paint, Stroke
from chartdata.synth.dice import Dice
from chartdata.synth.looks import BLACK, DASHES, SYMBOLS, WHITE, Glyph, Look, blend
from chartdata.synth.tables import Table

Sample = Callable[[float, float], None]  # draws a series' legend sample at (x, y)


class MarkArt:
    def __init__(self, dice: Dice, look: Look, table: Table, canvas: Canvas, along: AxisArt, across: AxisArt) -> None:
        self.dice, self.look, self.table, self.canvas = dice, look, table, canvas
        self.along, self.across = along, across
        self.turned = along.direction == "y"
        self.whisker = Stroke(look.pen.colour, dice.uniform(0.8, 1.6)) if dice.chance(0.15) else None
        self.cap = dice.choice([0, 2, 3, 5, 7])
        self.printed = dice.chance({"scatter": 0.04, "dot": 0}.get(table.kind, 0.8 if look.name == "web" else 0.15))
        step = abs(table.across.ticks[1] - table.across.ticks[0])
        self.spell = text.number_speller(dice, 10 ** np.floor(np.log10(step / dice.choice([3, 20]))), step * 10)
        self.value_pen = replace(look.pen, face=dice.choice([look.pen.face, "bold"])).scaled(dice.uniform(0.85, 1.05))
        self.marker_size = dice.weighted({dice.uniform(5, 10): 6, dice.uniform(2.2, 5): 2.2, dice.uniform(10, 22): 1.6})
        self.code = dice.weighted({None: 1, "o": 1 if look.name in ("excel", "sheets", "ggplot", "web") else 0.05})
        self.glyph_seed = dice.random() if dice.chance(0.5) else None  # one glyph for all series

    def draw(self) -> list[Sample]:
        kind = self.table.kind
        draw = {"scatter": self._points, "line": self._line, "dot": self._dots, "box": self._boxes}.get(
            kind, self._bars
        )
        samples = []
        for index, name in enumerate(self.table.names):
            series = TrueSeries(name if len(self.table.names) > 1 else "", self.look.palette[index])
            self.canvas.scene.series.append(series)
            samples.append(draw(index, series))
        return samples

    def _at(self, position: float, value: float) -> Point:
        along, across = float(self.along.pixel(position)), float(self.across.pixel(value))
        return (across, along) if self.turned else (along, across)

    def _mark(self, position: float, value: float, size: float) -> TrueMark:
        name: float | str = float(position)
        if self.table.along.scale == "category":
            name = plain(" ".join(self.along.blocks[round(position)]))
        x, y = (float(value), name) if self.turned else (name, float(value))
        return TrueMark(x, y, self._at(position, value), size)

    def _glyph(self, series: TrueSeries) -> Glyph:
        dice = Dice(str(self.glyph_seed)) if self.glyph_seed else self.dice
        glyph = Glyph.random(dice, self.look, series.colour, self.marker_size, self.code)
        series.shape, series.filled = SYMBOLS[glyph.code][0], glyph.paint.fill == series.colour
        return glyph

    def _decorate(self, mark: TrueMark, position: float, value: float, clearance: float, whisker: bool) -> None:
        """The error bar and the printed value. `value` is where the mark ends, which for a stack is the total."""
        ruler, (x, y) = self.table.across, mark.at
        if self.whisker and whisker and ruler.scale == "linear":
            room = min(value - ruler.low, ruler.high - value)
            mark.error = min(abs(ruler.high - ruler.low) * self.dice.uniform(0.02, 0.12), room)
            signs = (1,) if mark.bar and self.cap == 5 else (1, -1)
            mark.error_ends = [self._at(position, value + sign * mark.error) for sign in signs]
            cap = np.array([0, self.cap] if self.turned else [self.cap, 0])
            stems = [(mark.at, end) for end in mark.error_ends]
            self.canvas.segments(
                stems + [(tuple(end - cap), tuple(end + cap)) for end in mark.error_ends], self.whisker
            )
            if mark.bar and self.cap in (3, 7) and not self.turned:
                letters = self.dice.choice(["a", "b", "ab", "c", "*", "**", "A", "ns"])
                self.canvas.text(self.look.pen, letters, x, mark.error_ends[0][1] - self.look.pen.size * 0.8, "other")
        elif self.printed:
            own = mark.x if self.turned else mark.y
            label, pen, side = self.spell(float(own)), self.value_pen, -1 if mark.bar and value < 0 else 1
            if mark.bar and (self.table.stacked or self.cap == 7):
                x, y, clearance = (mark.bar.left + mark.bar.right) / 2, (mark.bar.top + mark.bar.bottom) / 2, 0
                if pen.width(label) < mark.bar.width and pen.size < mark.bar.height:
                    ink = WHITE if sum(self.canvas.scene.series[-1].colour) < 1.8 else BLACK
                    self.canvas.text(replace(pen, colour=ink), label, x, y, "value")
            elif self.turned:
                self.canvas.text(pen, label, x + side * (clearance + 3), y, "value", anchor=-side)
            elif pen.width(label) < self.along.area.width / len(self.table.series[0][0]) / len(self.table.series) * 1.1:
                self.canvas.text(pen, label, x, y - side * (clearance + pen.size * 0.6), "value")

    def _markers(self, series: TrueSeries, glyph: Glyph) -> None:
        centres = [mark.at for mark in series.marks]
        if self.look.name == "excel" and self.dice.chance(0.15):
            shadow = Paint(self.dice.choice([BLACK, series.colour]), alpha=0.2)
            self.canvas.markers(glyph.code, [(x + 0.5, y + 1) for x, y in centres], glyph.size * 1.35, shadow)
        if len(self.table.series) > 1 or self.table.kind != "scatter" or self.dice.chance(0.75):
            self.canvas.markers(glyph.code, centres, glyph.size, glyph.paint)
            return
        other = self.dice.choice([*self.look.palette, blend(series.colour, self.look.panel, 0.8)])
        bubbles = self.dice.chance(0.25)
        for mark in series.marks:  # a third variable, shown by colour or size
            colour = blend(series.colour, other, self.dice.random())
            mark.size = max(glyph.size * self.dice.log_uniform(0.6, 1.7), 3) if bubbles else glyph.size
            paint = replace(glyph.paint, fill=colour) if series.filled else Paint(None, Stroke(colour, 1.2))
            self.canvas.markers(glyph.code, [mark.at], mark.size, paint)

    def _place(self, index: int, series: TrueSeries, size: float) -> None:
        positions, values = self.table.series[index]
        series.marks = [self._mark(position, value, size) for position, value in zip(positions, values, strict=True)]
        if len(positions) <= 25:
            for mark, position, value in zip(series.marks, positions, values, strict=True):
                self._decorate(mark, position, value, size / 2, whisker=True)

    def _points(self, index: int, series: TrueSeries) -> Sample:
        if len(self.table.series[index][0]) > 90:
            self.marker_size = min(self.marker_size, 9)
        glyph = self._glyph(series)
        self._place(index, series, glyph.size)
        self._markers(series, glyph)
        xs, ys = np.array([mark.at for mark in series.marks]).T
        if len(set(xs.round())) > 5 and self.dice.chance(0.2):
            along = np.linspace(xs.min(), xs.max(), 40)
            fitted = np.polynomial.Polynomial.fit(xs, ys, self.dice.choice([1, 1, 1, 2, 3]))(along)
            colour = self.dice.choice([series.colour, self.look.pen.colour, self.dice.choice(self.look.palette)])
            self.canvas.clip = self.along.area
            if self.dice.chance(0.2):
                spread = 6 + np.linspace(-4, 4, 40) ** 2
                band = [
                    *zip(along, fitted - spread, strict=True),
                    *zip(along[::-1], (fitted + spread)[::-1], strict=True),
                ]
                self.canvas.polygon(band, Paint(colour, alpha=0.2))
            dashes = self.dice.choice(DASHES) if self.dice.chance(0.35) else ()
            self.canvas.line(np.column_stack([along, fitted]), Stroke(colour, self.dice.uniform(0.8, 2.4), dashes))
            self.canvas.clip = None
        return lambda x, y: self.canvas.markers(glyph.code, [(x, y)], glyph.size, glyph.paint)

    def _stroke(self, path: np.ndarray, stroke: Stroke, vertices: np.ndarray) -> None:
        """A data line, now and then with one of a spreadsheet's effects."""
        dice, office = self.dice, self.look.name == "excel"
        effect = dice.weighted({"": 3 if office else 20, "shadow": 1, "glow": 0.7, "double": 0.7, "drops": 1})
        if effect == "shadow":
            self.canvas.line(np.add(path, [0.5, dice.uniform(1, 3)]), replace(stroke, colour=BLACK, alpha=0.25))
        for spread in (3, 6, 9) if effect == "glow" else ():
            self.canvas.line(path, Stroke(stroke.colour, stroke.width + spread, alpha=0.07))
        if effect == "drops" and len(vertices) < 30:
            drops = [((x, y), (x, self.along.area.bottom)) for x, y in vertices]
            self.canvas.segments(drops, Stroke(dice.choice([stroke.colour, self.look.grid.colour]), 0.8, alpha=0.7))
        self.canvas.line(path, replace(stroke, width=stroke.width + 1.5) if effect == "double" else stroke)
        if effect == "double":
            self.canvas.line(path, Stroke(self.look.panel, (stroke.width + 1.5) / 3))

    def _line(self, index: int, series: TrueSeries) -> Sample:
        dice, (positions, values) = self.dice, self.table.series[index]
        stroke = Stroke(series.colour, dice.log_uniform(0.9, 3.6), dice.choice(DASHES) if dice.chance(0.25) else ())
        glyph = self._glyph(series) if len(positions) < 45 and dice.chance(0.5) else None
        path = np.column_stack([self.along.pixel(positions), self.across.pixel(values)])
        if dice.chance(0.2):
            knots = np.arange(len(path))
            path = PchipInterpolator(knots, path)(np.linspace(0, knots[-1], knots[-1] * 6 + 1))
        if len(self.table.series) == 1 and dice.chance(0.05):
            floor = self.along.area.bottom
            self.canvas.polygon([*path, (path[-1, 0], floor), (path[0, 0], floor)], Paint(series.colour, alpha=0.25))
        self._stroke(path, stroke, np.column_stack([self.along.pixel(positions), self.across.pixel(values)]))
        series.path = [(x, y) for x, y in path.tolist()]
        self._place(index, series, glyph.size if glyph else 0)
        if glyph:
            self._markers(series, glyph)

        def sample(x: float, y: float) -> None:
            self.canvas.line([(x - self.look.pen.size, y), (x + self.look.pen.size, y)], stroke)
            if glyph:
                self.canvas.markers(glyph.code, [(x, y)], glyph.size, glyph.paint)

        return sample

    def _swatch(self, paint: Paint) -> Sample:
        half = self.look.pen.size * 0.35
        wide = half * (2.3 if self.cap in (2, 3) else 1)
        if self.look.name == "web":
            return lambda x, y: self.canvas.markers("o", [(x, y)], half * 2.6, paint)
        return lambda x, y: self.canvas.box(Box(x - wide, y - half, x + wide, y + half), paint)

    def _bars(self, index: int, series: TrueSeries) -> Sample:
        dice, table, ruler = Dice("bars", str(self.marker_size)), self.table, self.table.across  # alike for all series
        share = 1.0 if table.histogram or dice.chance(0.05) else dice.uniform(0.25, 0.92)
        edge = Stroke(dice.choice([BLACK, blend(series.colour, BLACK, 0.4)]), dice.uniform(0.7, 2))
        hatch = self.dice.choice("/\\x.-|o+*") * self.dice.randint(1, 5) if dice.chance(0.2) else ""
        fill = WHITE if self.look.name in ("print", "prism", "base R") and self.dice.chance(0.3) else series.colour
        paint = Paint(fill, edge if share == 1 or hatch or fill == WHITE or dice.chance(0.25) else None, hatch=hatch)
        if dice.chance(0.07):
            paint, fill = Paint(self.look.panel, Stroke(series.colour, dice.uniform(1, 2.5))), self.look.panel
        rainbow, shaded = len(table.series) == 1 and dice.chance(0.12), dice.chance(0.12) and not hatch
        fade, towards = dice.choice([0.3, 0.55, 0.95]), dice.choice(["down", "across"])
        slots = 1 if table.stacked else len(table.series)
        width, shift = share / slots, 0 if table.stacked else (index - (slots - 1) / 2) * share / slots
        for bar, (position, value) in enumerate(zip(*table.series[index], strict=True)):
            below = sum(values[bar] for _, values in table.series[:index]) if table.stacked else 0
            base, end = np.clip([below, below + value], ruler.low, ruler.high)
            xs, ys = zip(
                self._at(position + shift - width / 2, base), self._at(position + shift + width / 2, end), strict=True
            )
            box = Box(min(xs), min(ys), max(xs), max(ys))
            colour = self.look.palette[bar % len(self.look.palette)] if rainbow else fill
            self.canvas.box(box, replace(paint, fill=colour))
            if shaded:
                self.canvas.shade(box, colour, blend(colour, WHITE, fade), towards)
            mark = self._mark(position, value, box.height if self.turned else box.width)
            mark.at, mark.bar = self._at(position + shift, end), box
            series.marks.append(mark)
            self._decorate(mark, position + shift, end, 2, whisker=not table.stacked)
        return self._swatch(paint)

    def _dots(self, index: int, series: TrueSeries) -> Sample:
        (positions, counts), area = self.table.series[index], self.along.area
        room = min(area.height / self.table.across.high, area.width / len(positions))
        self.marker_size = min(room * self.dice.choice([1, 0.95, self.dice.uniform(0.45, 1)]), 40)
        self.code = self.dice.weighted({"o": 12, "x": 1, "s": 0.4})
        glyph, drop = self._glyph(series), self.dice.choice([0.5, 0.5, 0])
        for position, count in zip(positions, counts, strict=True):
            series.marks.append(self._mark(position, count, glyph.size))
            series.dots += [self._at(position, level + 1 - drop) for level in range(int(count))]
        self.canvas.markers(glyph.code, series.dots, glyph.size, glyph.paint)
        return self._swatch(glyph.paint)

    def _boxes(self, index: int, series: TrueSeries) -> Sample:
        """A box plot: not a chart that we read, but the one most like them."""
        dice, stroke = self.dice, Stroke(self.look.pen.colour, self.dice.uniform(0.8, 1.8))
        paint, half = Paint(dice.choice([series.colour, self.look.panel]), stroke), dice.uniform(0.15, 0.4)
        for position in self.table.series[index][0]:
            shares = np.cumsum(dice.numpy.uniform(0.03, 0.16, 6)) + dice.uniform(0, 0.2)
            low, first, median, third, high, outlier = self.table.across.value(shares.clip(0, 0.98))
            (left, top), (right, bottom) = self._at(position - half, first), self._at(position + half, third)
            self.canvas.line([self._at(position, low), self._at(position, high)], stroke)
            self.canvas.box(Box(left, top, right, bottom), paint)
            for value, reach in ((median, half), (low, half * self.cap / 9), (high, half * self.cap / 9)):
                self.canvas.line([self._at(position - reach, value), self._at(position + reach, value)], stroke)
            if dice.chance(0.3):
                series.dots.append(self._at(position, outlier))
        self.canvas.markers("o", series.dots, 5, Paint(None, stroke))
        return self._swatch(paint)
