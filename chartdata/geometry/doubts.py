"""What to tell a person about a chart's marks and labels."""

from collections.abc import Sequence

from chartdata.chart import Issue
from chartdata.evidence import Box
from chartdata.geometry.slots import Slot

SENTENCES = {
    "no_marks": "No values were found.",
    "no_axis_labels": "No category labels were found.",
    "unused_labels": "Some labels beside the category axis belong to no row.",
    "unlabelled_marks": "Some marks have no label of their own.",
    "marks_between_labels": "The line has points between the labels, which are not in the table.",
    "multiplier_unsure": "The bin edges are as printed, without the multiplier at the end of their axis.",
    "missing_marks": "No mark was found for {}.",
    "empty_bars": "No bar shows for {}: it is given as 0, but the value may be missing.",
    "marks_unsure": "The mark is faint or unclear for {}.",
    "count_unsure": "The dots found do not match the column's height for {}.",
    "labels_unsure": "These labels were hard to read: {}.",
    "values_disagree": "The value printed or decoded is not what the picture shows for {}.",
    "low_resolution": "The line rises by so few pixels that the differences between its values are rough.",
    "several_series": "There seem to be several series, which are not measured.",
    "error_bars": "There seem to be error bars, which were not measured.",
    "unexplained_ink": "Something is drawn in the plot area that the table does not account for.",
    "ambiguous_numbers": "The values could be decimals or thousands, and no axis says which.",
    "cut_off": "Matcha's table was cut off before its end.",
    "repeating": "Matcha began to repeat itself and was stopped.",
    "ragged": "Matcha's table has uneven rows, or cells that are not numbers.",
    "extra_rows": "Matcha wrote rows that are not on the axis, and they were left out: {}.",
    "missing_rows": "Matcha gave no value for {}.",
    "uncorroborated": "Nothing in the picture confirms Matcha's value for {}.",
}


def issue(code: str, place: Box | None = None, labels: Sequence[str] = ()) -> Issue:
    labels = list(dict.fromkeys(label or "an unlabelled mark" for label in labels))
    listed = ", ".join(labels[:4]) + (f" and {len(labels) - 4} more" if labels[4:] else "")
    return Issue(code, SENTENCES[code].format(listed), place)


def slot_issues(slots: Sequence[Slot]) -> list[Issue]:
    """One issue for each code, however many rows it concerns."""
    issues = []
    for code in SENTENCES:
        if doubted := [slot for slot in slots if code in slot.doubts]:
            places = [place for slot in doubted if (place := slot.place)]
            issues.append(issue(code, Box.enclosing(places) if places else None, [slot.label for slot in doubted]))
    return issues
