"""The bundled open fonts."""

from pathlib import Path

FOLDER = Path(__file__).parent
SANS = FOLDER / "grotesque-regular.ttf"  # has Arial's metrics, which Matcha's prompt needs
