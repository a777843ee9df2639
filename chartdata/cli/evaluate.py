"""chartdata evaluate"""

import statistics
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from chartdata import defaults
from chartdata.cli import common
from chartdata.errors import UsageError
from chartdata.evidence import CHART_TYPES


def evaluate(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="Holds images/ and annotations/.")],
    route: common.Route = "auto",
    device: common.Device = "auto",
    weights: common.Weights = None,
    matcha: common.MatchaName = defaults.MATCHA,
    chart_type: common.KnownType = None,
    overlay: common.Overlay = None,
) -> None:
    """Score the pipeline with the competition's metric, by chart type."""
    from chartdata.benetech import annotations, metric, submission
    from chartdata.cli.results import Results
    from chartdata.io.inputs import named
    from chartdata.pipeline import Extractor

    truths = {named(image): annotations.read_answer(path) for image, path in annotations.labelled_images(folder)}
    truths = {entry: truth for entry, truth in truths.items() if truth.chart_type in CHART_TYPES}
    if not truths:
        raise UsageError(f"{folder} has no chart of the competition's five types")
    extractor = Extractor(route=route, device=device, weights=weights, matcha=matcha, chart_type=chart_type)
    charts = (chart for chart in Results(truths, overlay).passing(extractor.extract_many(truths)) if chart.chart == 1)
    scores = defaultdict(list)
    for chart, truth in zip(common.tracked(charts, len(truths), "Scoring"), truths.values(), strict=True):
        guess = submission.answer(chart)
        for row in (truth.chart_type, "all"):
            scores[row].append((guess.chart_type == truth.chart_type, metric.chart_score(truth, guess)))
    print(f"{'type':<15}{'charts':>7}{'type right':>12}{'score':>8}")
    for row in (row for row in (*CHART_TYPES, "all") if row in scores):
        right, score = map(statistics.fmean, zip(*scores[row], strict=True))
        print(f"{row:<15}{len(scores[row]):>7}{right:>12.3f}{score:>8.4f}")
