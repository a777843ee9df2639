"""chartdata submit"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chartdata.chart import Chart, Issue, Source
from chartdata.cli import common
from chartdata.errors import ModelError, UsageError

if TYPE_CHECKING:
    from chartdata.io.inputs import Input
    from chartdata.pipeline import Extractor


def _come_what_may(extractor: "Extractor", inputs: Sequence["Input"]) -> Iterator[Chart]:
    """One chart for every input. After an error, the first unfinished input is tried alone and the rest go on."""
    done, alone = 0, False
    while done < len(inputs):
        try:
            for chart in extractor.extract_many(inputs[done : done + 1] if alone else inputs[done:]):
                if chart.chart == 1:
                    done += 1
                    yield chart
            alone = False
        except Exception as error:
            if isinstance(error, ModelError) and extractor.matcha is not None:
                common.say(f"{error}\nGoing on without Matcha.")
                extractor.matcha = None
            elif alone:
                entry, issue = inputs[done], Issue("crashed", f"Not read: {error!r}.")
                done, alone = done + 1, False
                yield Chart(entry.id, status="failed", issues=[issue], source=Source(str(entry.file), entry.path))
            else:
                alone = True


def submit(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The test images, or their parent.")],
    out: Annotated[Path, typer.Option("-o", "--out", help="The CSV file to write.")] = Path("submission.csv"),
    route: common.Route = "matcha",
    device: common.Device = "auto",
    weights: common.Weights = None,
    matcha: common.MatchaName = common.DEFAULT_MATCHA,
    chart_type: common.KnownType = None,
    overlay: common.Overlay = None,
) -> None:
    """Write a submission for Kaggle's Benetech competition: two rows for every image."""
    from chartdata.benetech import submission
    from chartdata.cli.results import Results
    from chartdata.io.inputs import gather
    from chartdata.pipeline import Extractor

    if out.suffix.lower() != ".csv":
        raise UsageError(f"cannot write {out}: the name must end in .csv")
    folder = next(place for place in (folder / "test" / "images", folder / "images", folder) if place.is_dir())
    found = gather([folder])
    if not found:
        raise UsageError(f"there are no pictures in {folder}")
    extractor = Extractor(route=route, device=device, weights=weights, matcha=matcha, chart_type=chart_type)
    results = Results(found, overlay)
    charts = common.tracked(results.passing(_come_what_may(extractor, found)), len(found), "Reading")
    with common.output_file(out) as file:
        submission.write(((chart.id, submission.answer(chart)) for chart in charts), file)
    results.finish()
