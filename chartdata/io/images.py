"""Pictures as people save them, turned into upright RGB arrays."""

import io
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from chartdata.errors import ImageError

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP")
SUFFIXES = {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".tif", ".tiff", ".gif", ".bmp"}
MOST_BYTES = 500_000_000
MOST_PIXELS = 100_000_000
LEAST_SIDE = 32
MOST_ELONGATED = 25
TOO_LARGE = f"the picture has more than {MOST_PIXELS // 10**6} megapixels"


def read_file(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise ImageError("this is not a regular file")
        if path.stat().st_size > MOST_BYTES:
            raise ImageError(f"the file is larger than {MOST_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise ImageError(f"the file cannot be opened: {error.strerror}") from None


def _or_its_fault(frame: Image.Image) -> np.ndarray | ImageError:
    try:
        return from_pil(frame)
    except ImageError as error:
        return error


def decode(data: bytes, skipped: int = 0) -> Iterator[np.ndarray]:
    for found in pages(data, skipped):
        if isinstance(found, ImageError):
            raise found
        yield found


def pages(data: bytes, skipped: int = 0) -> Iterator[np.ndarray | ImageError]:
    """Every page of a TIFF, and the first frame of anything else. A bad page does not hide those after it."""
    if not data:
        raise ImageError("the file is empty")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else iter([image])
        yield from map(_or_its_fault, islice(frames, skipped, None))
    except Image.DecompressionBombError:
        raise ImageError(TOO_LARGE) from None
    except UnidentifiedImageError:
        raise ImageError("this is not a PNG, JPEG, WebP, TIFF, GIF or BMP picture") from None
    except ImageError:
        raise
    except Exception as error:  # Pillow's parsers raise nearly every kind
        raise ImageError(f"the picture is damaged or cut short ({error})") from None


def page(path: Path, number: int) -> np.ndarray:
    return next(decode(read_file(path), number - 1))


def from_array(array: np.ndarray) -> np.ndarray:
    """Grey, RGB or RGBA; bytes, 16-bit integers, or floats from 0 to 1."""
    array = array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array
    if array.dtype.kind not in "biuf" or not array.size or not (array.ndim == 2 or array.shape[2:] in ((3,), (4,))):
        raise ImageError(f"an array of {array.dtype} with shape {array.shape} is not a grey, RGB or RGBA picture")
    return from_pil(Image.fromarray(_as_bytes(array)))


def _as_bytes(array: np.ndarray) -> np.ndarray:
    if array.dtype == np.uint8:
        return array
    levels = np.nan_to_num(array.astype(np.float32))
    brightest = float(levels.max())
    white = 1 if brightest <= 1 else max(brightest, 255)
    return np.asarray((levels * (255 / white)).clip(0, 255).round().astype(np.uint8))


def from_pil(image: Image.Image) -> np.ndarray:
    if image.width * image.height > MOST_PIXELS:
        raise ImageError(TOO_LARGE)
    if min(image.size) < LEAST_SIDE or max(image.size) > MOST_ELONGATED * min(image.size):
        raise ImageError(
            f"the picture is too small or too narrow to hold a chart ({image.width} x {image.height} pixels)"
        )
    try:
        image.load()
    except OSError as error:
        raise ImageError(f"the picture is damaged or cut short ({error})") from None
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255, not scale them
        image = Image.fromarray(_as_bytes(np.asarray(image)))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        image = Image.alpha_composite(Image.new("RGBA", image.size, _backdrop(image)), image)
    return np.array(image.convert("RGB"))


def _backdrop(image: Image.Image) -> str:
    """White, unless the chart was drawn in white for a dark page."""
    brightness, alpha = np.asarray(image.convert("LA")).transpose(2, 0, 1)
    ink = brightness[alpha > 127]
    see_through = ink.size < 0.6 * alpha.size
    # Where the panel is white too, dark text shows that the page was light.
    return "black" if see_through and ink.size and (ink > 235).mean() > 0.02 > 4 * (ink < 70).mean() else "white"
