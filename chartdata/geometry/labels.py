"""Which texts label an axis, and where along it each one points."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartdata.evidence import ACROSS, SURE, Direction, Evidence, Spot, Text
from chartdata.geometry.decoded import parse_table
from chartdata.numbers import parse_any


def _apart(label: Text, ticks: Sequence[Spot], known: set[str]) -> list[Text]:
    words = list(re.finditer(r"\S+", label.text))
    under = sorted(tick.x for tick in ticks if tick.score >= SURE and abs(tick.x - label.x) < label.width / 2)
    whole, *parts = (says in known or bool(parse_any(says)) for says in [label.text, *(word[0] for word in words)])
    if (
        label.angle
        or len(words) < 2
        or label.text in known
        or not ((all(parts) and not whole) or len(under) == len(words))
    ):
        return [label]
    letter = label.width / (len(label.text) + 0.5)
    start = label.x - letter * len(label.text) / 2
    return [
        replace(label, x=start + letter * (word.start() + word.end()) / 2, width=letter * len(word[0]), text=word[0])
        for word in words
    ]


def unmerged(evidence: Evidence) -> Evidence:
    """Crowded x labels can be found as one line. It is split if each word has a tick, or is a label on its own."""
    known = {row.label for row in parse_table(evidence.decoded.text).rows} if evidence.decoded else set()
    parts = [_apart(text, evidence.x_ticks, known) if text.role == "x_label" else [text] for text in evidence.texts]
    return replace(evidence, texts=[text for texts in parts for text in texts])


def aligned_families(texts: Sequence[Text], direction: Direction) -> list[list[Text]]:
    """Sets of texts that stand in one row (for x) or one column (for y), by either edge or by their middles."""
    if not texts:
        return []
    spans = np.array([text.bounds().span(ACROSS[direction]) for text in texts])
    heights = np.array([text.height for text in texts])
    lines = np.column_stack([spans, spans.mean(1)])
    aligned = (np.abs(lines[:, None] - lines).min(2) < 0.7 * heights) & (
        np.abs(np.log(heights[:, None] / heights)) < 0.5
    )
    families = [[texts[index] for index in np.flatnonzero(row).tolist()] for row in np.unique(aligned, axis=0)]
    return [sorted(family, key=lambda text: text.along(direction)) for family in families]


def ticks_beside(evidence: Evidence, labels: Sequence[Text], direction: Direction) -> list[Spot]:
    """The ticks of the axis line that these labels belong to."""
    across = ACROSS[direction]
    spans = np.array([label.bounds().span(across) for label in labels])
    reach = 5 * statistics.median(label.height for label in labels)
    return [
        tick for tick in evidence.ticks(direction) if spans.min() - reach < tick.along(across) < spans.max() + reach
    ]


def anchors(evidence: Evidence, labels: Sequence[Text], direction: Direction) -> list[float]:
    """Where each label points: its middle, or for slanted labels whichever end lines up with the ticks."""
    ticks = ticks_beside(evidence, labels, direction)
    along, across = (0, 1) if direction == "x" else (1, 0)
    middles = [label.along(direction) for label in labels]
    if all(label.angle % 90 == 0 for label in labels):
        return middles
    area = evidence.plot_area
    inward = [tick.along(ACROSS[direction]) for tick in ticks] or (area.span(ACROSS[direction]) if area else [0.0])
    level = statistics.median(inward)
    ends = [
        min(label.point(-0.5), label.point(0.5), key=lambda end: abs(end[across] - level))[along] for label in labels
    ]
    if not ticks:
        return ends if direction == "x" else middles
    places = np.array([tick.along(direction) for tick in ticks])
    return min(middles, ends, key=lambda guesses: np.median(np.abs(np.array(guesses)[:, None] - places).min(1)))


def positions(evidence: Evidence, labels: Sequence[Text], direction: Direction) -> list[float]:
    """Each label's tick. A label without one is moved as far as its neighbours were."""
    guesses = np.array(anchors(evidence, labels, direction))
    ticks = np.array([tick.along(direction) for tick in ticks_beside(evidence, labels, direction)])
    if not len(ticks):
        return list(guesses.tolist())
    height = statistics.median(label.height for label in labels)
    shifts = ticks[np.abs(guesses[:, None] - ticks).argmin(1)] - guesses
    near = np.abs(shifts) < height * (1.8 if any(label.angle % 90 for label in labels) else 1.0)
    usual = np.median(shifts[near]) if near.any() else 0
    return list((guesses + np.where(near, shifts, usual)).tolist())
