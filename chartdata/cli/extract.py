"""chartdata extract"""

import io
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from chartdata.chart import Chart
from chartdata.cli import common
from chartdata.errors import UsageError

if TYPE_CHECKING:
    from chartdata.pipeline import Extractor


def extract(
    paths: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Pictures, folders, or an earlier .jsonl.")],
    out: Annotated[Path | None, typer.Option("-o", "--out", help="A .csv or .jsonl file.")] = None,
    route: common.Route = "auto",
    device: common.Device = "auto",
    weights: common.Weights = None,
    matcha: common.MatchaName = None,
    chart_type: common.KnownType = None,
    thorough: common.Thorough = False,
    ocr: common.Ocr = None,
    overlay: common.Overlay = None,
) -> None:
    """Read charts. Without -o, prints a table on a terminal and CSV in a pipe."""
    from chartdata.cli.results import Results
    from chartdata.io import csv, inputs, jsonl, terminal

    writers = {".csv": csv.write, ".jsonl": jsonl.write}
    if out and out.suffix.lower() not in writers:
        raise UsageError(f"cannot write {out}: the name must end in {' or '.join(writers)}")
    if out and out.resolve() in {path.resolve() for path in paths}:
        raise UsageError(f"{out} is also an input; choose another -o")
    if not any(path.exists() for path in paths):
        raise UsageError(f"{paths[0]} does not exist")
    found = inputs.gather(paths)
    if not found:
        raise UsageError(f"there are no pictures in {', '.join(map(str, paths))}")

    def is_saved(entry: inputs.Input) -> bool:
        return entry.file.suffix.lower() == ".jsonl"

    if lost := [entry.file for entry in found if is_saved(entry) and not entry.file.is_file()]:
        raise UsageError(f"{lost[0]} does not exist")
    if overlay and any(map(is_saved, found)):
        raise UsageError("--overlay needs the pictures themselves, not a .jsonl")

    @cache
    def extractor() -> "Extractor":
        from chartdata.pipeline import Extractor

        return Extractor(
            route=route,
            device=device,
            weights=weights,
            matcha=matcha,
            chart_type=chart_type,
            thorough=thorough,
            ocr=ocr,
        )

    def read() -> Iterator[Chart]:
        for saved, entries in groupby(found, is_saved):
            if saved:
                yield from (chart for entry in entries for chart in jsonl.read(entry.file))
            else:
                yield from extractor().extract_many(entries)

    on_terminal = not out and sys.stdout.isatty()
    results = Results(found, overlay, explain=not on_terminal)
    charts = common.tracked(results.passing(read()), len(found), "Reading")
    if out:
        with common.output_file(out) as file:
            writers[out.suffix.lower()](charts, file)
    elif on_terminal:
        # The progress bar's own console keeps the bar below the tables.
        terminal.show(charts, common.messages if common.messages.is_terminal else Console())
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        csv.write(charts, sys.stdout)
    results.finish()
