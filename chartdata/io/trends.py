"""The course of a series, in words. Nothing is claimed that the measurement's own error could explain."""

from collections.abc import Sequence

import numpy as np


def course(labels: Sequence[str], values: Sequence[float], noise: float) -> str:
    """Of values in the order of their labels. `noise` is how far one may be off."""
    levels = np.array(values)
    if len(levels) < 2:
        return ""
    if (spread := np.ptp(levels)) <= 2 * noise:
        return "stays level"

    def only_rises(run: np.ndarray) -> bool:
        return bool((np.maximum.accumulate(run) - run).max() <= 2 * noise)

    ways = (1, "rises", "falls", "peak"), (-1, "falls", "rises", "low")
    for sign, goes, _, _ in ways:
        if only_rises(sign * levels):
            return goes
    for sign, goes, returns, turn in ways:
        signed = sign * levels
        at = int(signed.argmax())
        if only_rises(signed[: at + 1]) and only_rises(-signed[at:]):
            return f"{goes} to a {turn} at {labels[at]}, then {returns}"
    slant, change = np.corrcoef(np.arange(len(levels)), levels)[0, 1], levels[-1] - levels[0]
    if abs(slant) > 0.6 and change * np.sign(slant) > 0.3 * spread:
        return f"{'rises' if slant > 0 else 'falls'} overall, with ups and downs"
    return "goes up and down with no clear trend"


def _ranks(values: Sequence[float | str]) -> np.ndarray:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[places])


def tendency(xs: Sequence[float | str], ys: Sequence[float], noise: float) -> str:
    """Of points, by their ranks, so that it holds on a log scale and one outlier cannot make it."""
    if len(xs) < 4 or len(set(xs)) < 2:
        return ""
    if np.ptp(ys) <= 2 * noise:
        return "stays level"
    slant = np.corrcoef(_ranks(xs), _ranks(ys))[0, 1]
    if abs(slant) < max(0.3, min(2 / np.sqrt(len(xs)), 0.95)):
        return "shows no steady rise or fall"
    return f"tends to {'rise' if slant > 0 else 'fall'}{'' if abs(slant) > 0.6 else ', loosely,'} from left to right"
