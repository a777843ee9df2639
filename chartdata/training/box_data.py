"""Pictures with boxes, from two tables or a COCO file. Every fault is reported, by row, before training starts."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from PIL import ExifTags, Image

from chartdata import numbers
from chartdata.errors import UsageError
from chartdata.evidence import Box
from chartdata.io.tables import Row, rows
from chartdata.training.examples import Boxed

IMAGE_COLUMNS = ("file", "height", "width")
CORNERS = ("xmin", "ymin", "xmax", "ymax")
BOX_COLUMNS = ("file", "labels", *CORNERS)
MOST_FAULTS_SHOWN = 20
MOST_CLASSES = 1000
Rows = list[tuple[str, Row]]  # each with the words that say where it is


@dataclass(frozen=True)
class BoxTables:
    """Each table is a DataFrame or a CSV file. Pictures are looked for in `root`, then in `root`/images."""

    images: pd.DataFrame | str | os.PathLike[str]
    boxes: pd.DataFrame | str | os.PathLike[str]
    root: str | os.PathLike[str] = "."


@dataclass(frozen=True)
class BoxRows:
    images: Rows
    boxes: Rows
    roots: Sequence[Path]
    classes: Sequence[str] = ()


def _table_rows(table: pd.DataFrame | str | os.PathLike[str], name: str, columns: tuple[str, ...]) -> Rows:
    if not isinstance(table, pd.DataFrame):
        if not Path(table).is_file():
            raise UsageError(f"there is no {table}: the {name} table needs the columns {', '.join(columns)}")
        return list(rows(Path(table), columns))
    if lacking := [column for column in columns if list(table.columns).count(column) != 1]:
        raise UsageError(f"the {name} table needs one column {lacking[0]!r}")
    return [
        (f"the {name} table, row {index}", dict(zip(columns, map(str, cells), strict=True)))
        for index, *cells in table[list(columns)].itertuples()
    ]


def from_tables(tables: BoxTables) -> BoxRows:
    roots = Path(tables.root), Path(tables.root, "images")
    return BoxRows(
        _table_rows(tables.images, "images", IMAGE_COLUMNS), _table_rows(tables.boxes, "boxes", BOX_COLUMNS), roots
    )


def from_coco(path: Path) -> BoxRows:
    """Categories that have boxes become the labels, in the order of their ids."""
    where = str(path)
    try:
        document = json.loads(path.read_bytes())
        listed, drawn = document["images"], document["annotations"]
        used = {entry.get("category_id") for entry in drawn}
        names = dict(sorted((entry["id"], entry["name"]) for entry in document["categories"] if entry["id"] in used))
        labels, files, images, boxes = {key: str(label) for label, key in enumerate(names, 1)}, {}, [], []
        for index, entry in enumerate(listed):
            where = f"{path}, images[{index}]"
            if entry["id"] in files:
                raise ValueError(f"another image has the id {entry['id']}")
            files[entry["id"]] = str(entry["file_name"])
            images.append((where, {"file": files[entry["id"]]} | {key: str(entry[key]) for key in ("height", "width")}))
        for index, entry in enumerate(drawn):
            where = f"{path}, annotations[{index}]"
            for key, declared in (("image_id", files), ("category_id", labels)):
                if entry[key] not in declared:
                    raise ValueError(f"its {key} {entry[key]!r} is not declared")
            left, top, width, height = map(float, entry["bbox"])
            corners = dict(zip(CORNERS, map(str, (left, top, left + width, top + height)), strict=True))
            if not entry.get("iscrowd"):
                boxes.append(
                    (where, {"file": files[entry["image_id"]], "labels": labels[entry["category_id"]]} | corners)
                )
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise UsageError(f"{where} is not valid COCO: {cause}") from None
    near = (path.parent, path.parent.parent) if path.parent.name == "annotations" else (path.parent,)
    roots = [folder / below for folder in near for below in ("", "images", path.stem.removeprefix("instances_"))]
    return BoxRows(images, boxes, roots, [re.sub(r"[\s-]+", "_", str(name).strip().lower()) for name in names.values()])


class _Reading:
    """Gathers faults, so that one run shows them all."""

    def __init__(self, given: BoxRows) -> None:
        self.given, self.faults = given, list[str]()
        cells = [row[column] for _, row in given.boxes for column in CORNERS]
        self.decimal_comma = any(re.fullmatch(r"-?\d+,(\d{1,2}|\d{4,})", cell) for cell in cells)

    def numbers(self, where: str, row: Row, columns: Iterable[str]) -> list[float] | None:
        found = []
        for column in columns:
            cell = row[column]
            try:
                value = float(cell.replace(",", ".") if self.decimal_comma else cell)
            except ValueError:
                value = math.nan
            if not math.isfinite(value):
                advice = "; write it as a plain number, such as 1234.5" if numbers.parse_any(cell) else ""
                self.faults.append(f"{where}: {column} is {cell!r}, not a number{advice}")
            found.append(value)
        return found if all(map(math.isfinite, found)) else None

    def picture(self, where: str, row: Row) -> tuple[Path, int, int] | None:
        name, stated = row["file"].replace("\\", "/"), self.numbers(where, row, ("width", "height"))
        path = next((root / name for root in self.given.roots if (root / name).is_file()), None)
        if not path:
            self.faults.append(f"{where}: there is no picture {row['file']!r} in {self.given.roots[0]}")
            return None
        try:
            with Image.open(path) as image:
                turned = image.format != "PNG" and image.getexif().get(ExifTags.Base.Orientation, 1) > 4
                width, height = image.size[::-1] if turned else image.size
        except (OSError, Image.DecompressionBombError):
            self.faults.append(f"{where}: {row['file']!r} is not a picture that can be read")
            return None
        if stated and stated != [width, height]:
            self.faults.append(
                f"{where}: {row['file']!r} is {width} wide and {height} high, not {stated[0]:g} and {stated[1]:g}"
            )
        return path, width, height

    def box(self, where: str, row: Row, width: int, height: int) -> Iterator[tuple[int, Box]]:
        if values := self.numbers(where, row, ("labels", *CORNERS)):
            label, left, top, right, bottom = values
            box = Box(max(left, 0), max(top, 0), min(right, width), min(bottom, height))
            if not (1 <= label <= MOST_CLASSES and label.is_integer()):
                fault = f"has the label {label:g}; labels count from 1 to {MOST_CLASSES}, as 0 is the background"
            elif right <= left or bottom <= top:
                fault = f"is inverted or empty: x runs from {left:g} to {right:g}, and y from {top:g} to {bottom:g}"
            elif max(right, bottom) <= 1:
                fault = "lies within the first pixel; give pixels, not shares of the picture"
            elif box.width <= 0 or box.height <= 0:
                fault = f"lies outside the picture, which is {width} wide and {height} high"
            else:
                yield int(label), box
                return
            self.faults.append(f"{where}: the box on {row['file']!r} {fault}")


def _class_names(given: BoxRows, count: int, named: Sequence[str], usual: Sequence[str]) -> Sequence[str]:
    if named and len(named) < count:
        raise UsageError(f"the data has {count} labels, and the recipe's `classes` names {len(named)}")
    if count == len(usual) == 1 and not named:
        return usual
    names = named or given.classes or (usual if count <= len(usual) else [f"class_{n + 1}" for n in range(count)])
    if len(set(names)) < len(names):
        raise UsageError(f"two classes have one name among {', '.join(names)}; name them in the recipe's `classes`")
    return names[:count]


def boxed_examples(given: BoxRows, named: Sequence[str], usual: Sequence[str]) -> tuple[list[Boxed], Sequence[str]]:
    """The pictures, and the names of labels 1, 2 and so on. `usual` are the network's own classes."""
    reading, pictures = _Reading(given), dict[str, tuple[Path, int, int] | None]()
    for where, row in given.images:
        if row["file"] in pictures:
            reading.faults.append(f"{where}: {row['file']!r} is listed twice")
        pictures[row["file"]] = reading.picture(where, row)
    boxes: dict[str, dict[tuple[int, Box], None]] = {file: {} for file in pictures}  # a repeated row is one box
    for where, row in given.boxes:
        if row["file"] not in pictures:
            reading.faults.append(f"{where}: {row['file']!r} is not in the images table")
        elif picture := pictures[row["file"]]:
            boxes[row["file"]].update(dict.fromkeys(reading.box(where, row, *picture[1:])))
    if faults := reading.faults:
        more = [f"and {len(faults) - MOST_FAULTS_SHOWN} more"] * (len(faults) > MOST_FAULTS_SHOWN)
        raise UsageError("\n".join(["the data has faults:", *faults[:MOST_FAULTS_SHOWN], *more]))
    labels = sorted({label for own in boxes.values() for label, _ in own})
    if not labels:
        raise UsageError("the data has no boxes")
    names = _class_names(given, labels[-1], named, usual)
    return [
        Boxed(picture[0], {names[label - 1]: [box for own, box in boxes[file] if own == label] for label in labels})
        for file, picture in pictures.items()
        if picture
    ], names
