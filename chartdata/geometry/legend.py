"""Legend entries: a sample with its name to the right."""

from chartdata.evidence import SURE, Evidence, Spot, Text


def _unnamed(evidence: Evidence) -> list[tuple[Spot, Text]]:
    """Sure samples beside text of any role, if they stand together in a row or column. One alone may be an icon."""
    pairs = [
        (sample, text)
        for sample in evidence.legend_samples
        for text in evidence.texts
        if sample.score > SURE + 0.1 and text.angle == 0 and text.role in ("other", "axis_title", "chart_title")
        if abs(sample.y - text.y) < 0.8 * text.height and 0 < text.x - text.width / 2 - sample.x < 3 * text.height
    ]

    def leads_to(sample: Spot, text: Text, following: Spot) -> bool:
        right, down = following.x - text.x - text.width / 2, following.y - sample.y
        in_a_row = abs(down) < text.height and 0 < right < 6 * text.height
        return in_a_row or (abs(following.x - sample.x) < text.height and text.height < down < 3 * text.height)

    return [a for a in pairs if any(leads_to(*a, b[0]) or leads_to(*b, a[0]) for b in pairs)]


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
    return max(entries, _unnamed(evidence), key=len)
