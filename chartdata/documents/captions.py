"""A figure's or a table's caption: the paragraph beside it that starts with its number."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from chartdata.evidence import Box, Text

_NUMBER = r"\.? ?(?:[A-Z][.-]?)?(?:\d|[IVX]+\b)"
FIGURE = re.compile(
    rf"(?i:(?:supplementary |extended data )?(?:fig(?:ure|ura)?|chart|graph|gr[aá]fico|exhibit|abb(?:ildung)?|рис(?:унок)?|[图圖図])){_NUMBER}"
)
TABLE = re.compile(rf"(?i:(?:supplementary )?(?:tab(?:le|elle|leau|la|ela|ella)?|таблица|表)){_NUMBER}")
_SENTENCE = re.compile(r"\S+ ?[\w.-]+ (shows|is|gives|presents|illustrates|displays|lists|and|in|for|compares)\b")
MOST_LINES = 14


class Caption(NamedTuple):
    box: Box
    says: str


def lines(texts: Sequence[Text]) -> list[Caption]:
    """Level phrases, joined across the wide spaces of justified text but not across a gutter."""
    found: list[Caption] = []
    for text in sorted((text for text in texts if not text.angle), key=lambda text: text.bounds().left):
        box = text.bounds()
        for place, line in reversed(list(enumerate(found))):
            reach = (3 if len(line.says) < 14 else 1.45) * text.height  # a number is often set off from its words
            if (
                abs(line.box.bottom - box.bottom) < 0.5 * text.height
                and -text.height < box.left - line.box.right < reach
            ):
                found[place] = Caption(Box.enclosing([line.box, box]), f"{line.says} {text.text}")
                break
        else:
            found.append(Caption(box, text.text))
    return sorted(found, key=lambda line: line.box.top)


def _paragraph(first: Caption, below: Sequence[Caption]) -> Caption:
    whole, last, leading = first, first.box, 2.35 * first.box.height
    for line in [line for line in below if line.box.right > first.box.left and line.box.left < first.box.right][
        :MOST_LINES
    ]:
        box, height = line.box, first.box.height
        if box.bottom - last.bottom < 0.5 * height:
            continue
        centred = abs(box.left + box.right - last.left - last.right) < 2 * height
        aligned = centred or -2.5 * height < box.left - first.box.left < 9 * height
        ended = max(whole.box.right, box.right) - last.right > (0.8 * len(line.says.split()[0]) + 3) * height
        headed = len(whole.says) < 14  # the number has a line to itself
        if (
            box.bottom - last.bottom > leading
            or not aligned
            or (ended and not headed)
            or not 0.8 < box.height / height < 1.2
        ):
            break
        broken = re.search(r"[a-z]-$", whole.says) and line.says[0].islower()
        whole = Caption(
            Box.enclosing([whole.box, box]), whole.says[:-1] + line.says if broken else f"{whole.says} {line.says}"
        )
        last, leading = box, 1.15 * (box.bottom - last.bottom)
    return whole


def captions(texts: Sequence[Text], opening: re.Pattern[str] = FIGURE) -> list[Caption]:
    found = lines(texts)
    starts = [place for place, line in enumerate(found) if opening.match(line.says) and not _SENTENCE.match(line.says)]
    return [_paragraph(found[place], found[place + 1 :]) for place in starts]


def _gap(box: Box, other: Box) -> float:
    return max(other.top - box.bottom, box.top - other.bottom, 0)


def _under_or_over(box: Box, other: Box) -> bool:
    return other.right > box.left and other.left < box.right


def caption_of(box: Box, found: Sequence[Caption], others: Sequence[Box], letter: float, above: bool = False) -> str:
    """`others` are the page's figures: parts of one figure share the caption that one of them has.

    A caption on the usual side, which is `above` for tables, wins over a nearer one on the other.
    """

    def own(figure: Box) -> Caption | None:
        near = [c for c in found if _under_or_over(figure, c.box) and _gap(figure, c.box) < 8 * letter]
        rivals = [
            c
            for c in near
            if not any(
                _under_or_over(o, c.box)
                and _gap(o, c.box) < 0.5 * _gap(figure, c.box)
                and abs(o.top - figure.top) > figure.height / 2
                for o in others
            )
        ]
        return min(
            rivals, key=lambda c: _gap(figure, c.box) + 3 * letter * ((c.box.top < figure.top) != above), default=None
        )

    reached = [box]
    for figure in reached:
        if caption := own(figure):
            return caption.says
        stacked = [o for o in others if _under_or_over(figure, o) and _gap(figure, o) < 6 * letter]
        beside = [
            o for o in others if not _gap(figure, o) and max(o.left - figure.right, figure.left - o.right) < 6 * letter
        ]
        reached += [other for other in dict.fromkeys(stacked + beside) if other not in reached]
    return ""
