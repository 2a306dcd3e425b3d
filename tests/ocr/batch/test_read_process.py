"""`photo-ocr read` as a process with workers."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.ocr.handmade import DEADLY, ENDLESS, ROOT, image_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the workers must be forked to inherit the fake")

WITH_SIZE_READER = """if True:
    import ocr.threads
    ocr.threads.claim_process()
    import ocr.api, ocr.cli, tests.ocr.handmade
    ocr.api._pipeline_of = lambda model: tests.ocr.handmade.SIZE_READER
    ocr.cli.main()
"""


def start(*arguments, script=WITH_SIZE_READER, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    command = [sys.executable, "-c", script, "read", "--jobs", "2", *arguments]
    return subprocess.Popen(command, cwd=ROOT, text=True, start_new_session=True, **streams)


def photos(folder, *widths):
    return [image_file(folder / f"{number}.png", width) for number, width in enumerate(widths)]


def assert_no_worker_is_left(process):
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_a_dead_worker_costs_one_file(tmp_path):
    names = photos(tmp_path, 40, 41, DEADLY, 42, 43)
    process = start(*names)
    output, errors = process.communicate()
    assert [line for line in output.splitlines() if line.startswith("w")] == ["w40", "w41", "w42", "w43"]
    assert (process.returncode, errors) == (1, f"{names[2]}: its worker died, perhaps for lack of memory\n")


def test_ctrl_c_keeps_finished_files_and_leaves_nothing_else(tmp_path):
    process = start(*photos(tmp_path, 40, ENDLESS, ENDLESS), "-o", tmp_path / "out")
    while not (tmp_path / "out/0.png.txt").exists():
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(), process.returncode) == (("", ""), 130)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["0.png.txt"]
    assert_no_worker_is_left(process)


def test_a_closed_pipe_ends_quietly(tmp_path):
    with start(*photos(tmp_path, 40, ENDLESS, ENDLESS)) as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert_no_worker_is_left(process)


def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = os.openpty()
    with os.fdopen(ours, "rb", 0) as terminal, os.fdopen(theirs, "wb") as stderr:
        start(*photos(tmp_path, 40, 41), stderr=stderr).communicate()
        assert b"] 0/2" in terminal.read(4096)


def test_reading_takes_one_thread_and_imports_nothing_heavy(tmp_path):
    script = """if True:
        import atexit, os, sys, ocr.cli
        heavy = {"synth", "ocr.training", "scipy", "matplotlib", "fontTools", "skimage", "distributed"}
        atexit.register(lambda: print(sorted(heavy & set(sys.modules)), len(os.listdir("/proc/self/task"))))
        ocr.cli.main()
    """
    process = start(*photos(tmp_path, 40), "-o", tmp_path / "a.pdf", "--annotate", tmp_path, script=script)
    assert process.communicate() == ("[] 1\n", "")
