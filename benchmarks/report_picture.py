"""Redraw the picture of a report in docs/analysis.md. Needs `chromium` on PATH.

python benchmarks/report_picture.py [REPORT.html]        default: a new report on 20 generated scenes
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from ocr.files import open_atomic

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "ceiling-report.webp"
WINDOW = "1100,2300"


def screenshot(report: Path, scratch: Path) -> Path:
    shot = scratch / "shot.png"
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-first-run", "--hide-scrollbars", f"--window-size={WINDOW}", f"--user-data-dir={scratch}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # it does not start as root otherwise
    subprocess.run(
        ["chromium", *flags, f"--screenshot={shot}", report.resolve().as_uri()], check=True, capture_output=True
    )
    return shot


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "report.html")
        if not sys.argv[1:]:
            subprocess.run(
                [sys.executable, "-m", "ocr", "ceiling", "--synthetic", "20", "--report", report], check=True
            )
        with Image.open(screenshot(report, Path(scratch))) as image, open_atomic(PICTURE) as file:
            image.save(file, "WEBP", quality=75)


if __name__ == "__main__":
    main()
