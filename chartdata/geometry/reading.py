"""The way in to geometry: Evidence to Chart."""

from dataclasses import replace

from chartdata.chart import Chart, Issue
from chartdata.evidence import Evidence, Route
from chartdata.geometry.categorical import read_categorical
from chartdata.geometry.crowding import unmerged
from chartdata.geometry.scatter import read_scatter
from chartdata.geometry.titles import chart_title

SURE_OF_TYPE = 0.8


def read(evidence: Evidence, route: Route = "auto") -> Chart:
    """`route` says how far Matcha's table counts, if the evidence has one."""
    kind = evidence.chart_type
    if kind is None:
        sentence = "This is blank, or is not a bar chart, line chart, dot plot or scatter plot."
        return Chart(status="unsupported", issues=[Issue("not_a_chart", sentence)], evidence=evidence)
    tidied = unmerged(replace(evidence, decoded=None) if route == "geometry" else evidence)
    chart = read_scatter(tidied) if kind == "scatter" else read_categorical(tidied, route)
    if evidence.type_scores[kind] < SURE_OF_TYPE and (chart.issues or not evidence.tried_type):
        sentence = f"The chart's type is uncertain. It was read as {kind}; pass --type if that is wrong."
        chart.issues.append(Issue("type_unsure", sentence))
    chart.chart_type, chart.evidence, chart.title = kind, evidence, chart_title(evidence) or chart.title
    chart.status = "check" if chart.issues else "ok"
    return chart
