"""Travels in the bundle, and installs its wheels. An environment of their own keeps them from the notebook's."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def install(bundle: Path) -> Path:
    """Returns the new environment's Python."""
    made_for = json.loads((bundle / "bundle.json").read_bytes())["python"]
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    if made_for != running:
        raise SystemExit(f"The bundle is for Python {made_for}. Build it again with --python-version {running}.")
    folder = Path(tempfile.mkdtemp(prefix="chartdata-"))
    python = folder / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    offline: list[str | Path] = ["--quiet", "--no-compile", "--no-index", "--find-links", bundle / "wheels"]
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", *offline, "chartdata[train]"], check=True
    )
    probe = "import torch; print('GPUs:', torch.cuda.device_count() or 'none that torch can use, so this will be slow')"
    subprocess.run([python, "-c", probe], check=True)
    return python
