"""Writes submission.csv in a Kaggle notebook that has no network. docs/kaggle.md says what to attach."""

import subprocess
import sys
from pathlib import Path

INPUT = Path("/kaggle/input")
COMPETITION = INPUT / "benetech-making-graphs-accessible"
WHEELS = INPUT / "chartdata" / "wheels"
MATCHA = INPUT / "chartdata" / "matcha"

python = [sys.executable, "-m"]
subprocess.run([*python, "pip", "install", "--no-index", "--find-links", WHEELS, "chartdata"], check=True)
done = subprocess.run([*python, "chartdata", "submit", COMPETITION, "--matcha", MATCHA, "-o", "submission.csv"])
if done.returncode not in (0, 3):  # 3 means that some rows are guesses
    raise SystemExit(done.returncode)
