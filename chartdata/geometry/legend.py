"""Legend entries: a sample with its name to the right."""

from chartdata.evidence import SURE, Evidence, Spot, Text


def legend_entries(evidence: Evidence) -> list[tuple[Spot, Text]]:
    """A sample counts only beside a name. Within the legend's box, a plain marker counts as one too."""
    box = evidence.legend
    boxed: list[Spot] = [marker for marker in evidence.markers if box and box.holds(marker.x, marker.y)]
    entries = []
    for text in evidence.texts:
        named = text.role == "legend"
        if text.angle == 0 and (named or (box and box.holds(text.x, text.y))):
            samples = [s for s in evidence.legend_samples if named or s.score >= SURE] + (boxed if named else [])
            start = text.x - text.width / 2
            beside = [s for s in samples if abs(s.y - text.y) < 0.8 * text.height and 0 < start - s.x < 5 * text.height]
            if beside:
                entries.append((max(beside, key=lambda sample: sample.x), text))
    return entries
