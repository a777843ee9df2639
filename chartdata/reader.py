"""Reads the lines of text that the detector found, and reads the doubtful ones again."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartdata.evidence import Text
from chartdata.measure.crops import cut
from chartdata.models.donut import CERTAIN, Donut
from chartdata.spelling import known_words, suggestions

KNOWN_WORD = 2.5  # the log odds in favour of a word in the vocabulary
VIEWS = ((0, 1.0), (0.5, 0.92), (0.25, 1.12))  # length added, in heights; and the height's factor
MOST_REREAD = 80  # in one picture


def _steep(text: Text) -> bool:
    return abs(text.angle) > 70


def _right_way_up(tries: Sequence[tuple[Text, bool]]) -> list[Text]:
    """Steep text is read both ways up. Each role takes the way that reads better as a whole."""
    merit: dict[tuple[str, bool], float] = defaultdict(float)
    for text, turned in tries:
        if _steep(text):
            merit[text.role, turned] += math.log(text.confidence + 1e-3) - 0.1 * turned
    return [
        text
        for text, turned in tries
        if text.text and (not _steep(text) or turned == (merit[text.role, True] > merit[text.role, False]))
    ]


def _reread(donut: Donut, doubtful: Sequence[tuple[np.ndarray, Text]]) -> list[Text]:
    """Cuts each box in several ways, and takes the reading or known word that is likeliest over all of them."""
    crops = [
        cut(grey, replace(text, width=text.width + longer * text.height, height=text.height * taller))
        for grey, text in doubtful
        for longer, taller in VIEWS
    ]
    readings = iter(donut.read(crops, True))
    choices = []
    for _, text in doubtful:
        seen = list(dict.fromkeys([text.text, *(next(readings)[0] or text.text for _ in VIEWS)]))
        spelt = [known for says in seen for known in suggestions(says) if set(known) <= donut.codes.keys()]
        choices.append(list(dict.fromkeys(seen + spelt))[:16])
    chances = iter(donut.chances(crops, [options for options in choices for _ in VIEWS]))
    reread = []
    for (_, text), options in zip(doubtful, choices, strict=True):
        likely = np.mean([next(chances) for _ in VIEWS], axis=0)
        known = np.array([known_words(says) for says in options])
        odds = likely * np.exp(KNOWN_WORD * (known - known.max()))
        unlisted = max(1 - likely.sum(), 0) * math.exp(-KNOWN_WORD * bool(known.max()))
        confidence = float(odds.max() / (odds.sum() + unlisted + 1e-12))
        reread.append(replace(text, text=options[int(odds.argmax())], confidence=round(confidence, 4)))
    return reread


def read_texts(donut: Donut, greys: Sequence[np.ndarray], boxes: Sequence[Sequence[Text]]) -> list[list[Text]]:
    """Each picture's boxes with what they say. Those that say nothing are left out."""
    tries = [
        (index, replace(text, angle=text.angle - math.copysign(180, text.angle)) if turned else text, turned)
        for index, texts in enumerate(boxes)
        for text in texts
        for turned in ((False, True) if _steep(text) else (False,))
    ]
    readings = donut.read([cut(greys[index], text) for index, text, _ in tries])
    by_picture: list[list[tuple[Text, bool]]] = [[] for _ in boxes]
    for (index, text, turned), (says, confidence) in zip(tries, readings, strict=True):
        by_picture[index].append((replace(text, text=says, confidence=round(confidence, 4)), turned))
    read = list(map(_right_way_up, by_picture))
    doubtful = [
        (index, place)
        for index, texts in enumerate(read)
        for place in [p for p, text in enumerate(texts) if text.confidence < CERTAIN and text.role != "other"][
            :MOST_REREAD
        ]
    ]
    again = _reread(donut, [(greys[index], read[index][place]) for index, place in doubtful])
    for (index, place), text in zip(doubtful, again, strict=True):
        read[index][place] = text
    return read
