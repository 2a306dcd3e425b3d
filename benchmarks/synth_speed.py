"""Time `photo-ocr synth` on one core at a count and at ten times it, beside trdg, and print a table.

    python benchmarks/synth_speed.py [TRDG_PYTHON]

TRDG_PYTHON is the interpreter of trdg's environment; see `synth_trdg.py`. Each row is a whole process that writes its
files: its CPU time, user and system, and its peak memory. Start-up is the time of the same command for one image.
"""

import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Command = Callable[[str, str], list[str]]  # of a folder and a count


def ours(kind: str) -> Command:
    return lambda out, count: [sys.executable, "-m", "ocr", "synth", kind, out, "--count", count, "--jobs", "1"]


def trdg(python: str, mode: str) -> Command:
    return lambda out, count: [python, str(Path(__file__).with_name("synth_trdg.py")), mode, out, count]


def measure(command: Command, count: int) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        process = subprocess.Popen(command(f"{scratch}/out", str(count)), env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {process.args}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    rows = [("`synth words`", ours("words"), (2000, 20_000)), ("`synth scenes`, 640x480", ours("scenes"), (50, 500))]
    for python in sys.argv[1:2]:
        rows.append(("trdg, defaults", trdg(python, "plain"), (1000,)))
        rows.append(("trdg, varied, with boxes", trdg(python, "varied"), (500,)))
    print(f"{platform.platform()}, Python {platform.python_version()}\n")
    print("| generator | images | seconds | of which start-up | a second | without start-up | peak MB |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for name, command, counts in rows:
        start, _ = measure(command, 1)
        for count in counts:
            seconds, megabytes = measure(command, count)
            rates = f"{count / seconds:,.0f} | {(count - 1) / (seconds - start):,.0f}"
            print(f"| {name} | {count:,} | {seconds:.1f} | {start:.1f} | {rates} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
