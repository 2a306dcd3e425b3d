import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from ocr import InputError
from ocr.api import Settings
from ocr.batch import Destination, read_batch
from ocr.parallel import workers
from tests.ocr.handmade import DEADLY, ROOT, SIZE_READER, SizeReader, image_file

pytest.importorskip("distributed")


@dataclass(frozen=True)
class DiesOnce(SizeReader):
    """Kills the first worker that meets an image 50 wide."""

    mark: str = ""

    def read_pixels(self, pixels, cropped=False):
        if pixels.shape[1] == 50 and not Path(self.mark).exists():
            Path(self.mark).write_text(str(os.getpid()))
            pixels = pixels[:, :DEADLY]
        return super().read_pixels(pixels, cropped)


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler on loopback, and its two workers' processes."""
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(kind, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", "--host", "127.0.0.1", *arguments]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact]
            process = stack.enter_context(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        processes = [start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path) for _ in range(2)]
        while not (contact.exists() and contact.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        yield json.loads(contact.read_text())["address"], processes


def test_a_killed_worker_loses_and_doubles_nothing(cluster, tmp_path):
    (address, processes), photos, mark = cluster, tmp_path / "photos", tmp_path / "killed"
    for width in range(30, 70):
        image_file(photos / f"{width}.png", width)
    image_file(photos / "pages.tiff", 21, 22, 23)
    (photos / "45-broken.jpg").write_bytes(b"")

    def read(reader, scheduler):
        output = tmp_path / "output.jsonl"
        with workers(1, scheduler) as run:
            failures = read_batch([str(photos)], Settings(model=reader), Destination("jsonl", output), run, print)
        return failures, output.read_text().splitlines()

    failures, records = read(DiesOnce(None, None, None, mark=str(mark)), address)
    assert (failures, len(records)) == (1, 44)
    assert (failures, records) == read(SIZE_READER, None)
    assert [process.pid for process in processes if process.poll() is not None] == [int(mark.read_text())]


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("ocr.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:  # bound, so that it is nobody else's, and not listening
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"{address}: cannot reach"), workers(1, address):
            pass
