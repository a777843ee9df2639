"""Runs a job in this process."""

from collections.abc import Iterable, Iterator
from itertools import chain

from chartdata.batch.job import Job
from chartdata.chart import Chart
from chartdata.io.inputs import Input
from chartdata.pages import numbered, pages_of


def read(job: Job, inputs: Iterable[Input]) -> Iterator[Chart]:
    """The networks are loaded when a picture first needs them, so a bad file is refused at once."""
    pages = (page for entry in inputs for page in pages_of(entry))

    def charts() -> Iterator[Chart]:
        for page in pages:
            if page.pixels is None:
                yield page.signed(page.chart, job.route)
            else:
                first = iter([page])  # which lets go of it once it is read
                del page
                yield from job.extractor().extract_many(chain(first, pages))

    return numbered(charts())
