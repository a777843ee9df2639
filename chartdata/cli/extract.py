"""chartdata extract"""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Console

from chartdata.chart import Chart
from chartdata.cli import common
from chartdata.errors import UsageError

if TYPE_CHECKING:
    from chartdata.io.inputs import Input


def _gathered(paths: list[Path], overlay: Path | None) -> list["Input"]:
    from chartdata.io.inputs import gather

    if not any(path.exists() for path in paths):
        raise UsageError(f"{paths[0]} does not exist")
    if not (found := gather(paths)):
        raise UsageError(f"there are no pictures in {', '.join(map(str, paths))}")
    if lost := [entry.file for entry in found if entry.is_saved and not entry.file.is_file()]:
        raise UsageError(f"{lost[0]} does not exist")
    if overlay and any(entry.is_saved for entry in found):
        raise UsageError("--overlay needs the pictures themselves, not a .jsonl")
    return found


def _with_saved(inputs: Sequence["Input"], read: Iterable[Chart]) -> Iterator[Chart]:
    """Puts the charts of earlier results in their places among those just read."""
    from chartdata.batch.progress import saved_charts
    from chartdata.pages import by_file

    files = by_file(read)
    for entry in inputs:
        yield from saved_charts(entry.file) if entry.is_saved else next(files)


def _print(charts: Iterable[Chart]) -> None:
    from chartdata.io import csv, terminal

    if sys.stdout.isatty():
        # The progress bar's own console keeps the bar below the tables.
        terminal.show(charts, common.messages if common.messages.is_terminal else Console())
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
        csv.write(charts, sys.stdout)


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
    resume: common.Resume = False,
    workers: common.Workers = None,
    engine: Annotated[Literal["local", "ray"], typer.Option(help="Read in this process, or with Ray Data.")] = "local",
    ray_address: Annotated[
        str | None, typer.Option(help="A Ray cluster, as HOST:PORT or auto, and not a local Ray.")
    ] = None,
) -> None:
    """Read charts. Without -o, prints a table on a terminal and CSV in a pipe."""
    from chartdata.batch import cluster, local
    from chartdata.batch.job import Job
    from chartdata.cli import resumable
    from chartdata.cli.results import Results
    from chartdata.io import csv, jsonl

    writers = {".csv": csv.write, ".jsonl": jsonl.write}
    if out and out.suffix.lower() not in writers:
        raise UsageError(f"cannot write {out}: the name must end in {' or '.join(writers)}")
    if resume and not out:
        raise UsageError("--resume needs the -o of the job that was stopped")
    if ray_address and engine != "ray":
        raise UsageError("--ray-address needs --engine ray")
    found, job = _gathered(paths, overlay), Job(route, device, weights, matcha, chart_type, thorough, ocr, workers)
    read: resumable.Engine = partial(cluster.read, address=ray_address) if engine == "ray" else local.read
    results = Results(found, overlay, explain=bool(out) or not sys.stdout.isatty())
    if out:
        resumable.run(job, found, read, results, resumable.Output("extract", out, writers[out.suffix.lower()], resume))
    else:
        charts = _with_saved(found, results.shown(read(job, [entry for entry in found if not entry.is_saved])))
        _print(common.tracked(results.counted(charts), len(found), "Reading"))
    results.finish()
