"""What surrounds the data: legends, notes, arrows, captions and a web page's buttons."""

from dataclasses import replace

from chartdata.evidence import Box
from chartdata.synth import text
from chartdata.synth.canvas import Canvas, Paint, Stroke
from chartdata.synth.dice import Dice
from chartdata.synth.looks import DASHES, Look, blend
from chartdata.synth.marks import Sample


class LegendArt:
    def __init__(self, dice: Dice, look: Look, names: list[str], width: int) -> None:
        self.dice, self.look, self.names = dice, look, names
        self.pen = look.pen.scaled(dice.uniform(0.85, 1.1))
        size = self.pen.size
        self.place = dice.weighted({"inside": 4, "right": 3, "below": 2.5, "above": 1})
        self.indent, self.row = size * dice.uniform(1.9, 2.9), size * dice.uniform(1.25, 1.9)
        self.widths = [self.indent + self.pen.width(name) + size * 0.6 for name in names]
        if sum(self.widths) > width * 0.95 and self.place in ("below", "above"):
            self.place = "right"
        if max(self.widths) > width * 0.33 and self.place == "right":
            self.place = "inside"
        short = sum(self.widths) < width * 0.5
        self.in_a_row = self.place in ("below", "above") or (self.place == "inside" and short and dice.chance(0.3))
        self.heading = text.phrase(dice, 1)[:10].strip() if not self.in_a_row and dice.chance(0.2) else ""
        self.width = sum(self.widths) if self.in_a_row else max(self.widths)
        self.height = self.row * (1 if self.in_a_row else len(names) + bool(self.heading)) + size * 0.3

    def draw(self, canvas: Canvas, left: float, top: float, samples: list[Sample]) -> None:
        box = Box(left, top, left + self.width, top + self.height)
        if self.dice.chance(0.45):
            canvas.box(box, Paint(self.look.paper, Stroke(blend(self.pen.colour, self.look.paper, self.dice.random()))))
        x, y = left, top + self.row / 2 + self.pen.size * 0.15
        if self.heading:
            canvas.text(self.pen, self.heading, x + 4, y, "other", anchor=-1)
            y += self.row
        for name, width, sample in zip(self.names, self.widths, samples, strict=True):
            sample(x + self.indent / 2, y)
            canvas.scene.legend_samples.append((x + self.indent / 2, y))
            canvas.text(self.pen, name, x + self.indent, y, "legend", anchor=-1)
            x, y = (x + width, y) if self.in_a_row else (x, y + self.row)
        canvas.scene.legend = box


def emptiest(dice: Dice, canvas: Canvas, area: Box, width: float, height: float) -> tuple[float, float]:
    """The top left of a place in the plot area that covers few marks, as an author would choose."""
    taken = [point for series in canvas.scene.series for point in (*(m.at for m in series.marks), *series.dots)]
    taken += [(line.x, line.y) for line in canvas.scene.texts]
    places = [
        (area.left + 6 + across * (area.width - width - 12), area.top + 6 + down * (area.height - height - 12))
        for across, down in [
            (dice.choice([0, 1, dice.random()]), dice.choice([0, 0, 1, dice.random()])) for _ in range(9)
        ]
    ]
    return min(places, key=lambda at: sum(Box(at[0], at[1], at[0] + width, at[1] + height).holds(*p, 7) for p in taken))


def annotate(dice: Dice, look: Look, canvas: Canvas, area: Box) -> None:
    """Notes, arrows and reference lines inside the plot area."""
    stroke = Stroke(look.pen.colour, dice.uniform(0.8, 1.6))
    for _ in range(dice.weighted({0: 7, 1: 2, 2: 1})):
        pen, lines = (
            look.title_pen.scaled(dice.uniform(0.85, 1.5)),
            [text.note(dice) for _ in range(dice.choice([1, 1, 2]))],
        )
        width, height = max(map(pen.width, lines)), pen.size * 1.3 * len(lines)
        left, top = emptiest(dice, canvas, area, width, height)
        canvas.lines(pen, lines, left, top + height / 2, "other", anchor=-1)
        if dice.chance(0.25):
            tail = left + width / 2, top + height + 2
            tip = tail[0] + dice.uniform(-50, 50), tail[1] + dice.uniform(15, 50)
            canvas.arrow(tail, tip, stroke, dice.uniform(6, 11), dice.chance(0.7))
    if dice.chance(0.08):
        x, y = dice.uniform(area.left, area.right), dice.uniform(area.top, area.bottom)
        ends = dice.choice([[(area.left, y), (area.right, y)], [(x, area.top), (x, area.bottom)]])
        canvas.line(ends, replace(stroke, dashes=dice.choice([(), *DASHES])))
    if canvas.scene.chart_type == "vertical_bar" and dice.chance(0.06):
        left, right = sorted(dice.uniform(area.left, area.right) for _ in range(2))
        y = area.top + look.pen.size
        canvas.line([(left, y + 5), (left, y), (right, y), (right, y + 5)], stroke)
        canvas.text(look.pen, dice.choice(["*", "**", "***", "ns"]), (left + right) / 2, y - 6, "other")


def web_page(dice: Dice, look: Look, canvas: Canvas) -> None:
    """A column of buttons at the right, and links along the bottom."""
    ink, size = blend(look.pen.colour, look.paper, 0.5), dice.uniform(22, 34)
    for button in range(dice.randint(2, 6)):
        x, y = canvas.width - 24, 28 + button * (size + 8)
        canvas.markers("s", [(x, y)], size, Paint(None, Stroke(blend(ink, look.paper, 0.75))))
        canvas.markers(dice.choice("*ps<Xhv"), [(x, y)], size * 0.42, Paint(ink))
    link, y = replace(look.pen, colour=look.palette[0], face="bold"), canvas.height - 14
    canvas.markers("o", [(18, y), (canvas.width - 18, y)], look.pen.size, Paint(link.colour))
    canvas.text(link, text.phrase(dice, 2), 30, y, "other", anchor=-1)
    canvas.text(link, text.phrase(dice, 2), canvas.width - 30, y, "other", anchor=1)
    credit = f"© {text.phrase(dice, 1)} {dice.randint(2010, 2030)}"
    canvas.text(link, credit, canvas.width - 30, y - look.pen.size * 1.7, "other", anchor=1)


def neighbour(dice: Dice, look: Look, canvas: Canvas) -> None:
    """A sliver of the next panel, as a careless crop leaves it."""
    x = canvas.width - dice.uniform(2, 8)
    canvas.line([(x, 20), (x, canvas.height - 30)], look.axis)
    canvas.segments([((x - 4, y), (x, y)) for y in range(20, canvas.height - 30, dice.randint(30, 70))], look.axis)
