"""A PDF's own text in place of what was read from its picture. The detector still says what each line is for."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from chartdata.alphabet import UNKNOWN, plain
from chartdata.evidence import Text


def _share(seen: Text, exact: Text) -> float:
    """How much of the shorter of two lines lies on the other."""
    turn = abs((seen.angle - exact.angle + 90) % 180 - 90)
    along, down = exact.offset_of(seen)
    if abs(down) > 0.7 * max(exact.height, seen.height) or (turn > 25 and len(exact.text) > 3):
        return 0
    return min((seen.width + exact.width) / 2 - abs(along), seen.width, exact.width) / min(seen.width, exact.width)


def _lacks_something(seen: Text, exact: Sequence[Text]) -> bool:
    """Some programs draw a minus sign or a Greek letter as a shape, and leave it out of the text."""
    if any(UNKNOWN in own.text for own in exact):
        return True
    ends = [seen.offset_of(replace(own, x=x, y=y))[0] for own in exact for x, y in (own.point(-0.5), own.point(0.5))]
    before, after = min(ends) + seen.width / 2, seen.width / 2 - max(ends)
    if seen.text.startswith("-") and not exact[0].text.startswith("-") and seen.confidence > 0.8:
        return before > 0.5 * exact[0].height or exact[0].text[1:].strip() == seen.text[1:]  # or its font calls it a 2
    longer = len(seen.text.replace(" ", "")) > sum(len(own.text.replace(" ", "")) for own in exact)
    return longer and seen.confidence > 0.8 and max(before, after) > 0.9 * exact[0].height


def _is_garbled(pairs: Sequence[tuple[Text, Sequence[Text]]]) -> bool:
    """A font without its table of letters gives text that is not what it shows."""
    alike = [
        Indel.normalized_similarity(seen.text, plain(" ".join(own.text for own in exact)))
        for seen, exact in pairs
        if seen.confidence > 0.8 and UNKNOWN not in seen.text
    ]
    return len(alike) > 2 and statistics.median(alike) < 0.5


def with_exact_text(read: Sequence[Text], layer: Sequence[Text]) -> list[Text]:
    under = {seen: [own for own in layer if _share(seen, own) > 0.5] for seen in read}
    pairs = [(seen, exact) for seen, exact in under.items() if exact]
    if not pairs or _is_garbled(pairs):
        return list(read)
    kept = [seen for seen, exact in under.items() if not exact or _lacks_something(seen, exact)]
    doubted = {own for seen in kept for own in under[seen]}
    found = [seen for seen, exact in under.items() if seen in kept or doubted & set(exact)]
    for own in layer:
        over = [seen for seen, exact in pairs if own in exact]
        if any(seen in found for seen in over):
            continue
        if over:
            best = max(over, key=lambda seen: seen.width)
            found.append(replace(own, role=best.role, colour=best.colour))
        elif UNKNOWN not in own.text and (own.text.isdigit() or len(set(own.text) - {" "}) > 1):  # else a marker
            found.append(own)
    return found
