"""One object a chart, with its evidence. The only format that can be read back."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from pydantic import TypeAdapter

from chartdata.chart import Chart
from chartdata.errors import UsageError

FORMAT_VERSION = 1
_CHART = TypeAdapter(Chart)


def line(chart: Chart, **notes: Any) -> str:
    record = {"format_version": FORMAT_VERSION} | _CHART.dump_python(chart, mode="json") | notes
    return json.dumps(record, ensure_ascii=False) + "\n"


def as_chart(record: Any) -> Chart:
    return _CHART.validate_python(record)


def write(charts: Iterable[Chart], file: TextIO) -> None:
    file.writelines(map(line, charts))


def read(path: Path) -> Iterator[Chart]:
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            if not text.strip():
                continue
            try:
                record = json.loads(text)
                newer = record["format_version"] > FORMAT_VERSION
                chart = None if newer else as_chart(record)
            except (ValueError, KeyError, TypeError):
                raise UsageError(f"{path}, line {number}: not a whole chartdata result in UTF-8") from None
            if chart is None:
                raise UsageError(f"{path} was written by a newer chartdata; upgrade to read it")
            yield chart
