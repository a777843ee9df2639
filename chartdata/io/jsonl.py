"""One object a chart, with its evidence. The only format that can be read back."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from pydantic import TypeAdapter

from chartdata.chart import Chart
from chartdata.errors import UsageError

FORMAT_VERSION = 1
_CHART = TypeAdapter(Chart)


def write(charts: Iterable[Chart], file: TextIO) -> None:
    for chart in charts:
        record = {"format_version": FORMAT_VERSION} | _CHART.dump_python(chart, mode="json")
        file.write(json.dumps(record, ensure_ascii=False) + "\n")


def read(path: Path) -> Iterator[Chart]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                newer = record["format_version"] > FORMAT_VERSION
                chart = None if newer else _CHART.validate_python(record)
            except (ValueError, KeyError, TypeError):
                raise UsageError(f"{path}, line {number}: not a whole chartdata result in UTF-8") from None
            if chart is None:
                raise UsageError(f"{path} was written by a newer chartdata; upgrade to read it")
            yield chart
